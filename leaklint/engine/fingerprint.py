"""Names a finding by its rule and its code, so that it is known again after the file was edited.

Baselines and code-scanning services store these names: what changes them must change `VERSION`.
"""

import hashlib
import re
from collections import Counter
from pathlib import Path

from leaklint.core.diagnostic import Diagnostic, Span
from leaklint.core.lines import split_lines
from leaklint.engine.result import Report, Sources

VERSION = 1

# Comments, spaces, commas, round brackets and quotes are a formatter's to change, so none is kept.
_TOKEN = re.compile(
    r"""
      \#[^\n]*
    | [bfrtu]{0,2}(?P<quote>\"\"\"|'''|["'])(?P<string>(?:\\.|[^\\])*?)(?P=quote)
    | (?P<number>(?:\d+\.\d*|\.\d+|\d+(?=e[-+]?\d))(?:e[-+]?\d+)?)
    | (?P<other>\w+|[^\s,()\\])
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_INSIDE_BRACKETS = re.compile(r"(?<=[(\[{]) | (?=[)\]}])")
_LAYOUT_IN_STRING = re.compile(r"""[\s\\"']""")


def fingerprint(diagnostic: Diagnostic, sources: Sources) -> str:
    """Equal for the same rule on the same code, wherever it stands and however it is formatted.

    The file is no part of it, and repeats are not told apart: count them by file.
    """
    return digest(diagnostic.code, _code(diagnostic.span, sources))


def digest(rule: str, code: str) -> str:
    essence = f"{rule} {''.join(map(_essence, _TOKEN.finditer(code)))}"
    return hashlib.sha256(essence.encode(errors="surrogatepass")).hexdigest()[:16]


def statement(span: Span, sources: Sources) -> str:
    """The code on one line, without its comments. It has the digest of the code as it stands."""
    code = _code(span, sources)
    bare = _TOKEN.sub(lambda token: "" if token[0].startswith("#") else token[0], code)
    line = _INSIDE_BRACKETS.sub("", " ".join(bare.split()))
    return line if line and digest("", line) == digest("", code) else code


def numbered_fingerprints(report: Report) -> list[str]:
    """One for each of `report.findings()`, unique within its file: copies are numbered."""
    seen = Counter[tuple[Path, str]]()
    numbered = []
    for diagnostic in report.findings():
        name = fingerprint(diagnostic, report.sources)
        seen[diagnostic.span.path, name] += 1
        numbered.append(f"{name}:{seen[diagnostic.span.path, name]}")
    return numbered


def _code(span: Span, sources: Sources) -> str:
    lines = split_lines(sources.get((span.path, span.cell), ""))
    if lines := lines[span.start.row - 1 : span.end.row]:
        lines[-1] = lines[-1][: span.end.column - 1]
        lines[0] = lines[0][span.start.column - 1 :]
    return "\n".join(lines)


def _essence(token: re.Match[str]) -> str:
    if token["number"]:
        return repr(float(token["number"]))
    return token["other"] or _LAYOUT_IN_STRING.sub("", token["string"] or "")
