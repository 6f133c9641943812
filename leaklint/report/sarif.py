"""SARIF 2.1.0, the format of code-scanning services."""

import gzip
import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from leaklint import __version__
from leaklint.core.diagnostic import Diagnostic, Related, Span
from leaklint.core.impact import IMPACT_OF
from leaklint.engine.fingerprint import VERSION, numbered_fingerprints
from leaklint.engine.result import Report
from leaklint.report.repository import Place, Places, in_cell, root_of
from leaklint.report.terminal import printable, with_impact
from leaklint.report.text import NO_FILES
from leaklint.rules import RULES
from leaklint.rules.rule import Rule

Json = dict[str, object]

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# GitHub refuses a file past one of these, and shows no more than 100 places of a result.
_MOST_RESULTS, _MOST_BYTES, _MOST_PLACES = 25_000, 10_000_000, 100
_RANKS = {"low": 10.0, "medium": 50.0, "high": 90.0}


def findings(report: Report) -> str:
    places, codes = Places(report.sources), sorted(RULES)
    reasons = {(a.diagnostic.code, a.diagnostic.span): a.reason for a in report.accepted}
    found = report.findings()
    bases = _bases(found)
    results = [
        {
            "ruleId": diagnostic.code,
            "ruleIndex": codes.index(diagnostic.code),
            **_result(diagnostic, lambda span: _location(span, places.of(span), bases)),
            # GitHub reads no other key than the second.
            "partialFingerprints": {f"leaklint/v{VERSION}": name, "primaryLocationLineHash": name},
            **(_suppressions(reasons.get((diagnostic.code, diagnostic.span))) if reasons else {}),
        }
        for diagnostic, name in zip(found, numbered_fingerprints(report), strict=True)
    ]
    rules = [_rule(RULES[code]) for code in codes]
    run: Json = {
        "tool": {"driver": {"name": "leaklint", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "originalUriBaseIds": {
            name: {"uri": f"{root.as_uri().removesuffix('/')}/"} for root, name in bases.items()
        },
        "results": results,
    }
    if not report.file_count:
        notes = [{"level": "warning", "message": {"text": NO_FILES}}]
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": notes}]
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def caveat(report: Report, text: str) -> str:
    """Nothing is left out to keep within the limits, since other readers have none."""
    count = len(report.findings())
    if count > _MOST_RESULTS:
        excess = f"{count:,} results, and the limit is {_MOST_RESULTS:,}"
    elif len(text) > _MOST_BYTES and (size := len(gzip.compress(text.encode(), 6))) > _MOST_BYTES:
        excess = f"{size / 1e6:.1f} MB when gzipped, and the limit is {_MOST_BYTES / 1e6:.0f} MB"
    else:
        return ""
    advice = "Raise `--min-impact`, or upload each folder under a category of its own."
    return f"GitHub will refuse this SARIF: it has {excess}. {advice}"


def _bases(found: list[Diagnostic]) -> dict[Path, str]:
    """The root above the current folder is `%SRCROOT%`. Any other repository gets a number."""
    paths = {span.path for d in found for span in (d.span, *(step.span for step in d.related))}
    roots = {root for path in paths if (root := root_of(path))}
    ordered = sorted(roots, key=lambda root: (not Path.cwd().is_relative_to(root), root))
    return {root: f"%SRCROOT{number or ''}%" for number, root in enumerate(ordered)}


def _rule(rule: Rule) -> Json:
    why, leaking, repaired = (text.strip() for text in (rule.why, rule.leaking, rule.repaired))
    plain = f"{why}\n\nReported:\n\n{leaking}\n\nRepaired:\n\n{repaired}"
    markdown = (
        f"{why}\n\nReported:\n\n```python\n{leaking}\n```\n\n"
        f"Repaired:\n\n```python\n{repaired}\n```"
    )
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": " ".join(why.partition("\n\n")[0].split())},
        "help": {"text": _braced(plain), "markdown": _braced(markdown)},
        "defaultConfiguration": {"level": rule.level, "enabled": rule.default},
        "properties": {"impact": IMPACT_OF[rule.code], "tags": [f"{IMPACT_OF[rule.code]} impact"]},
    }


def _suppressions(reason: str | None) -> Json:
    """If one result has this key, all must have it."""
    why = {"justification": reason} if reason else {}
    marks = [] if reason is None else [{"kind": "external", **why}]
    return {"suppressions": marks}


def _result(diagnostic: Diagnostic, locate: Callable[[Span], Json]) -> Json:
    steps, more = diagnostic.related[: _MOST_PLACES - 1], diagnostic.related[_MOST_PLACES - 1 :]
    captions = [_caption(step) for step in steps]
    lines = [_literal(in_cell(diagnostic.span, with_impact(diagnostic)))]
    # A viewer shows a related location only where the message links to it.
    lines += [f"[{_unlinked(caption)}]({number})" for number, caption in enumerate(captions, 1)]
    lines += [f"and {len(more)} more places"] * bool(more)
    lines += map(_literal, diagnostic.help.split("\n"))
    result: Json = {
        "level": diagnostic.level,
        "rank": _RANKS[diagnostic.impact],
        "properties": {"impact": diagnostic.impact},
        "message": {"text": "\n".join(lines)},
        "locations": [locate(diagnostic.span)],
    }
    if not diagnostic.related:
        return result
    first, *related = (
        {**locate(step.span), "message": {"text": _literal(_caption(step))}}
        for step in (Related(diagnostic.label or "here", diagnostic.span), *steps)
    )
    flow = [{"location": location} for location in (first, *related)]
    return result | {
        "relatedLocations": [{"id": number, **step} for number, step in enumerate(related, 1)],
        "codeFlows": [{"threadFlows": [{"locations": flow}]}],
    }


def _location(span: Span, place: Place, bases: dict[Path, str]) -> Json:
    artifact = (
        {"uri": quote(os.fsencode(place.path.as_posix())), "uriBaseId": bases[place.root]}
        if place.root
        else {"uri": place.path.as_uri()}
    )
    region = {
        "startLine": place.start.row,
        "startColumn": place.start.column,
        "endLine": place.end.row,
        "endColumn": place.end.column,
    }
    location: Json = {"physicalLocation": {"artifactLocation": artifact, "region": region}}
    if span.cell is not None:
        location["logicalLocations"] = [{"name": f"cell {span.cell}"}]
    return location


def _caption(step: Related) -> str:
    return in_cell(step.span, step.message)


def _literal(text: str) -> str:
    """Brackets are escaped only where they could form a link: viewers show the backslashes."""
    return _unlinked(text) if "](" in text else _braced(printable(text))


def _unlinked(text: str) -> str:
    return re.sub(r"[\\\[\]]", r"\\\g<0>", _braced(printable(text)))


def _braced(text: str) -> str:
    """A single brace would start a placeholder."""
    return text.replace("{", "{{").replace("}", "}}")
