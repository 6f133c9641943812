"""The step is still applied as it was, but learns from the training rows alone."""

import ast

from leaklint.domain.conditions import Interval, OnPosition
from leaklint.fix.chains import Leak, outputs, refitted, subject
from leaklint.fix.draft import Draft
from leaklint.fix.looks import is_measure, is_shown
from leaklint.fix.program import Program
from leaklint.fix.readers import Readers
from leaklint.fix.source import method, names_in, receiver, require
from leaklint.fix.steps import rows_of, step_of
from leaklint.fix.tables import columns_of, is_portable, is_same, require_unchanged, split_from
from leaklint.libraries.refit import Columns


def applications_to_training(program: Program, leak: Leak) -> list[ast.Call]:
    """The calls in which what was learned meets the training rows, and no others."""
    found = set()
    for event in (e for fact in leak.facts for e in leak.evidence.applications.get(fact, ())):
        rows = event.rows
        if all(rows.within(b.train) and not rows.overlaps(b.held) for b in leak.boundaries):
            found.add(program.call_at(event.site.span))
    return sorted((c for c in found if c and method(c) == "transform"), key=program.start)


def fit_on_side(draft: Draft, leak: Leak, applied: ast.Call) -> None:
    program, fit = draft.program, leak.fit
    step, side = step_of(program, applied), rows_of(applied)
    statement, place = program.statement(fit), program.statement(applied)
    is_bare = getattr(statement, "value", None) is fit and step.fit is fit
    require(is_bare and statement in program.block(place), "The fit is not beside its use.")
    whole = program.origin(rows_of(fit))
    is_stacked = program.function(whole, "pandas", "numpy") in ("concat", "vstack", "concatenate")
    pieces = [e for arg in getattr(whole, "args", ()) for e in getattr(arg, "elts", ())]
    is_alike = is_stacked and any(is_same(program, piece, side) for piece in pieces)
    is_alike = is_alike or columns_of(program, rows_of(fit)) == columns_of(program, side)
    require(is_alike, "The step learned from other columns than it is applied to.")
    labels = _labels_beside(program, side, step.labels) if step.labels else ""

    readers = Readers(program, [step], leak.facts, [statement])
    readers.check()
    first = program.statement(min([applied, *readers.of_steps()], key=program.start))
    uses = (read for read in readers.of_steps() if not program.within(read, first))
    is_first = first in program.block(place) and all(program.follows(read, first) for read in uses)
    is_ready = first is place or not any(program.is_rebound(n.id, first, n) for n in names_in(side))
    require(is_first and is_ready, "{} would come before the step is fitted.", first)
    require(is_portable(program, side, side), "{} cannot be worked out twice.", side)
    for name in (*names_in(receiver(fit)), *outputs(statement)):
        is_kept = not program.is_rebound(name.id, name, first, [statement])
        require(is_kept, f"`{name.id}` is something else by then.")
    lines = refitted(draft, step, program.code(side), labels)
    draft.lift(statement)
    draft.before(first, lines)


def _labels_beside(program: Program, side: ast.expr, labels: ast.expr) -> str:
    """The training side of these labels, from the split that made `side`."""
    binding = program.source(side)
    names = outputs(program.statement(binding))[::2] if binding else []
    found = (name for name in names if is_same(program, split_from(program, name), labels))
    name = require(next(found, None), "The step's labels do not go into the split.")
    require(not program.is_rebound(name.id, name, side), f"`{name.id}` is something else by then.")
    return name.id


def fit_on_head(draft: Draft, leak: Leak) -> None:
    """The sides are `rows[:n]` and `rows[n:]`."""
    program, fit = draft.program, leak.fit
    other = "The rows are held out in a way that has no repair."
    for boundary in leak.boundaries:
        sides = (c.side for c in boundary.train.conditions if isinstance(c.cut, OnPosition))
        require(any(isinstance(side, Interval) and not side.low for side in sides), other)
    result = require(method(fit) == "fit_transform" and program.target(fit), other)
    assert isinstance(result, ast.Name)
    step, rows, statement = step_of(program, fit), rows_of(fit), program.statement(fit)
    is_plain = step.refit.columns is not Columns.LEARNED and not step.labels
    require(is_plain and is_portable(program, rows, rows), other)
    require(isinstance(rows, ast.Name | ast.Attribute | ast.Subscript | ast.Call), other)
    reads = (read for read in program.readers(result) if not is_shown(program, read))
    keys = [getattr(program.parent[r], "slice", None) for r in reads if not is_measure(program, r)]
    ends = list(filter(None, map(_end_of_head, keys)))
    require(all(keys) and len(set(map(ast.dump, ends))) == 1, other)
    end = _hoisted(draft, min(ends, key=program.start), result, rows)
    Readers(program, [step], leak.facts, [statement]).check()
    lines: list[str] = []
    name, code = subject(draft, step, lines), program.code(rows)
    lines += [f"{name}.fit({code}[:{end}])", f"{result.id} = {name}.transform({code})"]
    draft.rewrite(statement, [*lines[:-1], lines[-1] + draft.remark(statement)])


def _end_of_head(key: ast.expr | None) -> ast.expr | None:
    match key.elts[0] if isinstance(key, ast.Tuple) else key:
        case ast.Slice(lower=None | ast.Constant(0), upper=end, step=None):
            return end
    return None


def _hoisted(draft: Draft, node: ast.expr, result: ast.Name, rows: ast.expr) -> str:
    """A number that is worked out after the step, as code that gives it before."""
    program, changes = draft.program, []
    reason = "{} is not known before the step."
    require(is_portable(program, node, node), reason, node)
    for name in names_in(node):
        source = program.source(name)
        if source is result:
            whole = program.parent[program.parent[name]]
            is_length = program.taker(name) or ast.unparse(whole).endswith("shape[0]")
            require(is_measure(program, name) and is_length, reason, node)
            changes.append(draft.of(name, program.code(rows)))
        elif program.is_rebound(name.id, rows, name):
            made = require(program.assigned(source), reason, node)
            code = _hoisted(draft, made, result, rows)
            is_atom = name is node or isinstance(made, ast.Call | ast.Constant | ast.Name)
            changes.append(draft.of(name, code if is_atom else f"({code})"))
        else:
            require_unchanged(program, name, name, since=rows)
    return draft.spliced(node, changes)
