"""Assertions for what only the data can show, in the user's variables.

Each is tied to a statement at which its variables are known to hold the right rows. The trace does
not know which library a table belongs to, so each asks the table itself for what it needs.
"""

import textwrap
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, cast

import libcst as cst
from libcst import matchers

from leaklint.domain.data import Content, Data, Grain, Shape
from leaklint.domain.facts import Kind, of_kind
from leaklint.domain.rows import Rows
from leaklint.domain.site import Site
from leaklint.domain.trace import Act, Note, Predicted, Trained, Use
from leaklint.evidence.boundaries import Boundary, Form
from leaklint.interp.site import NodeSite
from leaklint.report.audit.model import Snippet, reading_order
from leaklint.report.audit.study import Fit, Study

# Their sides are data sets of Spark or torch, which are often too large to hold in memory.
_FOREIGN_SPLITS = ("randomSplit", "random_split")

_SHARED_ROW = "a row is shared"
_IMPORTS = {
    "fnmatch.filter(": "import fnmatch",
    "pd.to_datetime(": "import pandas as pd",
    "check_split(": "from leaklint.data import check_split  # needs leaklint[data]",
}
_BY_VALUE = """\
def rows_of(table):
    for step in ("collect", "toarray", "to_numpy", "tolist"):
        if callable(getattr(table, step, None)):
            table = getattr(table, step)()
    return [row.tolist() if hasattr(row, "tolist") else row for row in table]

# If different cases can be equal in every column, compare an identifier.
"""


class _Variable(NamedTuple):
    name: str
    data: Data
    binding: Note

    @property
    def shape(self) -> Shape:
        """A selector gives an array, though the trace goes on knowing its columns by name."""
        selectors = (mark.fact.owner for mark in of_kind(self.data.marks, Kind.SELECTION))
        return Shape.ARRAY if any(selectors) else self.data.shape

    @property
    def columns(self) -> str:
        return f'getattr({self.name}, "columns", [])'

    def has(self, column: str) -> bool:
        return self.shape is Shape.FRAME and self.data.find(column) is not None


class _Sides(NamedTuple):
    """The code for the values of a column on each side, and the test for whether it can run."""

    train: str
    held: str
    guard: str


def snippets(study: Study) -> tuple[Snippet, ...]:
    """The same assertions are given once, where they first apply."""
    splits = [b for b in study.boundaries if b.form is not Form.CV]
    splits = [b for b in splits if b.scheme.name not in _FOREIGN_SPLITS]
    widest = [b for b in splits if not any(_is_narrower(b, other) for other in splits)]
    found = (
        *(snippet for boundary in widest for snippet in _separation(study, boundary)),
        *(snippet for fit in study.fits for snippet in _features(study, fit)),
        *(snippet for boundary in splits for snippet in _same_columns(study, boundary)),
    )
    first: dict[str, Snippet] = {}
    for snippet in found:
        first.setdefault(textwrap.dedent(snippet.code), snippet)
    return tuple(sorted(first.values(), key=lambda snippet: reading_order(snippet.span)))


def _is_narrower(boundary: Boundary, other: Boundary) -> bool:
    is_inside = boundary.train != other.train and boundary.train.within(other.train)
    return is_inside and boundary.held == other.held


def _separation(study: Study, boundary: Boundary) -> Iterator[Snippet]:
    train, held = (_first_holder(study, rows) for rows in (boundary.train, boundary.held))
    if not (train and held) or (train.shape is Shape.UNKNOWN and _trains_in_batches(study)):
        return
    last = max(train.binding, held.binding, key=lambda binding: binding.serial)
    if not all(_is_current(study, side, last.serial + 1, last.scope) for side in (train, held)):
        return
    group, time = study.contract.group, study.contract.time
    lines = list(_no_shared_index(train, held))
    if train.shape is held.shape is Shape.FRAME:
        lines.append(_check_split(study, train, held))
        group, time = (None if _both_hold(name, train, held) else name for name in (group, time))
    else:
        rows = [f"map(str, rows_of({side.name}))" for side in (train, held)]
        by_value = _BY_VALUE + _assert(f"set({rows[0]}).isdisjoint({rows[1]})", _SHARED_ROW)
        lines += ["else:", textwrap.indent(by_value, "    ")] if lines else [by_value]
    if group and (sides := _column(study, group, train, held, last)):
        test = f"set({sides.train}).isdisjoint({sides.held})"
        lines.append(_assert(test, f"a {group} is on both sides", sides.guard))
    if time and (sides := _column(study, time, train, held, last)):
        test = f"pd.to_datetime({sides.train}).max() < pd.to_datetime({sides.held}).min()"
        lines.append(_assert(test, "training runs into the test period", sides.guard))
    yield from _snippet(last.site, lines, after=True)


def _trains_in_batches(study: Study) -> bool:
    """Then rows of unknown shape are a data set, which is often too large to hold in memory."""
    return any(isinstance(fit, Trained) and fit.losses for fit in study.fits)


def _no_shared_index(train: _Variable, held: _Variable) -> Iterator[str]:
    """A few chosen columns are often equal in different cases, but the index tells those apart."""
    sources = set(train.data.rows.sources)
    is_one_table = sources == set(held.data.rows.sources) and sum(bool(s.site) for s in sources) < 2
    has_index = {train.shape, held.shape} <= {Shape.FRAME, Shape.SERIES}
    if is_one_table and has_index and train.data.rest is None:
        test = f"set({train.name}.index).isdisjoint({held.name}.index)"
        yield _assert(test, _SHARED_ROW, _both_have("loc", train, held))


def _check_split(study: Study, train: _Variable, held: _Variable) -> str:
    """Columns are compared where a model takes them, as some are dropped on the way there."""
    arguments = [train.name, held.name]
    for role in ("target", "group", "time"):
        if (column := getattr(study.contract, role)) and train.has(column):
            is_there = f"{_quoted(column)} in {train.columns}"
            arguments.append(f'{role}={_quoted(column)} if {is_there} else ""')
        elif column:
            arguments.append(f'{role}=""')
    listed = "".join(f"    {argument},\n" for argument in (*arguments, 'ignore=["LK706", "LK707"]'))
    return f"assert not (leaks := check_split(\n{listed})), leaks"


def _both_hold(column: str | None, *sides: _Variable) -> bool:
    return column is not None and all(side.has(column) for side in sides)


def _column(
    study: Study, column: str, train: _Variable, held: _Variable, now: Note
) -> _Sides | None:
    """A column on each side, from the table which the sides were cut from."""
    key, sides = _quoted(column), (train, held)
    if not {train.shape, held.shape} <= {Shape.FRAME, Shape.SERIES}:
        return None
    for table in _variables(study, now.serial, now.scope):
        if table.has(column) and all(side.data.rows.within(table.data.rows) for side in sides):
            first, second = (f"{table.name}.loc[{side.name}.index, {key}]" for side in sides)
            guard = f"{_both_have('loc', table, train)} and {key} in {table.name}"
            return _Sides(first, second, guard)
    return None


def _features(study: Study, fit: Fit) -> Iterator[Snippet]:
    targets = sorted(t for t in study.evidence.uses.targets_of(fit) if isinstance(t, str))
    forbidden, given = study.contract.forbidden_globs, _subject(study, fit)
    if not (given and (targets or forbidden)):
        return
    table: _Variable | None = given
    if given.shape is not Shape.FRAME:  # An array has lost its names: ask its frame.
        frames = (
            frame
            for frame in _variables(study, fit.serial, given.binding.scope)
            if frame.shape is Shape.FRAME
            and frame.data.flat.origins == given.data.flat.origins
            and given.data.rows.within(frame.data.rows)
            and given.data.flat.holds
        )
        table = next(frames, None)
    if table is None:
        return
    lines = [
        _assert(f"{_quoted(target)} not in {table.name}.columns", "the target is a feature")
        for target in targets
    ]
    if forbidden:
        test = (
            "not any(\n"
            f"    fnmatch.filter([str(name).lower() for name in {table.name}.columns], pattern)\n"
            f"    for pattern in [{', '.join(map(_quoted, forbidden))}]\n"
            ")"
        )
        lines.append(_assert(test, "a forbidden column is a feature"))
    guarded = _when(f'hasattr({table.name}, "columns")', "\n".join(lines))
    yield from _snippet(fit.site, [guarded], after=False)


def _same_columns(study: Study, boundary: Boundary) -> Iterator[Snippet]:
    trainings = study.evidence.uses.trainings
    for use in boundary.uses:
        if not (isinstance(use, Predicted) and use.rows.within(boundary.held)):
            continue
        fits = sorted((trainings[m] for m in use.models if m in trainings), key=lambda f: f.serial)
        train, held = _subject(study, fits[-1]) if fits else None, _subject(study, use)
        if not (train and held and _is_current(study, train, use.serial, held.binding.scope)):
            continue
        if train.shape is held.shape is Shape.FRAME:
            part, test = "columns", f"list({train.name}.columns) == list({held.name}.columns)"
        elif Shape.ARRAY in (train.shape, held.shape):
            part, test = "shape", f"{train.name}.shape[1:] == {held.name}.shape[1:]"
        else:
            continue
        line = _assert(test, "the sides differ in columns", _both_have(part, train, held))
        yield from _snippet(use.site, [line], after=False)


def _as_variable(binding: Note | None) -> _Variable | None:
    if binding is None or (data := binding.data) is None or not binding.name.isidentifier():
        return None
    if binding.name == "_":  # thrown away, and often overwritten in the same statement
        return None
    is_output = any(mark.fact.kind is Kind.MODEL for mark in data.shared.marks)
    is_table = data.grain in (Grain.ROWS, Grain.GROUPS) and data.content is Content.VALUES
    return _Variable(binding.name, data, binding) if is_table and not is_output else None


def _variables(study: Study, serial: int, scope: int) -> Iterator[_Variable]:
    """The tables in a scope at that moment, the newest first."""
    latest = {n.name: n for n in study.notes(Act.BINDS) if n.serial < serial and n.scope == scope}
    newest = sorted(latest.values(), key=lambda binding: -binding.serial)
    return filter(None, map(_as_variable, newest))


def _first_holder(study: Study, rows: Rows) -> _Variable | None:
    """The first variable with a side's rows and more than its labels."""
    labels = [fit.labels.flat.origins for fit in study.fits if fit.labels]
    passed = {use.subject.text for use in study.trace.of(Use) if use.subject}
    for variable in filter(None, map(_as_variable, study.notes(Act.BINDS))):
        name, data, _ = variable
        is_more = data.shape is Shape.FRAME and data.names is None
        if data.rows.within(rows) and (
            is_more or name in passed or data.flat.origins not in labels
        ):
            return variable
    return None


def _subject(study: Study, use: Use) -> _Variable | None:
    """The variable that was passed as the features."""
    variable = _as_variable(study.variable(use.subject.text, use.serial) if use.subject else None)
    return variable if variable and variable.data.rows == use.rows else None


def _is_current(study: Study, variable: _Variable, serial: int, scope: int) -> bool:
    return study.variable(variable.name, serial, scope) is variable.binding


def _both_have(attribute: str, *tables: _Variable) -> str:
    return " and ".join(f'hasattr({table.name}, "{attribute}")' for table in tables)


def _assert(test: str, message: str, guard: str = "") -> str:
    line = f"assert {test}, {_quoted(message)}"
    return _when(guard, line) if guard else line


def _when(guard: str, code: str) -> str:
    return f"if {guard}:\n{textwrap.indent(code, '    ')}"


def _snippet(site: Site, lines: list[str], after: bool) -> Iterator[Snippet]:
    """Nothing can be pasted beside a statement that shares its line with another, or a header."""
    top, statement, _ = cast(NodeSite, site)
    if isinstance(statement, cst.BaseSmallStatement) and statement not in _alone(top.node):
        return
    span = NodeSite(top, statement, statement).span
    code = "\n".join(lines)
    imports = "".join(f"{line}\n" for use, line in _IMPORTS.items() if use in code)
    code = f"{imports}\n{code}" if imports else code
    # At the top level, only a magic such as `%time` can stand before the statement.
    indent = 0 if isinstance(top.node, cst.SimpleStatementLine) else span.start.column - 1
    yield Snippet(span, after, textwrap.indent(code, " " * indent))


@lru_cache(maxsize=8)  # One function often holds all the fits.
def _alone(tree: cst.CSTNode) -> set[cst.BaseSmallStatement]:
    lines = matchers.findall(tree, matchers.SimpleStatementLine(body=[matchers.DoNotCare()]))
    return {cast(cst.SimpleStatementLine, line).body[0] for line in lines}


def _quoted(text: str) -> str:
    literal = repr(text)
    return literal if "'" in text or '"' in text else f'"{literal[1:-1]}"'
