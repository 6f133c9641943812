"""The audit page: one HTML file with no script, that asks the network for nothing."""

from collections import Counter
from textwrap import dedent

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from leaklint import __version__
from leaklint.engine.result import Report
from leaklint.report.audit.model import Experiment, by_text
from leaklint.report.page.listing import Listing
from leaklint.report.page.picture import draw
from leaklint.report.page.questions import questions
from leaklint.report.page.sections import by_rule, sections
from leaklint.report.terminal import filename, printable


def findings(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        finalize=_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "prose": _prose,
        "filename": filename,
        "by_text": by_text,
        "dedent": dedent,
    }
    every = sections(report)
    shown = [section for section in every if section.verdict != "empty"]
    seen = {path for section in every for path in section.files}
    seen.update(each.path for each in report.attachments if isinstance(each, Experiment))
    page = environment.get_template("page.html").render(
        sections=shown,
        empty=[section.audit.path for section in every if section.verdict == "empty"],
        unanalysed=len(report.linted - report.unit_tests - seen),
        questions=questions(shown),
        rules=by_rule(shown),
        levels=Counter(finding.level for finding in report.diagnostics),
        impacts=Counter(finding.impact for finding in report.diagnostics),
        file_count=report.file_count,
        version=__version__,
        Listing=Listing,
        draw=draw,
    )
    # In ASCII, it is the same page whatever the encoding of standard output.
    return page.encode("ascii", "xmlcharrefreplace").decode() + "\n"


def _visible(value: object) -> object:
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    return "\n".join(map(printable, value.replace("\t", "    ").split("\n")))


def _prose(text: str) -> Markup:
    """Sets what stands between backticks as code."""
    parts = str(_visible(text)).split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(parts)
    )
