"""The audit page: one HTML file with no script, that asks the network for nothing."""

from textwrap import dedent

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from leaklint import __version__
from leaklint.engine.result import Report
from leaklint.report.audit.model import by_text
from leaklint.report.page.listing import Listing
from leaklint.report.page.picture import draw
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
    files = sections(report)
    page = environment.get_template("page.html").render(
        files=files,
        rules=by_rule(files),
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
