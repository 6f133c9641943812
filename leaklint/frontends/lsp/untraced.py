"""Shows where the rows were lost, so that "nothing found" and "nothing understood" differ.

These are no findings, so they stay out of the list of problems unless LK003 is switched on.
"""

from lsprotocol import types

from leaklint.core.diagnostic import Diagnostic
from leaklint.frontends.lsp.session import Outcome
from leaklint.frontends.lsp.view import View
from leaklint.report.terminal import location, printable


def lenses(view: View, uri: str) -> list[types.CodeLens]:
    """A lens with an empty command is plain text."""
    located = ((view.locate(lost.span), lost) for lost in _unreported(view.outcome))
    return [
        types.CodeLens(at.range, types.Command(_caption(lost), ""))
        for at, lost in located
        if at.uri == uri
    ]


def news(outcome: Outcome, earlier: Outcome) -> list[str]:
    """Lines for the log. A call that has only moved is no news."""
    known = {(lost.span.path, lost.message) for lost in _unreported(earlier)}
    return [
        f"{location(lost.span)}: {_caption(lost)}"
        for lost in _unreported(outcome)
        if (lost.span.path, lost.message) not in known
    ]


def _unreported(outcome: Outcome) -> list[Diagnostic]:
    reported = {(found.code, found.span) for found in outcome.report.findings()}
    return [lost for lost in outcome.report.untraced if (lost.code, lost.span) not in reported]


def _caption(lost: Diagnostic) -> str:
    return f"Not traced, so not checked for leaks. {printable(lost.message)}"
