"""Whether later code can live with columns and an index that now come from the training rows."""

import ast
from collections.abc import Iterable
from enum import Enum, auto

from leaklint.fix.reading.catalogue import Columns
from leaklint.fix.reading.lineage import Lineage, is_frame
from leaklint.fix.reading.program import Program
from leaklint.fix.reading.steps import Step, maker_of
from leaklint.fix.reading.syntax import argument, reads_in, receiver, require
from leaklint.fix.reading.tables import (
    dropped_columns,
    is_pandas,
    picked_columns,
    steps_give_arrays,
)
from leaklint.fix.reading.uses import is_about_columns, is_glance, is_measure, is_model_input

_WIDTHS = ("input_dim", "input_shape", "shape", "in_features")
_NEED_FRAMES = ("ColumnTransformer", "make_column_transformer", "FunctionTransformer")
_NEED_NAMES = ("cat_features", "categorical_feature", "monotone_constraints")


class Index(Enum):
    """What the frames that a chain builds get for an index, on each side."""

    NONE = auto()
    OF_RAW_ROWS = auto()
    OF_POSITIONS = auto()  # as before the repair: the place of each row among all rows


def check_width(program: Program, steps: Iterable[Step]) -> None:
    """A network may be built for the number of columns that the leaking step happened to give."""
    if any(step.traits.columns is Columns.LEARNED for step in steps):
        widths = (argument(call, None, *_WIDTHS) for call in program.calls)
        is_fixed = any(w and ".shape" not in program.code(program.value(w)) for w in widths)
        has_layers = any(program.library_name(call, "torch") == "Linear" for call in program.calls)
        require(not is_fixed and not has_layers, "no width that is written out")


def check_takes_arrays(program: Program, estimator: ast.expr) -> None:
    """In a pipeline it gets an array where it got a frame, so nothing may pick columns by name."""
    maker = maker_of(program, estimator)
    package = program.dotted(maker.func if isinstance(maker, ast.Call) else maker).partition(".")[0]
    is_foreign = package not in ("", "sklearn", "xgboost", "lightgbm", "catboost")
    is_by_name = any(word in program.text for word in _NEED_NAMES) or any(
        isinstance(node, ast.ClassDef) or program.library_name(node, "sklearn") in _NEED_FRAMES
        for node in program.nodes
    )
    require(not is_foreign and not is_by_name, "an estimator that takes arrays")


def check_columns(program: Program, chain: Lineage, readers: list[ast.Name]) -> None:
    """If the step learns which columns there are, no code may count on particular ones."""
    learned = [s.maker for s in chain.steps if s.traits.columns is Columns.LEARNED]
    if not learned:
        return
    check_width(program, chain.steps)
    for frame in _frames(program, chain):
        if names := argument(frame, None, "columns"):
            sources = {maker_of(program, read) for read in reads_in(program.value(names))}
            require(sources.intersection(learned), "column names that follow the step")
    for read in readers:
        is_picked = isinstance(program.parent[read], ast.Subscript)
        is_plain = not is_picked and program.attribute(read) in ("", "toarray", "todense", "values")
        is_blind = is_glance(program, read) or is_about_columns(program, read)
        require(is_plain or is_blind or is_measure(program, read), "no particular column")


def index_for(program: Program, chain: Lineage, readers: list[ast.Name]) -> Index:
    frames = _frames(program, chain)
    indexes = [argument(frame, None, "index") for frame in frames]
    is_resampled = any(step.traits.resamples for step in chain.steps)
    if any(indexes):
        is_own = all(_is_index_of(program, index, chain.root) for index in indexes)
        require(is_own and not is_resampled, "the index of the raw rows")
        return Index.OF_RAW_ROWS
    if not frames:
        return Index.NONE
    # Such a frame numbered all the rows, and the sides kept their numbers.
    blind = (is_model_input, is_glance, is_measure, is_about_columns)
    is_unused = all(any(test(program, read) for test in blind) for read in readers)
    if is_pandas(program, chain.root) and not is_resampled:
        require(is_unused or steps_give_arrays(program), "frames that are made from arrays")
        return Index.OF_RAW_ROWS if is_unused else Index.OF_POSITIONS
    require(is_unused, "an unused index")
    return Index.NONE


def _frames(program: Program, chain: Lineage) -> list[ast.Call]:
    nodes = (link.node for link in chain.links)
    return [node for node in nodes if isinstance(node, ast.Call) and is_frame(program, node)]


def _is_index_of(program: Program, index: ast.expr | None, root: ast.expr) -> bool:
    if not isinstance(index, ast.Attribute) or index.attr != "index":
        return False
    if program.is_same(root, index.value):
        return True
    if isinstance(root, ast.Name):
        root = program.value(root)
    picked = picked_columns(root)
    is_listed = picked and isinstance(program.value(picked[1]), ast.List)
    table = receiver(root) if dropped_columns(root) else picked[0] if picked and is_listed else None
    return program.is_same(table, index.value)
