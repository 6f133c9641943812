"""A Code Quality report, which GitLab shows in a merge request."""

import json

from leaklint.core.files import digest
from leaklint.engine.fingerprint import numbered_fingerprints
from leaklint.engine.result import Report
from leaklint.report.repository import Places, in_cell
from leaklint.report.terminal import printable, with_impact

_SEVERITIES = {"low": "minor", "medium": "major", "high": "critical"}


def findings(report: Report) -> str:
    places, issues = Places(report.sources), []
    names = dict(zip(map(id, report.findings()), numbered_fingerprints(report), strict=True))
    for found in report.diagnostics:
        place = places.of(found.span)
        path = place.path.as_posix()
        message = in_cell(found.span, with_impact(found))
        issues.append(
            {
                "check_name": found.code,
                "description": printable(f"{found.code}: {message}"),
                "severity": _SEVERITIES[found.impact],
                # GitLab shows one issue for each fingerprint, whatever the file.
                "fingerprint": digest(f"{path} {names[id(found)]}"),
                "location": {
                    "path": path,
                    "lines": {"begin": place.start.row, "end": place.end.row},
                },
            }
        )
    return json.dumps(issues, indent=2) + "\n"
