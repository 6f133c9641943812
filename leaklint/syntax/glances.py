"""Statements that only look at things, such as `df.head()` and `plt.hist(df["age"])`.

They are a third of a notebook. The analysis needs little more than their variables, unless one of
those turns out to hold a model or the user's own code. So they are parsed only then.
Plain imports, and literals that are given a name, are taken in the same way.
"""

import ast
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

# Calls that change nothing, hold no rows out and score nothing, whatever table they are given.
LOOKING = frozenset(
    """print display len str round type list sorted format range head tail info describe keys
    isnull isna notnull notna any all duplicated unique nunique value_counts count size sum mean
    median mode std min max idxmax idxmin quantile skew corr groupby sort_values select_dtypes
    reset_index unstack tolist plot hist bar barh pie scatter boxplot imshow legend text annotate
    show savefig grid axis tight_layout subplots_adjust background_gradient set_title set_xlabel
    set_ylabel set_xlim set_ylim set_xticks set_xticklabels set_size_inches add_legend
    filterwarnings set_option crosstab pivot_table DataFrame Series Counter abs sqrt log log1p int
    float kurt var to_frame transpose dropna astype join listdir set map add_subplot suptitle
    tick_params set_yticks set_yticklabels axhline axvline get_width get_height get_x
    get_y""".split()  # noqa: SIM905
)
_PLOTTING = ("plt", "sns")


class Imported(NamedTuple):
    variable: str
    module: str
    member: str | None = None


@dataclass(eq=False)
class Sight:
    """What a glance looks at."""

    names: list[str] = field(default_factory=list)
    # Each variable with a key that may be a column of it: a literal, an attribute or a variable.
    keys: list[tuple[str, ast.Constant | ast.Attribute | ast.Name]] = field(default_factory=list)
    imports: list[Imported] = field(default_factory=list)
    literals: dict[str, object] = field(default_factory=dict)  # by the variable that gets each


class Glance(NamedTuple):
    row: int
    text: str
    sight: Sight


def as_glance(row: int, text: str) -> Glance | None:
    sight = _sight_of(text.lstrip())
    return Glance(row, text, sight) if sight else None


@lru_cache(maxsize=4096)  # A third of all glances are repeats, such as `plt.show()`.
def _sight_of(code: str) -> Sight | None:
    try:
        (statement,) = ast.parse(code).body
    except (SyntaxError, ValueError):
        return None
    match statement:
        case ast.Expr():
            return sight if _looks(statement.value, sight := Sight()) else None
        case ast.Import(names=[alias]) if alias.asname or "." not in alias.name:
            return Sight(imports=[Imported(alias.asname or alias.name, alias.name)])
        case ast.ImportFrom(module=str(module), names=names):
            return Sight(imports=[Imported(a.asname or a.name, module, a.name) for a in names])
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            with suppress(ValueError):
                return Sight(literals={name: _literal(value)})
    return None


def _literal(node: ast.expr | None) -> object:
    """Narrower than `ast.literal_eval`, and with tuples for lists."""
    match node:
        case ast.Constant():
            return node.value
        case ast.List() | ast.Tuple():
            return tuple(map(_literal, node.elts))
        case ast.Dict() if all(isinstance(key, ast.Constant) for key in node.keys):
            return dict(zip(map(_literal, node.keys), map(_literal, node.values), strict=True))
    raise ValueError("no plain literal")


def _looks(root: ast.expr, sight: Sight) -> bool:
    """Whether the expression only looks. On the way, note what it names."""
    pending: list[ast.expr | None] = [root]
    while pending:
        match node := pending.pop():
            case ast.Constant() | None:
                pass
            case ast.Name():
                sight.names.append(node.id)
            case ast.Call():
                if not _is_looking(node):
                    return False
                called = node.func.value if isinstance(node.func, ast.Attribute) else node.func
                pending += [called, *node.args, *(keyword.value for keyword in node.keywords)]
                if getattr(node.func, "attr", None) == "groupby":
                    _note_keys(sight, called, node.args)
            case ast.Attribute():
                pending.append(node.value)
                _note_keys(sight, node.value, [node])
            case ast.Subscript():
                pending += [node.value, node.slice]
                _note_keys(sight, node.value, [node.slice])
            case ast.List() | ast.Tuple():
                pending += node.elts
            case ast.Dict() if None not in node.keys:
                pending += [*node.keys, *node.values]
            case ast.BinOp():
                pending += [node.left, node.right]
            case ast.Compare():
                pending += [node.left, *node.comparators]
            case ast.UnaryOp():
                pending.append(node.operand)
            case ast.Slice():
                pending += [node.lower, node.upper, node.step]
            case ast.JoinedStr():
                pending += [
                    part.value for part in node.values if isinstance(part, ast.FormattedValue)
                ]
            case _:
                return False
    return True


def _is_looking(call: ast.Call) -> bool:
    if any(keyword.arg in ("inplace", None) for keyword in call.keywords):
        return False
    if isinstance(call.func, ast.Attribute):
        holder = call.func.value
        if isinstance(holder, ast.Attribute) and holder.attr == "style":
            holder = holder.value
        return call.func.attr in LOOKING or getattr(holder, "id", None) in _PLOTTING
    return getattr(call.func, "id", None) in LOOKING


def _note_keys(sight: Sight, holder: ast.expr, keys: list[ast.expr]) -> None:
    while isinstance(holder, ast.Attribute | ast.Subscript | ast.Call):
        holder = holder.func if isinstance(holder, ast.Call) else holder.value
    if isinstance(holder, ast.Name):
        for key in (item for each in keys for item in getattr(each, "elts", [each])):
            if isinstance(key, ast.Constant | ast.Attribute | ast.Name):
                sight.keys.append((holder.id, key))
