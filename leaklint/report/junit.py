"""JUnit XML: a suite for each file with findings, and a failed test for each of them."""

from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from leaklint.core.diagnostic import Diagnostic
from leaklint.engine.result import Report
from leaklint.report.repository import Places
from leaklint.report.terminal import printable, with_impact
from leaklint.report.text import NO_FILES, story


def findings(report: Report) -> str:
    root = _suite("testsuites", "leaklint", len(report.diagnostics))
    places = Places(report.sources)
    for path, group in groupby(report.diagnostics, key=lambda d: places.of(d.span).path):
        found, name = list(group), printable(path.as_posix())
        root.append(suite := _suite("testsuite", name, len(found)))
        suite.extend(_failed(each, name) for each in found)
    if not report.diagnostics:  # Jenkins takes a report with no test for an error.
        root.append(suite := _suite("testsuite", "leaklint", 0))
        case = SubElement(suite, "testcase", classname="leaklint", name="No finding to report")
        case.extend([] if report.file_count else [Element("skipped", message=NO_FILES)])
    indent(root)
    # In ASCII, it is the same whatever the encoding of standard output.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root).decode()}\n'


def _suite(tag: str, name: str, failures: int) -> Element:
    return Element(tag, name=name, tests=str(failures or 1), failures=str(failures), errors="0")


def _failed(found: Diagnostic, file: str) -> Element:
    """The name holds the place, since GitLab shows only one of the tests that share a name."""
    start, cell = found.span.start, f"cell {found.span.cell}:" if found.span.cell else ""
    name = f"{found.code} {found.name} at {cell}{start.row}:{start.column}"
    case = Element("testcase", classname=file, name=name)
    failure = SubElement(case, "failure", type=found.level, message=printable(with_impact(found)))
    failure.text = "\n".join(map(printable, story(found).split("\n")))
    return case
