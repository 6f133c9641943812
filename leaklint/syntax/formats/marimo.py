"""marimo notebooks. A cell is the body of a function, and runs after those whose names it reads."""

import ast
import heapq
import re
import symtable
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from leaklint.core.diagnostic import Position
from leaklint.core.lines import PROSE, split_lines
from leaklint.syntax.faults import Fault, left_by_git
from leaklint.syntax.formats.block import Block, Contents
from leaklint.syntax.logical import LogicalLine, has_code, logical_lines

DISABLED = re.compile(r"""\bdisabled\s*=\s*["']?[Tt]rue""")

_APP = re.compile(r"^app\s*=\s*\w+\.App\(", re.MULTILINE)
_PART = re.compile(
    r"@app\.(?:cell|function|class_definition)\b|(?:async )?with app\.setup\b"
    r"|app\._unparsable_cell\(|if __name__\b"
)
_PART_OR_PROSE = re.compile(rf"^(?:{_PART.pattern})|(?x:{PROSE.pattern})", re.M | re.DOTALL)
_HEAD = re.compile(r"(?:async )?(?:def|with) ")
_NO_FIX = "A repair would assign a name in two cells, which marimo does not allow."


def is_notebook(text: str) -> bool:
    return "import marimo" in text and bool(_APP.search(text))


def read(text: str) -> Contents:
    lines = split_lines(text)
    blocks, faults, disabled = [], [], list[Block]()
    for start, end in pairwise([0, *_starts("\n".join(lines)), len(lines)]):
        part = lines[start:end]
        first = "".join(part[:1])
        if first.startswith("@app.cell") or "app.setup" in first:
            head, *rest = _cell(part, start + 1)
            blocks += rest
            disabled += rest[:1] if DISABLED.search(head.source) else ()
        elif first.startswith("@app."):  # The decorator gives back what it is given.
            count = len(next(logical_lines("\n".join(part))).rows)
            blocks.append(Block("\n".join(part[count:]), first_row=start + count + 1))
        else:
            blocks.append(Block("\n".join(part), first_row=start + 1))
        if first.startswith("app._unparsable_cell"):
            message = "marimo saved this cell as text, because it has a syntax error"
            advice = "Correct it in marimo. Until then, leaks in this cell cannot be found."
            faults.append(Fault(message, advice, Position(start + 1, 1), first.index("(")))
    return in_flow_order(blocks, faults, disabled)


def in_flow_order(
    blocks: Sequence[Block], faults: Sequence[Fault], disabled: Sequence[Block] = ()
) -> Contents:
    """Of the cells that are ready, the first runs. None runs that needs a `disabled` one."""
    needs = _needs(blocks)
    users = defaultdict(list)
    for index, needed in enumerate(needs):
        for other in needed:
            users[other].append(index)
    ready = [index for index, needed in enumerate(needs) if not needed]
    order, idle = [], {index for index, block in enumerate(blocks) if block in disabled}
    while ready:
        order.append(index := heapq.heappop(ready))
        idle.update(users[index] if index in idle else ())
        for user in users[index]:
            del needs[user][index]
            if not needs[user]:
                heapq.heappush(ready, user)
    if waiting := [index for index, needed in enumerate(needs) if needed]:
        faults = [*faults, _cycle(blocks, needs, waiting[0])]
    run = [blocks[index] for index in (*order, *waiting) if index not in idle]
    return Contents(run, faults, no_fix=_NO_FIX)


def _starts(text: str) -> Iterator[int]:
    """The index of the first line of each part. A bracket that is left open hides none."""
    index = offset = 0
    for found in _PART_OR_PROSE.finditer(text):
        if _PART.match(found[0]):
            index, offset = index + text.count("\n", offset, found.start()), found.start()
            yield index


def _cell(part: Sequence[str], first_row: int) -> list[Block]:
    """Its head, its body without the closing `return`, and whatever follows at the margin."""
    text = "\n".join(part)
    logical = list(logical_lines(text))
    head = next((line for line in logical if _HEAD.match(line.text)), None)
    below = [line for line in logical if head and line.rows.start >= head.rows.stop]
    code = [line for line in below if line.has_code]
    if not (head and code and (indent := _indent(code[0]))) or left_by_git(text):
        return [Block(""), Block(text, first_row=first_row)]  # The parser will say what is wrong.
    start = head.rows.stop - 1
    end = next((line.rows.start - 1 for line in code if not _indent(line)), len(part))
    body = [line.removeprefix(indent) for line in part[start:end]]
    last = [line for line in code if line.rows.start <= end][-1]
    if re.match(rf"{indent}return\b", last.text):
        body[last.rows.start - 1 - start : last.rows.stop - 1 - start] = [""] * len(last.rows)
    return [
        Block("\n".join(part[:start])),
        Block.cut(part[start:end], body, first_row + start),
        *([Block("\n".join(part[end:]), first_row=first_row + end)] if part[end:] else []),
    ]


def _indent(line: LogicalLine) -> str:
    return line.text.removesuffix(line.text.lstrip())


def _needs(blocks: Sequence[Block]) -> list[dict[int, str]]:
    """For each cell, the cells that it reads, each with one of the names."""
    names = [_names(block.source) for block in blocks]
    makers = defaultdict(list)
    for index, (made, _) in enumerate(names):
        for name in made:
            makers[name].append(index)
    return [
        {
            maker: name
            for name in sorted(read)
            if not name.startswith("_")  # Such a name is private to its cell.
            for maker in [m for m in makers[name] if m < index] or makers[name][:1]
        }
        for index, (_, read) in enumerate(names)
    ]


def _names(source: str) -> tuple[set[str], set[str]]:
    """Those that it makes and reads. marimo too goes by the body, and not by the signature."""
    code = f"async def cell():\n{textwrap.indent(source, ' ')}\n pass"
    try:
        with warnings.catch_warnings(action="ignore"):
            cell = symtable.symtable(code, "", "exec").get_children()[-1]
            in_comprehensions = _comprehension_variables(ast.parse(code)) if "for" in code else ()
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set(), set()
    made = {s.get_name() for s in cell.get_symbols() if s.is_local()}
    made.difference_update(in_comprehensions)
    read, scopes = set[str](), [cell]
    for scope in scopes:
        read.update(symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
        scopes += scope.get_children()
    return made, read - made


def _comprehension_variables(tree: ast.AST) -> set[str]:
    """The names that nothing else assigns. Since Python 3.12, `symtable` calls them local."""
    targets = (node.target for node in ast.walk(tree) if isinstance(node, ast.comprehension))
    own = {name for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)}
    others = (node for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in own)
    return {name.id for name in own} - {n.id for n in others if isinstance(n.ctx, ast.Store)}


def _cycle(blocks: Sequence[Block], needs: Sequence[dict[int, str]], index: int) -> Fault:
    way: dict[int, str] = {}
    while index not in way:
        maker, way[index] = next(iter(needs[index].items()))
        index = maker
    names = list(way.values())[list(way).index(index) :]
    rows = enumerate(split_lines(blocks[index].source), 1)
    row = next(row for row, line in rows if has_code(line))
    return Fault(
        f"The cells wait for each other, through {' and '.join(f'`{name}`' for name in names)}",
        "marimo runs no such cell. Break the cycle. Until then, leaks in them may be missed.",
        blocks[index].place(Position(row, 1)),
    )
