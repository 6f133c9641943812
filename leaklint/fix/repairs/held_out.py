"""Steps that were fitted on the held-out rows alone."""

import ast

from leaklint.fix.leaks import Leak
from leaklint.fix.reading.catalogue import TEXT, Columns
from leaklint.fix.reading.lineage import Lineage, Link, outputs
from leaklint.fix.reading.same_columns import are_twins, is_as_loaded
from leaklint.fix.reading.steps import last_fit, maker_of, mentions, rows_of, step_at, traits_of
from leaklint.fix.reading.syntax import method, receiver, require
from leaklint.fix.reading.tables import is_array
from leaklint.fix.repairs.draft import Draft
from leaklint.fix.repairs.replay import Replay


def reuse_fit(draft: Draft, leak: Leak) -> str:
    """Keep what the same object has just learned from the training side."""
    program, fit = draft.program, leak.fit
    maker = maker_of(program, receiver(fit))
    traits = require(traits_of(program, maker), "a known step")
    earlier = last_fit(program, maker, fit)
    require(earlier is leak.earlier_fit and not traits.resamples, "a fit on the training side")
    rows = rows_of(earlier), rows_of(fit)
    # One model takes both by position. Names can differ only where the code has made columns.
    is_as_wide = leak.meets_earlier_fit and traits.columns is Columns.SAME
    is_plain = all(is_array(program, each) or is_as_loaded(program, each) for each in rows)
    is_alike = traits is TEXT or (is_as_wide and is_plain)
    require(is_alike or are_twins(program, *rows), "the same columns on both sides")

    statement = program.statement(fit)
    if method(fit) == "fit" and getattr(statement, "value", None) is fit:
        is_rebound = [name.id for name in outputs(statement)] == [program.code(receiver(fit))]
        require(isinstance(statement, ast.Expr) or is_rebound, "a fit whose result is not kept")
        draft.remove(statement)
    else:
        call = program.called(fit) if method(fit) == "fit" else fit
        step = require(step_at(program, call), "a fit that is applied on the spot")
        chain = Lineage(step.call, (Link(step.call, step.input, step),))
        draft.add(*Replay(draft, chain).call(step, fits=False))
    return "Only transform the held-out rows"


def skip_sampler(draft: Draft, leak: Leak) -> str:
    """`X_test, y_test = sampler.fit_resample(X_test, y_test)` goes."""
    program, statement = draft.program, draft.program.statement(leak.fit)
    step = require(step_at(program, leak.fit), "a known sampler")
    given = [program.code(each) for each in (step.input, step.labels) if each]
    names = list(outputs(statement))
    is_plain = isinstance(statement, ast.Assign) and statement.value is leak.fit
    require(step.traits.resamples and is_plain and len(names) == len(given) == 2, "a plain sampler")
    require(step.subject is step.maker or _has_unread_state(draft, step.maker), "an unread sampler")
    if [name.id for name in names] == given:
        draft.remove(statement)
    else:
        draft.replace(leak.fit, ", ".join(given))
        is_changed = (program.changes(name, name, program.tree.body[-1]) for name in names)
        require(not any(is_changed), "results that are only read")
    return "Score on the held-out rows as they are"


def _has_unread_state(draft: Draft, maker: ast.expr) -> bool:
    attributes = map(draft.program.attribute, mentions(draft.program, maker))
    return not any(name.endswith("_") for name in attributes)
