"""The steps move into the loop over the folds, and learn from each fold's training rows."""

import ast

from leaklint.domain.data import Shape
from leaklint.fix import chains
from leaklint.fix.chains import Chain, Movable, outputs
from leaklint.fix.draft import Draft
from leaklint.fix.readers import Readers
from leaklint.fix.source import argument, last_name, names_in, require
from leaklint.fix.tables import is_portable, require_unchanged, shape_of

_OTHER = "The loop over the folds is not `for train, test in folds.split(rows)`."


def refit_in_loop(draft: Draft, call: ast.Call, fit: ast.Call, movable: Movable) -> Chain:
    program, loop, result = draft.program, draft.program.statement(call), argument(call, 0, "X")
    require(isinstance(loop, ast.For) and isinstance(result, ast.Name), _OTHER)
    assert isinstance(loop, ast.For) and result
    is_counted = last_name(loop.iter) == "enumerate" and program.taker(call) is loop.iter
    names = names_in(loop.target)
    require((is_counted or loop.iter is call) and len(names) == 2 + is_counted, _OTHER)
    chain = chains.chain_to(program, result, fit, movable)
    chain = require(chain, "Other code stands between the step and the loop.")
    is_plain = len(chain.groups) == len(chain.links) == len(chain.steps) and not chain.resamples
    require(is_plain, "Only transformers, one to a statement, move into a loop.")
    chains.require_movable(chain, loop)

    readers = Readers(program, chain.steps, chain.facts, [*chain.statements, result], per_fold=True)
    readers.check()
    results = [outputs(statement)[0] for statement in chain.assignments]
    reads = [
        read for name in results for read in program.readers(name) if read not in chain.passed_on
    ]
    for read in (*reads, *readers.of_steps(), *readers.of_results()):
        require(program.within(read, *loop.body), "{} is read outside the loop.", read)
    for name in results:
        require(not (readers.is_exported or program.is_exported(name.id)), "Another file reads it.")
        is_taken = program.is_rebound(name.id, name, loop.body[0], chain.statements)
        require(not is_taken, "{} is given another value.", name)
    for statement in chain.statements:
        draft.lift(statement)
    is_free = isinstance(chain.root, ast.Name) and all(n.id != chain.root.id for n in results)
    rows = chains.raw(draft, chain.root, loop.body[0], saved=not is_free)
    draft.replace(result, rows)
    draft.before(loop.body[0], _per_fold(draft, chain, loop, rows, names[is_counted].id))
    return chain


def _per_fold(draft: Draft, chain: Chain, loop: ast.For, rows: str, train: str) -> list[str]:
    shape = shape_of(draft.program, chain.root)
    require(shape is not Shape.UNKNOWN, "{} may be a frame or an array.", chain.root)
    taken = f"{rows}{'.iloc' * (shape is Shape.FRAME)}[{train}]"
    lines: list[str] = []
    for step, statement in zip(chain.steps, chain.assignments, strict=True):
        labels = _as_the_loop_takes(draft, step.labels, loop, train) if step.labels else ""
        fits = [] if step.is_fused else chains.refitted(draft, step, taken, labels)
        lines += [*fits, *draft.heading(statement)]
        name, target = chains.subject(draft, step, lines), outputs(statement)[0].id
        lines += [] if fits else [f"{name}.fit({taken}{labels and ', '}{labels})"]
        lines.append(f"{target} = {name}.transform({rows}){draft.remark(statement)}")
        rows, taken = target, f"{target}[{train}]"
    return lines


def _as_the_loop_takes(draft: Draft, labels: ast.expr, loop: ast.For, train: str) -> str:
    program, code = draft.program, draft.program.code(labels)
    taken = {program.code(node) for node in ast.walk(loop) if isinstance(node, ast.Subscript)}
    found = sorted(taken & {f"{code}[{train}]", f"{code}.iloc[{train}]"})
    require(found and is_portable(program, labels, loop.body[0]), "The loop takes other labels.")
    require_unchanged(program, labels, loop.body[0])
    return found[0]
