"""The steps that lead from raw rows to a table, and the code that repeats them on other rows."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from leaklint.core.diagnostic import Span
from leaklint.domain.data import Shape
from leaklint.domain.facts import Fact
from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Boundary
from leaklint.fix.draft import Draft
from leaklint.fix.program import Program
from leaklint.fix.source import argument, is_plain, last_name, method, names_in, receiver, require
from leaklint.fix.steps import APPLIES, Step, members, needs_range, rows_of, step_of
from leaklint.fix.tables import is_portable, is_same, require_unchanged, shape_of
from leaklint.libraries.stub import words

_CONVERSIONS = words("toarray todense astype ravel flatten")
_FRAME_KEYWORDS = words("data columns index")


@dataclass(frozen=True, eq=False)
class Leak:
    """What the trace knows of one finding."""

    span: Span
    fit: ast.Call
    facts: frozenset[Fact]  # one for each time that the fit runs
    boundaries: frozenset[Boundary]
    evidence: Evidence


Movable = Mapping[ast.Call, Leak]  # the findings that may be repaired together, by their fit


@dataclass(frozen=True)
class Link:
    """A step, a conversion, or the making of a frame."""

    node: ast.Call
    input: ast.expr
    step: Step | None = None

    @property
    def is_frame(self) -> bool:
        return not self.step and method(self.node) not in _CONVERSIONS


@dataclass(frozen=True)
class Chain:
    program: Program
    result: ast.expr
    links: tuple[Link, ...]
    movable: Movable

    @property
    def root(self) -> ast.expr:
        return self.links[0].input

    @property
    def steps(self) -> list[Step]:
        return [link.step for link in self.links if link.step]

    @property
    def groups(self) -> list[tuple[ast.stmt, list[Link]]]:
        by_statement = groupby(self.links, key=lambda link: self.program.statement(link.node))
        return [(statement, list(links)) for statement, links in by_statement]

    @property
    def assignments(self) -> list[ast.stmt]:
        """Those that name a result. The last links may stand in the call that takes the table."""
        return [s for s, _ in self.groups if not self.program.within(self.result, s)]

    @property
    def statements(self) -> list[ast.stmt]:
        fits = (self.program.statement(step.fit) for step in self.steps if not step.is_fused)
        return sorted({*self.assignments, *fits}, key=self.program.start)

    @property
    def passed_on(self) -> list[ast.expr]:
        """The expressions by which the chain hands its own results on."""
        later = self.links[1:]
        fitted = (rows_of(link.step.fit) for link in later if link.step)
        labels = (link.step.labels for link in later if link.step and link.step.labels)
        return [self.result, *(link.input for link in later), *fitted, *labels]

    @property
    def resamples(self) -> bool:
        return any(step.resamples for step in self.steps)

    @property
    def leaks(self) -> list[Leak]:
        for step in self.steps:
            require(step.fit in self.movable or not step.learns, "{} would move too.", step.fit)
        return [self.movable[step.fit] for step in self.steps if step.fit in self.movable]

    @property
    def facts(self) -> set[Fact]:
        return {fact for leak in self.leaks for fact in leak.facts}

    def named_after(self, link: Link) -> ast.expr | None:
        """The second `X` in `DataFrame(step.fit_transform(X), columns=X.columns)`."""
        given = argument(link.node, None, "columns") if link.is_frame else None
        if not (isinstance(given, ast.Attribute) and given.attr == "columns"):
            return None
        rows = self.links[self.links.index(link) - 1].input
        is_input = ast.dump(rows) == ast.dump(given.value)
        is_kept = self.program.source(rows) is self.program.source(given.value)
        return given.value if is_input and is_kept else None

    def raw_labels(self, labels: ast.expr | None) -> ast.expr | None:
        """The labels before any sampler, given those that go with the result."""
        program = self.program
        for step in reversed(self.steps):
            if step.resamples:
                is_paired = program.source(labels) in outputs(program.statement(step.call))[1:]
                require(is_paired, "The resampled labels go another way than the rows.")
                assert labels is not None
                require_unchanged(program, program.statement(step.call), labels)
                labels = step.labels
            elif step.labels:
                require(is_same(program, step.labels, labels), "The step is given other labels.")
        return labels


def outputs(statement: ast.stmt) -> list[ast.Name]:
    """The variables that a plain assignment binds."""
    targets = getattr(statement, "targets", [])
    found = getattr(targets[0], "elts", targets) if len(targets) == 1 else []
    return found if all(isinstance(target, ast.Name) for target in found) else []


def chain_to(program: Program, result: ast.expr, first: ast.Call, movable: Movable) -> Chain | None:
    """The links from the step that `first` fits up to `result`, if nothing else lies between."""
    links: list[Link] = []
    node = result
    while not (links and links[0].step and links[0].step.fit is first):
        if not (link := _link(program, node)):
            return None
        links.insert(0, link)
        node = link.input
    chain = Chain(program, result, tuple(links), movable)
    for read in (result, *(link.input for link in links[1:])):
        if binding := program.source(read):
            require_unchanged(program, binding, read, [program.statement(binding)])
    for index, step in enumerate(chain.steps):
        earlier = chain.steps[:index]
        # A selector that uses chi2 only asks that of the rows that it is fitted on.
        is_picky = needs_range(step.estimator) and step.refit.noun != "selector"
        is_bounded = any(each.refit.bounded for each in earlier)
        require(not (is_picky and is_bounded), "{} counts on the range of its rows.", step.call)
        require(all(e.estimator is not step.estimator for e in earlier), "A step is used twice.")
    return chain


def _link(program: Program, node: ast.expr) -> Link | None:
    made: ast.expr | None = node
    if isinstance(node, ast.Name):
        program.require_visible(node.id)
        binding = program.source(node)
        statement = program.statement(binding or node)
        if not isinstance(statement, ast.Assign) or outputs(statement)[:1] != [binding]:
            return None
        made = statement.value
        if len(outputs(statement)) != 1 + (method(made) == "fit_resample"):
            return None
    if not isinstance(made, ast.Call):
        return None
    if method(made) in APPLIES:
        return Link(made, rows_of(made), step_of(program, made))
    if method(made) in _CONVERSIONS:
        return Link(made, receiver(made))
    if program.function(made, "pandas") == "DataFrame" and is_plain(made, 1, _FRAME_KEYWORDS):
        rows = argument(made, 0, "data")
        return Link(made, rows) if rows else None
    return None


def require_own_rows(chain: Chain) -> None:
    """The rows can be split, and each step learned from the very rows that it is applied to."""
    program, made = chain.program, chain.program.origin(chain.root)
    # A vectorizer also takes a generator or a file.
    is_text = any("Vectorizer" in getattr(p, "name", "") for p in members(chain.steps[0].estimator))
    is_listed = isinstance(made, ast.List | ast.ListComp | ast.Subscript | ast.Attribute)
    is_listed |= last_name(made) in ("list", "tolist", "apply", "to_dict")
    is_table = is_listed or shape_of(program, chain.root) is not Shape.UNKNOWN
    require(is_table or not is_text, "{} may not be a list or a table.", chain.root)
    for link in chain.links:
        if link.step and link.step.fit is not link.node:
            fit, statement = link.step.fit, program.statement(link.step.fit)
            is_bare = getattr(statement, "value", None) is fit and method(fit) == "fit"
            is_own = is_same(program, rows_of(fit), link.input)
            require(is_own, "{} learns from another table than it is applied to.", fit)
            require(link.step.is_fused or is_bare, "{} does more than fit.", fit)


def require_movable(chain: Chain, to: ast.stmt) -> None:
    """The chain runs whenever `to` does, and its steps have the same names there."""
    program, statements = chain.program, chain.statements
    require_own_rows(chain)
    for statement in statements:
        is_beside = program.scope(statement) is program.scope(to)
        is_level = program.block(statement) is program.block(statements[0])
        is_certain = statement is to or program.precedes(statement, to)
        require(is_beside and is_level and is_certain, "The split is in another block.")
    inputs = [*chain.passed_on[1:], chain.root, *(rows_of(step.fit) for step in chain.steps)]
    inputs = [node for node in inputs if not any(link.node is node for link in chain.links)]
    inputs += [step.labels for step in chain.steps if step.labels]
    for part in (*statements, *([] if isinstance(chain.result, ast.Name) else [chain.result])):
        for name in names_in(part):
            is_output = part in chain.assignments and name in outputs(program.statement(name))
            if not is_output and not program.within(name, *inputs):
                is_taken = program.is_rebound(name.id, name, to, statements)
                is_side = name.id in [side.id for side in outputs(to)]
                require(not is_taken and not is_side, "{} is something else by the split.", name)
                require_unchanged(program, name, to, statements)


def raw(draft: Draft, node: ast.expr, at: ast.AST, stem: str = "X", saved: bool = False) -> str:
    """Code that gives, at a later place, what this input of a step is now."""
    program = draft.program
    statement = program.statement(node)
    if program.within(node, at):
        return program.code(node)
    require_unchanged(program, node, at, draft.lifted)
    if not saved and is_portable(program, node, at, draft.lifted):
        return program.code(node)
    is_beside = program.scope(node) is program.scope(at) and program.precedes(statement, at)
    require(is_beside, "{} is not at hand where it is needed.", node)
    name = draft.fresh(node, f"{getattr(node, 'id', stem)}_raw")
    draft.before(statement, [f"{name} = {program.code(node)}"])
    if statement not in draft.lifted and not isinstance(node, ast.Name):
        draft.replace(node, name)
    return name


def subject(draft: Draft, step: Step, lines: list[str]) -> str:
    """The name of a step. One that is made on the spot gets a line that names it."""
    if isinstance(step.subject, ast.Name):
        return step.subject.id
    if step not in draft.names:
        lines.append(f"{draft.fresh(step, step.refit.noun)} = {draft.program.code(step.subject)}")
    return draft.names[step]


def refitted(draft: Draft, step: Step, rows: str, labels: str) -> list[str]:
    """The statement of a fit, which leaves its place, for other rows."""
    statement = draft.program.statement(step.fit)
    changes = [draft.of(rows_of(step.fit), rows)]
    changes += [draft.of(step.labels, labels)] if step.labels else []
    return [*draft.heading(statement), draft.spliced(statement, changes) + draft.remark(statement)]
