"""Lays a lineage out from top to bottom, in two lanes with the boundary between them.

A step that leaks stands in the training lane, and only it has an edge across the boundary.
"""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from wcwidth import wcswidth

from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.report.audit.model import Lane, Lineage, Node, Stage, by_text
from leaklint.report.terminal import printable

WIDTH = 700
BOUNDARY = 448
_MARGIN = 12
_TOP = 40
_GAP = 18
_PADDING = 10
_LINE = 17
_CHARACTER = 7.3  # The widest that a monospaced font is, at the size of the style sheet.
_CAPTION_WIDTH = 30
_PLACE_WIDTH = 22
_MOST_ENTRIES = {Stage.MODEL: 6}
_LANES = {
    Lane.TRAINING: (_MARGIN, BOUNDARY - 36),
    Lane.HELD_OUT: (BOUNDARY + _MARGIN, WIDTH - _MARGIN),
    Lane.BOTH: (_MARGIN, WIDTH - _MARGIN),
}


class Row(NamedTuple):
    """A line of a box, on the baseline `y`. `place` stands at its right end."""

    y: int
    kind: str
    text: str
    full_text: str = ""
    place: str = ""
    span: Span | None = None


class Box(NamedTuple):
    node: Node
    left: int
    right: int
    top: int
    bottom: int
    rows: list[Row]


class Edge(NamedTuple):
    """A leak. It runs at height `y`, from the held-out rail to `end`."""

    y: int
    end: int
    caption: list[str]
    span: Span


@dataclass(frozen=True)
class Picture:
    """Rails are the stretches of the two sides' ways, each from one height to another."""

    boxes: list[Box]
    edges: list[Edge]
    training_rails: list[tuple[int, int]]
    held_rails: list[tuple[int, int]]
    parted_at: int
    is_abridged: bool
    height: int
    width: int = WIDTH
    boundary: int = BOUNDARY
    training_x: int = 40
    held_x: int = WIDTH - 28


def draw(lineage: Lineage, label: Callable[[Span], str]) -> Picture:
    boxes, edges, y = list[Box](), list[Edge](), _TOP
    for node in lineage.nodes:
        captions = [_caption(group) for group in _by_code(node.leaks)]
        # Edges enter a node in the training lane. Under a wide one, they join the rails.
        is_entered = node.lane is Lane.TRAINING
        is_beside = bool(boxes) and _fits_beside(node, boxes[-1].node)
        box = _box(node, boxes[-1].top if is_beside else y, label)
        level = y - 4 if is_entered else box.bottom + 4
        for caption, group in zip(captions, _by_code(node.leaks), strict=True):
            level += 14 * len(caption) + 10
            end = box.right if is_entered else Picture.training_x + 2
            edges.append(Edge(level, end, caption, group[0].span))
        if is_entered and captions:
            box = box._replace(bottom=max(box.bottom, level + 10))
        boxes.append(box)
        y = max(y, box.bottom + _GAP, level + _GAP if captions else 0)
    splits = [box.top for box in boxes if box.node.stage is Stage.SPLIT]
    return Picture(
        boxes,
        edges,
        _rails([box for box in boxes if box.node.lane is not Lane.HELD_OUT], edges),
        _rails([box for box in boxes if box.node.lane is not Lane.TRAINING], edges),
        parted_at=min(splits, default=y),
        is_abridged=any(
            len(box.node.entries) > [r.kind for r in box.rows].count("entry") for box in boxes
        ),
        height=y - 6,
    )


def _fits_beside(node: Node, last: Node) -> bool:
    is_pair = (last.lane, node.lane) == (Lane.TRAINING, Lane.HELD_OUT)
    return is_pair and last.heading == node.heading and not last.leaks


def _box(node: Node, top: int, label: Callable[[Span], str]) -> Box:
    left, right = _LANES[node.lane]
    room = int((right - left - 2 * _PADDING) / _CHARACTER)
    most = _MOST_ENTRIES.get(node.stage, 3)
    groups = by_text(node.entries)
    shown = groups if len(groups) <= most + 1 else groups[:most]
    rows = [Row(0, "heading", node.heading + (_times(len(node.entries)) if groups[1:] else ""))]
    for alike in shown:
        entry, times = alike[0], _times(len(alike))
        text = entry.text.replace("`", "")
        place = _fitted(label(entry.span)[::-1], _PLACE_WIDTH)[::-1] if entry.span else ""
        fitted = _fitted(text, room - len(place) - len(times)) + times
        rows.append(Row(0, "entry", fitted, text, place, entry.span))
    if hidden := len(node.entries) - sum(map(len, shown)):
        rows.append(Row(0, "more", f"and {hidden} more"))
    for group in _by_code(node.flaws):
        rows.append(Row(0, "flaw", " ".join(_caption(group)), group[0].message, "", group[0].span))
    rows = [row._replace(y=top + _LINE * number) for number, row in enumerate(rows, 1)]
    return Box(node, left, right, top, rows[-1].y + _PADDING, rows)


def _times(count: int) -> str:
    return f" \N{MULTIPLICATION SIGN} {count}" if count > 1 else ""


def _rails(boxes: list[Box], edges: list[Edge]) -> list[tuple[int, int]]:
    """From each box to the next, and on to any leak that comes after the last."""
    rails = [(upper.bottom, lower.top) for upper, lower in pairwise(boxes)]
    if boxes and edges and edges[-1].y > boxes[-1].bottom:
        rails.append((boxes[-1].bottom, edges[-1].y + _GAP - 6))
    return rails


def _by_code(findings: tuple[Diagnostic, ...]) -> list[list[Diagnostic]]:
    codes = dict.fromkeys(finding.code for finding in findings)
    return [[finding for finding in findings if finding.code == code] for code in codes]


def _caption(findings: list[Diagnostic]) -> list[str]:
    text = f"{findings[0].code} {findings[0].label.replace('`', '')}"
    return textwrap.wrap(text, _CAPTION_WIDTH, break_on_hyphens=False)


def _fitted(text: str, room: int) -> str:
    text = printable(text)
    if wcswidth(text) <= room:
        return text
    text = text[:room]
    while text and wcswidth(text) >= room:
        text = text[:-1]
    return text + "\N{HORIZONTAL ELLIPSIS}"
