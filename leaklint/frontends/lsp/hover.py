"""Explains the findings under the pointer, in Markdown or as plain text."""

import re
import textwrap
from itertools import groupby

from lsprotocol import types

from leaklint.core.diagnostic import Diagnostic
from leaklint.frontends.lsp.view import View
from leaklint.report.terminal import printable
from leaklint.rules import RULES

# Messages quote the user's code between backticks, where Markdown is inert. That code may hold
# backticks itself, so markup outside a pair is escaped. Only markup: Neovim shows the backslashes.
_CODE_OR_MARKUP = re.compile(r"(?P<code>`[^`]+`(?!`))|[\\`*_\[\]<&$~]|:(?=//)")


def hover(
    view: View, uri: str, position: types.Position, *, is_markdown: bool
) -> types.Hover | None:
    findings = list(view.findings_in(uri, types.Range(position, position)))
    if not findings:
        return None
    kind = types.MarkupKind.Markdown if is_markdown else types.MarkupKind.PlainText
    text = "\n\n---\n\n".join(_explain(view, finding, is_markdown) for finding in findings)
    return types.Hover(types.MarkupContent(kind, text), view.locate(findings[0].span).range)


def _explain(view: View, finding: Diagnostic, is_markdown: bool) -> str:
    rule = RULES[finding.code]
    steps = [(finding.span, finding.label), *((s.span, s.message) for s in finding.related)]
    quoted, bold = (_inert, "**") if is_markdown else (printable, "")
    plain_advice = "\n".join(map(printable, finding.help.split("\n")))
    parts = [
        f"{bold}{rule.code} {rule.name}{bold}: {rule.summary}",
        "\n".join(f"- {quoted(f'{view.excerpt(at)}: {what}')}" for at, what in steps if what),
        *(_advice(finding.help) if is_markdown else [plain_advice]),
        rule.why.strip(),
    ]
    return "\n\n".join(filter(None, parts))


def _advice(text: str) -> list[str]:
    """An indented line is code."""
    groups = groupby(text.split("\n"), key=lambda line: line.startswith(" "))
    return [
        _fenced("\n".join(map(printable, lines))) if is_code else _inert(" ".join(lines))
        for is_code, lines in groups
    ]


def _fenced(code: str) -> str:
    fence = "```" + max(re.findall("`+", code), default="")
    return f"{fence}python\n{textwrap.dedent(code)}\n{fence}"


def _inert(text: str) -> str:
    return _CODE_OR_MARKUP.sub(lambda m: m["code"] or f"\\{m[0]}", printable(text))
