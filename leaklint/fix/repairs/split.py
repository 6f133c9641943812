"""Split first, then fit on the training side and transform the other."""

import ast

from leaklint.domain.data import Shape
from leaklint.fix import chains
from leaklint.fix.chains import Chain, Link, outputs, subject
from leaklint.fix.draft import Draft
from leaklint.fix.program import Program
from leaklint.fix.readers import Readers
from leaklint.fix.source import argument, is_plain, names_in, require
from leaklint.fix.tables import is_same, shape_of
from leaklint.libraries.refit import Columns
from leaklint.libraries.stub import words

_KEYWORDS = words("test_size train_size random_state shuffle stratify")
_JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Yield)


def sides_of(program: Program, splits: list[ast.Call], given: ast.expr) -> list[str]:
    """The names of one table's training side and held-out side. Only the second is split again."""
    call, *later = splits
    statement = program.statement(call)
    is_known = program.function(call, "sklearn") == "train_test_split"
    require(is_known and is_plain(call, 99, _KEYWORDS), "The split is no plain `train_test_split`.")
    names = outputs(statement) if getattr(statement, "value", None) is call else []
    is_named = len({name.id for name in names}) == len(names) == 2 * len(call.args)
    require(is_named, "The sides of the split have no names of their own.")
    train, held = names[2 * call.args.index(given) :][:2]
    is_of_held = (held in map(program.source, second.args) for second in later)
    require(all(is_of_held), "The step's result goes into more than one split.")
    return [train.id, held.id]


def require_later(
    readers: Readers, first: ast.stmt, split: ast.stmt, reads: list[ast.Name]
) -> None:
    """These reads, and those of the steps, get the one fit that now follows the split."""
    program, reads = readers.program, reads + readers.of_steps()
    for read in reads:
        require(program.follows(read, split), "{} would come before the step is fitted.", read)
    block = program.block(split)
    passed = block[block.index(first) : block.index(split)] if first in block else []
    jumps = any(isinstance(node, _JUMPS) for statement in passed for node in ast.walk(statement))
    is_inside = all(program.precedes(split, read) for read in reads) and not readers.is_exported
    require(is_inside or (first in block and not jumps), "The step may run without the split.")


def split_first(draft: Draft, chain: Chain, splits: list[ast.Call]) -> None:
    program, call = draft.program, splits[0]
    split, sides = program.statement(call), sides_of(program, splits, chain.result)
    chains.require_movable(chain, split)
    labels = _labels(chain, call)
    raw_labels = chain.raw_labels(labels)
    resampled = _resampled(program, call, labels) if labels and chain.resamples else []
    rewritten = [*chain.statements, chain.result, *resampled]
    readers = Readers(program, chain.steps, chain.facts, rewritten)
    readers.check()
    kept, reads = _still_read(chain, split, resampled)
    require_later(readers, [*chain.statements, split][0], split, reads)

    for statement in chain.statements:
        draft.lift(statement)
    is_taken = bool(kept) and any(
        n.id == s.id for n in names_in(chain.root) for s in outputs(split)
    )
    rows = chains.raw(draft, chain.root, call, saved=is_taken)
    draft.replace(chain.result, rows + _new_index(chain))
    for node in resampled if raw_labels else ():
        draft.replace(node, chains.raw(draft, raw_labels or node, call, "y"))
    lines = _replay(draft, chain, sides, sides_of(program, [call], labels)[0] if labels else "")
    for statement, links in chain.groups[:kept]:
        given = rows if links[0] is chain.links[0] else program.code(links[0].input)
        lines.append(f"{outputs(statement)[0].id} = {_applied(draft, links, given, lines)}")
    draft.after(split, lines)


def _labels(chain: Chain, call: ast.Call) -> ast.expr | None:
    """The argument of the split that has the labels of the last step to take any."""
    program = chain.program
    if not (last := next((step for step in reversed(chain.steps) if step.labels), None)):
        return None
    if made := outputs(program.statement(last.call))[1:] if last.resamples else []:
        found = (given for given in call.args if program.source(given) in made)
    else:
        found = (given for given in call.args if is_same(program, last.labels, given))
    return require(next(found, None), "The step's labels do not go into the split.")


def _resampled(program: Program, call: ast.Call, labels: ast.expr) -> list[ast.expr]:
    """Where the split reads the resampled labels."""
    sizes = (argument(call, None, name) for name in ("test_size", "train_size"))
    shares = [getattr(program.origin(size), "value", None) for size in sizes if size]
    is_relative = all(isinstance(share, float) for share in shares) and len(call.args) == 2
    require(is_relative, "The split counts the resampled rows.")
    strata = argument(call, None, "stratify")
    return [labels, strata] if strata and is_same(program, strata, labels) else [labels]


def _still_read(chain: Chain, split: ast.stmt, own: list[ast.expr]) -> tuple[int, list[ast.Name]]:
    """How many of the assignments are still made for all rows, and the reads that they are for."""
    program, assignments = chain.program, chain.assignments
    kept, found = 0, list[ast.Name]()
    own = [*own, *chain.passed_on, *filter(None, map(chain.named_after, chain.links))]
    for count, statement in enumerate(assignments, 1):
        for name in outputs(statement):
            reads = [read for read in program.readers(name) if read not in own]
            if reads or (
                program.is_exported(name.id) and not program.is_rebound(name.id, name, split)
            ):
                require(not chain.resamples, "Other code reads the resampled {}.", name)
                kept, found = count, found + reads
    for name in (name for statement in assignments[:kept] for name in outputs(statement)):
        is_taken = program.is_rebound(name.id, name, split, assignments)
        is_taken |= name.id in [side.id for side in outputs(split)]
        is_level = split in program.block(assignments[0])
        require(is_level and not is_taken, "{} cannot be made again after the split.", name)
    return kept, found


def _new_index(chain: Chain) -> str:
    """A frame that is made from an array numbers its rows anew, so the raw one must too."""
    program, root = chain.program, chain.root
    if not (frames := [link for link in chain.links if link.is_frame]):
        return ""
    is_pandas = shape_of(program, root) is Shape.FRAME or chain.named_after(frames[0])
    indexes = {ast.unparse(argument(link.node, None, "index") or ast.Pass()) for link in frames}
    is_kept = indexes == {f"{ast.unparse(root)}.index"} and len(frames) == 1
    is_plain_frame = is_pandas and not chain.resamples and "set_output" not in program.text
    is_atom = isinstance(root, ast.Name | ast.Attribute | ast.Subscript | ast.Call)
    require(
        is_plain_frame and is_atom and (is_kept or indexes == {"pass"}), "The index would change."
    )
    for link in frames if any(s.refit.columns is Columns.LEARNED for s in chain.steps) else ():
        given = argument(link.node, None, "columns")
        is_asked = not given or "get_" in program.code(given)
        require(is_asked, "{} names columns that the step chooses.", link.node)
    return "" if is_kept else ".reset_index(drop=True)"


def _replay(draft: Draft, chain: Chain, sides: list[str], labels: str) -> list[str]:
    groups: list[tuple[list[ast.stmt], list[Link]]] = []
    for statement, links in chain.groups:
        own = [statement] if statement in draft.lifted else []
        if groups and not any(link.step for link in links):  # A frame needs the side's index.
            groups[-1] = groups[-1][0] + own, groups[-1][1] + links
        else:
            groups.append((own, links))
    lines: list[str] = []
    has_index = True
    for statements, links in groups:
        require(has_index or not any(link.is_frame for link in links), "The index would change.")
        has_index = links[-1].is_frame
        for step in (link.step for link in links if link.step and not link.step.is_fused):
            require(step is links[0].step, "{} cannot be moved.", step.fit)
            lines += chains.refitted(draft, step, sides[0], labels)
        lines += [comment for statement in statements for comment in draft.heading(statement)]
        train, held = (
            _applied(draft, links, side, lines, chain, labels if side is sides[0] else None)
            for side in sides
        )
        target = (
            f"{sides[0]}, {labels}" if links[-1].step and links[-1].step.resamples else sides[0]
        )
        lines.append(f"{target} = {train}{''.join(map(draft.remark, statements))}")
        lines += [f"{sides[1]} = {held}"] if held != sides[1] else []
    return lines


def _applied(
    draft: Draft,
    links: list[Link],
    rows: str,
    lines: list[str],
    chain: Chain | None = None,
    labels: str | None = None,
) -> str:
    """The links as one expression. A side comes with `chain`, the training side with `labels`."""
    program, code = draft.program, rows
    for link in links:
        step = link.step
        if link.is_frame and chain:
            given = argument(link.node, None, "columns")
            columns = (
                f"{rows}.columns" if chain.named_after(link) else given and program.code(given)
            )
            named = f", columns={columns}" if columns else ""
            code = f"{program.code(link.node.func)}({code}{named}, index={rows}.index)"
        elif not step:
            code = draft.spliced(link.node, [draft.of(link.input, code)])
        elif step.resamples:
            code = (
                f"{program.code(step.subject)}.fit_resample({code}, {labels})" if labels else code
            )
        elif labels is not None and step.is_fused:
            fitted_on = f"{code}, {labels}" if step.labels else code
            code = f"{subject(draft, step, lines)}.fit_transform({fitted_on})"
        else:
            code = f"{subject(draft, step, lines)}.transform({code})"
    return code
