"""The chain of assignments by which a table was made from raw rows."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

from leaklint.fix.reading.catalogue import Columns
from leaklint.fix.reading.program import Program
from leaklint.fix.reading.steps import Step, rows_of, step_at
from leaklint.fix.reading.syntax import Unsafe, argument, method, reads_in, receiver, require

_FLOAT = re.compile(r"""(\w+\.|['"])?float\d*['"]?""")


@dataclass(frozen=True, eq=False)
class Link:
    """`node` is computed from `input`, by a step or by a change of container alone."""

    node: ast.expr
    input: ast.expr
    step: Step | None = None


@dataclass(frozen=True, eq=False)
class Lineage:
    """`links` lead from `root` to `result`, the first link first."""

    result: ast.expr
    links: tuple[Link, ...]

    @property
    def root(self) -> ast.expr:
        return self.links[0].input if self.links else self.result

    @property
    def steps(self) -> list[Step]:
        return [link.step for link in self.links if link.step]

    def since(self, movable: Collection[ast.Call]) -> Lineage:
        """The longest end of the chain that starts with one of these fits, and has no other."""
        start = len(self.links)
        for index, link in reversed(list(enumerate(self.links))):
            if link.step and link.step.fit in movable:
                start = index
            elif link.step and link.step.traits.learns:
                break
        return Lineage(self.result, self.links[start:])


def lineage(program: Program, result: ast.expr) -> Lineage:
    """Goes back for as long as there is no doubt."""
    links: list[Link] = []
    with suppress(Unsafe):
        while link := _link(program, links[0].input if links else result):
            links.insert(0, link)
    return Lineage(result, tuple(links))


def _link(program: Program, node: ast.expr) -> Link | None:
    if isinstance(node, ast.Name):
        binding = program.sole(node)
        if not isinstance(binding, ast.Name) or program.changes(node, binding, node):
            return None
        match program.statement(binding):
            case (
                ast.Assign(targets=[ast.Name()], value=value)
                | ast.AnnAssign(value=ast.expr() as value)
            ):
                return Link(node, value) if program.is_after(binding, node) else None
            case ast.Assign(targets=[ast.Tuple(elts=[rows, ast.Name()])], value=value):
                step = step_at(program, value) if rows is binding else None
                return Link(node, value) if step and step.traits.resamples else None
        return None
    if step := step_at(program, node):
        return Link(node, step.input, step)
    inner = _unwrapped(program, node)
    return Link(node, inner) if inner else None


def _unwrapped(program: Program, node: ast.expr) -> ast.expr | None:
    """The same rows and values, in another container."""
    if isinstance(node, ast.Attribute):
        return node.value if node.attr == "values" else None
    if not isinstance(node, ast.Call):
        return None
    if method(node) in ("toarray", "todense", "to_numpy", "copy") and not node.args:
        return None if node.keywords else receiver(node)
    if method(node) == "astype" and len(node.args) == 1 and not node.keywords:
        return receiver(node) if _FLOAT.fullmatch(program.code(node.args[0])) else None
    if method(node) in ("ravel", "flatten") and (step := step_at(program, receiver(node))):
        is_column = ast.unparse(step.input).endswith(".reshape(-1, 1)")
        return step.call if is_column and step.traits.columns is Columns.SAME else None
    keywords = {keyword.arg for keyword in node.keywords}
    if is_frame(program, node) and len(node.args) <= 1 and keywords <= {"data", "columns", "index"}:
        return argument(node, 0, "data")
    is_array = program.library_name(node, "numpy") in ("array", "asarray")
    return node.args[0] if is_array and len(node.args) == 1 and not keywords else None


def is_frame(program: Program, node: ast.AST) -> bool:
    return program.library_name(node, "pandas") == "DataFrame"


def statements(program: Program, chain: Lineage) -> list[ast.stmt]:
    """The assignments of a chain and the statements that fit its steps, in their order."""
    nodes = [link.node for link in chain.links] + [step.fit for step in chain.steps]
    found = set(map(program.statement, nodes)) - {program.statement(chain.result)}
    return sorted(found, key=program.start)


def outputs(statement: ast.stmt) -> Iterator[ast.Name]:
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return (name for name in names if isinstance(name.ctx, ast.Store))


def raw_labels(program: Program, chain: Lineage, labels: ast.expr | None) -> ast.expr | None:
    """The labels at the start of a chain, given those at its end.

    Each step must have been fitted on the very rows that it is applied to, and on these labels.
    """
    made_here = {name for statement in statements(program, chain) for name in outputs(statement)}
    sources = (program.reaching(read.id, read) for read in reads_in(chain.root))
    require(all(map(made_here.isdisjoint, sources)), "raw rows that no earlier pass has made")
    for step in reversed(chain.steps):
        is_own = step.fit is step.call or program.is_same(rows_of(step.fit), step.input)
        require(is_own, "a step that is fitted on its own input")
        if step.traits.resamples:
            made = list(outputs(program.statement(step.call)))[1:]
            require(isinstance(labels, ast.Name) and [program.sole(labels)] == made, "its labels")
            assert isinstance(labels, ast.Name)
            require(not program.changes(labels, made[0], labels), "labels that stay as they are")
            labels = step.labels
        elif step.labels:
            require(program.is_same(step.labels, labels), "the labels that a step was fitted on")
    return labels
