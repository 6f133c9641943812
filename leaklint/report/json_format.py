"""The format that programs read. Keys may be added, but never change their meaning."""

import json
from collections.abc import Callable
from dataclasses import asdict

from leaklint.core.diagnostic import Fix, Span
from leaklint.engine.result import Report
from leaklint.report.terminal import filename


def findings(report: Report) -> str:
    return _dump(
        [
            {
                "code": d.code,
                "name": d.name,
                "level": d.level,
                "impact": d.impact,
                "message": d.message,
                "help": d.help,
                **_place(d.span),
                "related": [{"message": step.message, **_place(step.span)} for step in d.related],
                "fix": _fix(d.fix) if d.fix else None,
                "no_fix": d.no_fix or None,
                "entry_points": [filename(path) for path in d.entry_points],
                **d.details,
            }
            for d in report.diagnostics
        ]
    )


def statistics(report: Report) -> str:
    return _dump(
        [{"code": d.code, "name": d.name, "level": d.level, "count": n} for d, n in report.counts()]
    )


def in_lines(form: Callable[[Report], str]) -> Callable[[Report], str]:
    """The same, with a line for each object in the place of an array."""
    return lambda report: "".join(f"{json.dumps(each)}\n" for each in json.loads(form(report)))


def _fix(fix: Fix) -> dict[str, object]:
    """A repair changes the score, on purpose, and ruff's word for such a fix is "unsafe"."""
    edits = [{"content": edit.text, **_place(edit.span)} for edit in fix.edits]
    return {"applicability": "unsafe", "message": fix.title, "edits": edits}


def _place(span: Span) -> dict[str, object]:
    return {
        "filename": filename(span.path),
        "cell": span.cell,
        "location": asdict(span.start),
        "end_location": asdict(span.end),
    }


def _dump(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"
