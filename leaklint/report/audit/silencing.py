"""What keeps a finding out of the run, as far as its file and its settings show."""

from collections.abc import Iterable

from leaklint.core.diagnostic import Diagnostic
from leaklint.engine.analysis import Analysis
from leaklint.engine.suppression import suppressions
from leaklint.report.audit.model import Key, Silence, key_of
from leaklint.report.terminal import filename


def silences(analysis: Analysis, findings: Iterable[Diagnostic]) -> dict[Key, Silence]:
    found, findings = {}, list(findings)
    for path in {finding.span.path for finding in findings}:
        comments = suppressions(analysis.modules.open(path))
        settings = analysis.config.settings_for(path)
        for finding in (finding for finding in findings if finding.span.path == path):
            if comment := next((each for each in comments if each.covers(finding)), None):
                by = "a comment" if comment.rows else "a comment for the whole file"
                found[key_of(finding)] = Silence(by, comment.reason, comment.span)
            elif setting := settings.silencer(finding):
                place = f" in the settings of `{filename(settings.file)}`" if settings.file else ""
                is_option = setting.startswith("--") or setting == "min-impact"  # It may be either.
                found[key_of(finding)] = Silence(f"`{setting}`{'' if is_option else place}")
    return found
