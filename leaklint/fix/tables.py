"""Whether an expression gives the same table at another place, and what kind of table that is."""

import ast
from collections.abc import Collection, Hashable

from leaklint.domain.accesses import Access
from leaklint.domain.data import Content, Data, Shape
from leaklint.fix.program import Program
from leaklint.fix.source import argument, is_loaded, last_name, method, names_in, receiver, require
from leaklint.fix.steps import APPLIES, is_between, parts, rows_of, step_of
from leaklint.interp import convert
from leaklint.interp.values import Container, Function, Table, Value
from leaklint.libraries.learning.estimators import Estimator
from leaklint.libraries.refit import Columns
from leaklint.libraries.stub import words
from leaklint.syntax.glances import LOOKING

_TO_ARRAY = words("values to_numpy reshape ravel array asarray")
_COPIES = words("drop fillna astype copy dropna")
_PURE = _TO_ARRAY | _COPIES | words("tolist to_frame select_dtypes list len int round ceil floor")
_VIEWS = words("reshape ravel view transpose squeeze to_numpy asarray DataFrame Series")
_READING = (
    _PURE | LOOKING | words("apply toarray todense to_csv split hstack concatenate zeros_like")
)
_READING_PACKAGES = ("sklearn", "imblearn", "pandas", "matplotlib", "seaborn", "scipy", "plotly")
# Under these, the trace cannot tell a frame from an array.
_SWITCHES = ("set_output", "transform_output", "as_frame", "fetch_openml", "polars")


def datas(access: Access) -> list[Data]:
    if access.data or not isinstance(access.value, Value):
        return [access.data] if access.data else []
    return [part.data for part in convert.contents(access.value) if isinstance(part, Table)]


def _operand(program: Program, node: ast.AST) -> ast.expr | None:
    """The table that a subscript, an attribute or a call is taken of."""
    if isinstance(node, ast.Call):
        is_method = method(node) and not program.dotted(node)
        return receiver(node) if is_method else argument(node, 0, "data")
    return node.value if isinstance(node, ast.Subscript | ast.Attribute) else None


def shape_of(program: Program, node: ast.expr) -> Shape:
    """FRAME stands for all of pandas."""
    if any(switch in program.text for switch in _SWITCHES):
        return Shape.UNKNOWN
    if isinstance(node, ast.Name):
        is_traced = all(isinstance(v, Table) and not v.inputs for v in program.values(node))
        shapes = {access.data and access.data.shape for access in program.seen(node)}
        if is_traced and shapes in ({Shape.FRAME}, {Shape.ARRAY}):
            return shapes.pop() or Shape.UNKNOWN
        return Shape.UNKNOWN if (made := program.origin(node)) is node else shape_of(program, made)
    if last_name(node) in _TO_ARRAY:
        return Shape.ARRAY
    is_alike = not isinstance(node, ast.Call) or method(node) in _COPIES
    inner = _operand(program, node) if is_alike else None
    return shape_of(program, inner) if inner else Shape.UNKNOWN


def is_portable(
    program: Program, node: ast.AST, at: ast.AST, without: Collection[ast.AST] = ()
) -> bool:
    """Whether an expression reads the same variables at a later place, and does nothing else."""
    calls = (part for part in ast.walk(node) if isinstance(part, ast.Call))
    is_pure = all(last_name(call) in _PURE and not _is_own(program, call) for call in calls)
    is_beside = program.scope(node) is program.scope(at)
    rebound = (program.is_rebound(name.id, name, at, without) for name in names_in(node))
    return is_pure and is_beside and not any(rebound)


def is_same(program: Program, a: ast.expr | None, b: ast.expr | None) -> bool:
    """Whether two expressions are written alike and read the same variables."""
    if a is None or b is None or ast.dump(a) != ast.dump(b):
        return False
    first, second = sorted((a, b), key=program.start)
    if is_alike := is_portable(program, first, second):
        require_unchanged(program, first, second)
    return is_alike


def require_unchanged(
    program: Program,
    node: ast.AST,
    until: ast.AST,
    without: Collection[ast.AST] = (),
    since: ast.AST | None = None,
) -> None:
    """Until then, all that may share memory with this expression's variables is only read."""
    names, since = names_in(node), since or node
    memory = {found for name in names for found in memory_of(program, name)}
    if not memory:
        return
    sources = {s for n in names for a in program.seen(n) for d in datas(a) for s in d.rows.sources}

    def is_related(access: Access) -> bool:
        is_near = any(not sources.isdisjoint(data.rows.sources) for data in datas(access))
        return is_near or id(access.value) in memory

    if program.loops(since) == program.loops(until):  # An assignment stores last.
        without = [*without, *getattr(program.statement(until), "targets", ())]
    end = program.period([until, *program.loops(until)][-1]).stop
    for read in program.holders(is_related, range(program.period(since).start, end)):
        if is_between(program, read, since, until) and not program.within(read, *without):
            is_shared = read.id in [n.id for n in names] or memory & memory_of(program, read)
            if is_shared:
                program.require_visible(read.id)
                require(_only_reads(program, read), "{} may change the rows.", read)


def memory_of(program: Program, node: ast.AST | None) -> set[int]:
    """The identities of the objects that a value may be, or be a view of."""
    if isinstance(node, ast.Name):
        held = (p for value in program.values(node) for p in (value, *convert.contents(value)))
        own = {id(part) for part in held if isinstance(part, Table | Container)}
        made = program.origin(node)
        return own if made is node else own | memory_of(program, made)
    is_copy = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.List)
    if not node or is_copy or (isinstance(node, ast.Call) and last_name(node) not in _VIEWS):
        return set()
    return memory_of(program, _operand(program, node))


def _is_own(program: Program, call: ast.Call) -> bool:
    found = program.values(call.func)
    return bool(found) and all(
        isinstance(f, Function) and f.site.path == program.path for f in found
    )


def _only_reads(program: Program, node: ast.AST) -> bool:
    """Another name for the value is no change: the trace follows it."""
    parent, call = program.parent[node], program.called(node) or program.taker(node)
    if not is_loaded(node):
        return isinstance(node, ast.Name) and isinstance(parent, ast.Delete)
    if call:
        if any(keyword.arg in ("inplace", "out", "copy", None) for keyword in call.keywords):
            return False
        if last_name(call) in _VIEWS:
            return _only_reads(program, call)
        if _is_own(program, call):
            return isinstance(node, ast.Name)
        given = program.values(receiver(call)) if method(call) else []
        held = [part for value in given for part in parts(value) if isinstance(part, Estimator)]
        if held and program.taker(node):
            return not any(key.startswith("copy") for part in held for key in part.settings)
        return last_name(call) in _READING or bool(program.function(call, *_READING_PACKAGES))
    if isinstance(parent, ast.Subscript | ast.Attribute | ast.Tuple | ast.List | ast.Starred):
        return getattr(parent, "slice", None) is node or _only_reads(program, parent)
    if isinstance(parent, ast.For | ast.comprehension):  # Each row of an array is a view.
        targets = names_in(parent.target)
        reads = (r for t in targets for r in program.reads[t.id] if program.within(r, parent))
        return all(_only_reads(program, r) for r in reads if not program.within(r, parent.iter))
    return True


def columns_of(program: Program, node: ast.expr) -> Hashable:
    """Equal for two expressions that give the same columns in the same order."""
    if isinstance(node, ast.Name):
        found = [access.data for access in program.seen(node) if access.data]
        known = frozenset((tuple(data.columns), data.dropped) for data in found)
        return known, _layout(program, node)
    return _layout(program, node)


def _layout(program: Program, node: ast.expr) -> Hashable:
    if isinstance(node, ast.Name):
        binding = program.source(node) or _first_binding(program, node)
        made = program.assigned(binding) or split_from(program, binding)
        is_earlier = made is not None and not program.within(node, made)
        return _layout(program, made) if made and is_earlier else binding or node
    if isinstance(node, ast.Call) and method(node) in APPLIES:
        step = step_of(program, node)
        inner = columns_of(program, rows_of(node))
        return (inner if step.refit.columns is Columns.SAME else step.fit), step.estimator
    if not (inner := _operand(program, node)):
        return node
    if isinstance(node, ast.Subscript):
        key = node.slice
        names = {convert.literal(value) for value in program.values(key)}
        listed = ast.unparse(key) if not names_in(key) else names.pop() if len(names) == 1 else None
        if listed and "'" in str(listed) and not isinstance(key, ast.Tuple):
            return str(listed)
        contents = {access.data and access.data.content for access in program.seen(key)}
        if isinstance(key, ast.Slice) or contents in ({Content.POSITIONS}, {Content.MASK}):
            table = _operand(program, inner) if last_name(inner) in ("iloc", "loc") else inner
            return columns_of(program, table or inner)
    elif isinstance(node, ast.Call) and last_name(node) not in _PURE - {"dropna", "select_dtypes"}:
        return node
    sources = tuple(
        program.source(n) or n.id for n in names_in(node) if not program.within(n, inner)
    )
    return (
        program.code(node).replace(program.code(inner), "", 1),
        sources,
        columns_of(program, inner),
    )


def _first_binding(program: Program, read: ast.Name) -> ast.Name | None:
    """Where the table in a parameter was first given a name."""
    held = program.values(read)
    first = next((a for a in program.accesses if a.binds and [a.value] == held), None)
    names = (b for b in program.bindings[first.name] if isinstance(b, ast.Name)) if first else ()
    return next((name for name in names if any(a is first for a in program.seen(name))), None)


def split_from(program: Program, side: ast.AST | None) -> ast.expr | None:
    """The argument of `train_test_split` that a variable is assigned a side of."""
    sides = program.parent[side] if side else None
    call = program.assigned(sides) if isinstance(sides, ast.Tuple | ast.List) else None
    if isinstance(call, ast.Call) and program.function(call, "sklearn") == "train_test_split":
        assert isinstance(sides, ast.Tuple | ast.List) and isinstance(side, ast.expr)
        is_even = len(sides.elts) == 2 * len(call.args)
        return call.args[sides.elts.index(side) // 2] if is_even else None
    return None
