"""Warnings about a setting or a comment that does nothing, each a sentence that names the cause."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from leaklint.config.lookup import Config
from leaklint.config.patterns import FileSet
from leaklint.config.selection import matching, rule_hint
from leaklint.core.codes import NAMES
from leaklint.core.errors import did_you_mean
from leaklint.core.lines import split_lines
from leaklint.engine.discovery import SKIPPED_FOLDERS
from leaklint.syntax.formats import SUFFIXES

if TYPE_CHECKING:
    from leaklint.evidence import Evidence
    from leaklint.syntax.document import Document

# What looks like an attempt to silence a rule, with the tool's name if it gives one.
_DIRECTIVE = re.compile(
    r"""\#[ \t]*+(?:(?P<tool>leak[ ]lint|[\w-]++)[ \t]*+[:=]?[ \t]*+)?
    (?P<verb>noqa|i[gn]{1,2}[ore]{2,3}|disable|skip|suppress|allow|off)(?![a-z])(?P<rest>[^#\n]*)""",
    re.IGNORECASE | re.VERBOSE,
)
_CODE = re.compile(r"\b(?:LK|KL)[-_ ]?\d\w*", re.IGNORECASE)


def of_settings(config: Config, files: Collection[Path]) -> list[str]:
    """`files` are those that are linted. A key that matches none is looked for on the disk."""
    for path in files:
        config.settings_for(path)
    found: list[str] = []
    for file, (content, settings) in sorted(config.files.items()):
        found += (
            f"{file}: [{name}] is not read. The table must be called [tool.leaklint]."
            for name in _misnamed_tables(content)
        )
        if settings:
            for table, entries in (
                ("per-file-contracts", settings.per_file_contracts),
                ("per-file-ignores", settings.per_file_ignores),
            ):
                found += (
                    f"{file}: `{_key(keyed)}` in `{table}` matches no script or notebook. {hint}"
                    for keyed, _ in entries
                    if (hint := _why_unmatched(keyed, files))
                )
    return found


def _misnamed_tables(content: dict[str, Any]) -> Iterator[str]:
    for outer, tables in content.items():
        if _is_leaklint(outer.rpartition(".")[2]):
            yield outer if "." not in outer else f'"{outer}"'
        elif isinstance(tables, dict) and _nearest(outer, ["tool"], 0.75):
            names = (f"{outer}.{key}" for key in tables if _is_leaklint(key.partition(".")[0]))
            yield from (name for name in names if name != "tool.leaklint")


def _key(keyed: FileSet) -> str:
    return "!" * keyed.inverted + "".join(keyed.patterns.lines)


def _why_unmatched(keyed: FileSet, linted: Iterable[Path]) -> str | None:
    """`!src/` is judged by `src/`: if that matches nothing, the key covers every file."""
    root, seen = keyed.patterns.root, set[Path]()
    for path in chain(linted, _sources_under(root)):
        if keyed.patterns.verdict(path):
            return None
        seen.add(path)
    paths = {path.relative_to(root) for path in seen if path.is_relative_to(root)}
    folders = {f"{folder.as_posix()}/" for path in paths for folder in path.parents[:-1]}
    hint = did_you_mean(_key(keyed), [*folders, *(path.as_posix() for path in paths)], "")
    effect = "So it applies to every file. " * keyed.inverted
    return effect + (hint or "Patterns start at the folder of this file.")


def _sources_under(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = (name for name in folders if name not in SKIPPED_FOLDERS)
        yield from (Path(folder, name) for name in names if name.lower().endswith(SUFFIXES))


def of_comments(document: "Document") -> list[str]:
    # The command asks about the settings on every run, and should not wait for the parser then.
    from leaklint.engine.suppression import comments_of, selectors_in
    from leaklint.syntax.logical import logical_lines

    found: list[str] = []
    for cell in document.cells:
        text, written = cell.parsed.masked.text, split_lines(cell.source)
        place = f"{document.path}:cell {cell.number}" if cell.number else document.path
        for line in logical_lines(text) if _DIRECTIVE.search(text) else ():
            for row, comment in comments_of(line, written):
                flaws = _flaws(comment, selectors_in(comment))
                found += (f"{place}:{row + cell.block.first_row - 1}: {flaw}" for flaw in flaws)
    return found


def _flaws(comment: str, selectors: list[str]) -> Iterator[str]:
    for selector in selectors:
        if selector and not matching(selector):
            yield f"`{selector}` in this comment names no rule. {rule_hint(selector)}"
    for found in () if selectors else _DIRECTIVE.finditer(comment):
        head = comment[found.start() : found.end("verb")]
        is_directive = ":" in head or found["verb"].lower() == "noqa" or found["rest"][:1] == "["
        names_rule = _CODE.search(found["rest"]) or found["rest"].strip(" :=[]") in NAMES.values()
        if _is_leaklint(found["tool"] or "") or (is_directive and names_rule):
            yield (
                f"`{found[0].strip()}` silences nothing. The forms are `# leaklint: ignore[CODE]`, "
                "`# leaklint: ignore-file[CODE]` and `# noqa: CODE`."
            )


def of_contract(evidence: "Evidence") -> list[str]:
    """A column that the code never names may well be in the data, so only a near miss counts."""
    contract, trace = evidence.contract, evidence.trace
    stated = {key: name for key in ("target", "group", "time") if (name := getattr(contract, key))}
    if not (stated or contract.forbidden):
        return []
    tables = [data for use in evidence.uses.all for data in (use.features, use.labels) if data]
    sources = {*trace.sources, *(source for data in tables for source in data.rows.sources)}
    read = _strings(name for source in sources for name in source.columns)
    named = read | _strings(key for data in tables for key in (*data.columns, *data.flat.keys))
    # A column that the code makes, like `order_day`, is often named after the one in the contract.
    misses = [
        (key, name, _nearest(name, read, 0.85) or _nearest(name, named, 1))
        for key, name in stated.items()
        if name not in named
    ]
    allowed, lowered = {n for n in named if not contract.forbids(n)}, set(map(str.lower, named))
    misses += (
        ("forbidden", entry, _nearest(entry, read & allowed, 0.92) or _nearest(entry, allowed, 1))
        for entry in contract.forbidden
        if entry.lower() not in lowered and not re.search(r"[*?]", entry)
    )
    return [
        f"The contract's `{key}` names `{name}`, which does not match the code's column `{near}`."
        for key, name, near in misses
        if near
    ]


def _strings(names: Iterable[object]) -> set[str]:
    return {name for name in names if isinstance(name, str)}


def _is_leaklint(word: str) -> bool:
    return _nearest(word, ["leaklint"], 0.85) is not None


def _nearest(word: str, choices: Iterable[str], cutoff: float) -> str | None:
    """Letter case and punctuation aside. Names with other numbers in them are other names."""
    from difflib import get_close_matches  # Slow to import, and many runs have no settings.

    numbers = re.findall(r"\d+", word)
    plain = {_plain(c): c for c in sorted(choices) if re.findall(r"\d+", c) == numbers}
    return next((plain[close] for close in get_close_matches(_plain(word), plain, 1, cutoff)), None)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
