"""Tries the repairs on each finding, and keeps the first that is safe."""

import ast
from collections.abc import Callable, Mapping, Sequence

from leaklint.core.diagnostic import Diagnostic, Fix
from leaklint.evidence import Evidence
from leaklint.fix.leaks import Leak, leaks
from leaklint.fix.reading.program import Program
from leaklint.fix.reading.syntax import Unsafe
from leaklint.fix.repairs.draft import Draft
from leaklint.fix.repairs.folds import refit_in_loop
from leaklint.fix.repairs.held_out import reuse_fit, skip_sampler
from leaklint.fix.repairs.in_place import move_overwrites
from leaklint.fix.repairs.moving import move
from leaklint.fix.repairs.narrowing import fit_on_head, fit_on_named_side
from leaklint.syntax import Document

_MOST_ATTEMPTS = 25  # for one file, since each may have to read all of it

# Given the findings that may be repaired with this one, it returns its title and those that are.
Repair = Callable[[Draft, Leak, Mapping[ast.Call, Leak]], tuple[str, list[Leak]]]


def _alone(repair: Callable[[Draft, Leak], str]) -> Repair:
    return lambda draft, leak, _: (repair(draft, leak), [leak])


_OF_BOTH_SIDES = (
    move,
    move_overwrites,
    refit_in_loop,
    _alone(fit_on_named_side),
    _alone(fit_on_head),
)
_OF_HELD_OUT = (_alone(reuse_fit), _alone(skip_sampler))


def plan(document: Document, evidence: Evidence, findings: Sequence[Diagnostic]) -> list[Fix]:
    try:
        program = Program(document)
    except (Unsafe, SyntaxError):  # libcst also reads the syntax of later versions of Python.
        return []
    fixes = []
    waiting = leaks(program, evidence, findings)
    for _ in range(_MOST_ATTEMPTS):
        if not waiting:
            break
        leak = waiting[0]
        movable = {each.fit: each for each in waiting if not each.held_only}
        fix = _first_safe(program, leak, movable)
        waiting = [each for each in waiting[1:] if not fix or each.span not in fix.repairs]
        fixes += [fix] if fix else []
    return fixes


def _first_safe(program: Program, leak: Leak, movable: Mapping[ast.Call, Leak]) -> Fix | None:
    for repair in _OF_HELD_OUT if leak.held_only else _OF_BOTH_SIDES:
        draft = Draft(program)
        try:
            title, repaired = repair(draft, leak, movable)
            return Fix(title, draft.edits(), tuple(each.span for each in repaired))
        except Unsafe:
            continue
    return None
