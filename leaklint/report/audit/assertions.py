"""Assertions for what only the data can show, in the user's variables, for pandas and NumPy.

Each is tied to a statement at which its variables are known to hold the right rows.
"""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple, cast

from leaklint.domain.data import Content, Data, Grain, Shape
from leaklint.domain.facts import Kind
from leaklint.domain.rows import Rows
from leaklint.domain.site import Site
from leaklint.domain.trace import Act, Note, Predicted, Use
from leaklint.evidence.boundaries import Boundary, Form
from leaklint.interp.site import NodeSite
from leaklint.report.audit.model import Snippet, reading_order
from leaklint.report.audit.study import Fit, Study

# Their sides are data sets of Spark, torch or Hugging Face.
_FOREIGN_SPLITS = ("randomSplit", "random_split")

_ROWS_OF = """\
def rows_of(table):
    dense = table.toarray() if hasattr(table, "toarray") else table
    return {str(row) for row in np.asarray(dense).tolist()}
"""


class _Variable(NamedTuple):
    name: str
    data: Data
    binding: Note

    def has(self, column: str) -> bool:
        return self.data.shape is Shape.FRAME and self.data.find(column) is not None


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
    if not (train and held):
        return
    last = max(train.binding, held.binding, key=lambda binding: binding.serial)
    if not all(_is_current(study, side, last.serial + 1, last.scope) for side in (train, held)):
        return
    lines = [_no_shared_row(train, held)]
    group, time = study.contract.group, study.contract.time
    if group and (sides := _column(study, group, train, held, last)):
        message = f"a {group} is on both sides"
        lines.append(f"assert set({sides[0]}).isdisjoint({sides[1]}), {_quoted(message)}")
    if time and (sides := _column(study, time, train, held, last)):
        end, start = (f"pd.to_datetime({side})" for side in sides)
        message = "training runs into the test period"
        lines.append(f"assert {end}.max() < {start}.min(), {_quoted(message)}")
    yield _snippet(last.site, lines, after=True)


def _no_shared_row(train: _Variable, held: _Variable) -> str:
    """A few chosen columns are often equal in different cases, so their rows go by the index."""
    sources = set(train.data.rows.sources)
    is_one_table = sources == set(held.data.rows.sources) and sum(bool(s.site) for s in sources) < 2
    shapes = {train.data.shape, held.data.shape}
    message = '"a row is shared"'
    if is_one_table and shapes <= {Shape.FRAME, Shape.SERIES} and train.data.rest is None:
        return f"assert set({train.name}.index).isdisjoint({held.name}.index), {message}"
    lines = [_ROWS_OF, "# If different cases can be equal in every column, compare an identifier."]
    key = ""
    if shapes == {Shape.FRAME} and not is_one_table:  # The held-out table may lack the labels.
        lines.append(f"in_both = {train.name}.columns.intersection({held.name}.columns)")
        key = "[in_both]"
    test = f"rows_of({train.name}{key}).isdisjoint(rows_of({held.name}{key}))"
    return "\n".join([*lines, f"assert {test}, {message}"])


def _column(
    study: Study, column: str, train: _Variable, held: _Variable, now: Note
) -> tuple[str, str] | None:
    """A column on each side: its own, or else that of the table which the side was cut from."""
    key = _quoted(column)
    if train.has(column) and held.has(column):
        return f"{train.name}[{key}]", f"{held.name}[{key}]"
    if not {train.data.shape, held.data.shape} <= {Shape.FRAME, Shape.SERIES}:
        return None
    for table in _variables(study, now.serial, now.scope):
        if table.has(column) and all(
            side.data.rows.within(table.data.rows) for side in (train, held)
        ):
            return f"{table.name}.loc[{train.name}.index, {key}]", (
                f"{table.name}.loc[{held.name}.index, {key}]"
            )
    return None


def _features(study: Study, fit: Fit) -> Iterator[Snippet]:
    targets = sorted(t for t in study.evidence.uses.targets_of(fit) if isinstance(t, str))
    forbidden, given = study.contract.forbidden, _subject(study, fit)
    if not (given and (targets or forbidden)):
        return
    table: _Variable | None = given
    if given.data.shape is not Shape.FRAME:  # An array has lost its names: ask its frame.
        frames = (
            frame
            for frame in _variables(study, fit.serial, given.binding.scope)
            if frame.data.shape is Shape.FRAME
            and frame.data.flat.origins == given.data.flat.origins
            and given.data.rows.within(frame.data.rows)
            and given.data.flat.holds
        )
        table = next(frames, None)
    if table is None:
        return
    lines = [
        f'assert {_quoted(target)} not in {table.name}.columns, "the target is a feature"'
        for target in targets
    ]
    if forbidden:
        lines.append(
            "assert not any(\n"
            f"    fnmatch.filter(map(str, {table.name}.columns), pattern)\n"
            f"    for pattern in [{', '.join(map(_quoted, forbidden))}]\n"
            '), "a forbidden column is a feature"'
        )
    yield _snippet(fit.site, lines, after=False)


def _same_columns(study: Study, boundary: Boundary) -> Iterator[Snippet]:
    trainings = study.evidence.uses.trainings
    for use in boundary.uses:
        if not (isinstance(use, Predicted) and use.rows.within(boundary.held)):
            continue
        fits = sorted((trainings[m] for m in use.models if m in trainings), key=lambda f: f.serial)
        train, held = _subject(study, fits[-1]) if fits else None, _subject(study, use)
        if not (train and held and _is_current(study, train, use.serial, held.binding.scope)):
            continue
        if train.data.shape is held.data.shape is Shape.FRAME:
            test = f"list({train.name}.columns) == list({held.name}.columns)"
        elif Shape.ARRAY in (train.data.shape, held.data.shape):
            test = f"np.shape({train.name})[1:] == np.shape({held.name})[1:]"
        else:
            continue
        yield _snippet(use.site, [f'assert {test}, "the sides differ in columns"'], after=False)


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


def _snippet(site: Site, lines: list[str], after: bool) -> Snippet:
    node = cast(NodeSite, site)
    span = node._replace(node=node.statement).span
    code = "\n".join(lines)
    modules = {"fnmatch.filter(": "fnmatch", "np.": "numpy as np", "pd.": "pandas as pd"}
    imports = "".join(f"import {module}\n" for use, module in modules.items() if use in code)
    code = f"{imports}\n{code}" if imports else code
    return Snippet(span, after, textwrap.indent(code, " " * (span.start.column - 1)))


def _quoted(text: str) -> str:
    literal = repr(text)
    return literal if "'" in text or '"' in text else f'"{literal[1:-1]}"'
