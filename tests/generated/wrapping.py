"""Hides runs of statements in helpers, classes and blocks, without changing what they compute."""

import ast
from textwrap import indent


def wrap(draft, statements, bound=frozenset()):
    """`bound` are the variables that exist before the first statement."""
    wrapped, start = [], 0
    while start < len(statements):
        end = start + draft.rng.randint(1, 4)
        run, later = statements[start:end], statements[end:]
        inputs = sorted(names(run, ast.Load) & bound)
        outputs = sorted(names(run, ast.Store) & names(later, ast.Load))
        if draft.chance(40):
            wrapped += draft.pick(*_WRAPPERS)(draft, "\n".join(run), inputs, outputs)
        else:
            wrapped += run
        bound, start = bound | set(outputs), end
    return wrapped


def names(statements, context):
    """The variables that are read or written, but for those of comprehensions."""
    nodes = [node for text in statements for node in ast.walk(ast.parse(text))]
    targets = [node.target for node in nodes if isinstance(node, ast.comprehension)]
    own = {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, context)} - own


def block(header, *lines):
    return f"{header}\n{indent(chr(10).join(filter(None, lines)), '    ')}"


def _listed(items):
    return ", ".join(items)


def _returned(outputs):
    return f"return {_listed(outputs)}" if outputs else ""


def _assigned(outputs, call):
    return f"{_listed(outputs)} = {call}" if outputs else call


def _function(draft, body, inputs, outputs):
    name = draft.name("prepare", "process", "build")
    draft.helpers.append(block(f"def {name}({_listed(inputs)}):", body, _returned(outputs)))
    arguments = [f"{each}={each}" for each in inputs[::-1]] if draft.chance(30) else inputs
    return [_assigned(outputs, f"{name}({_listed(arguments)})")]


def _class(draft, body, inputs, outputs):
    name, stage = draft.name("Stage", "Job"), draft.name("stage", "job")
    keep = [f"self.{each} = {each}" for each in inputs] or ["pass"]
    recall = [f"{each} = self.{each}" for each in inputs]
    store = [f"self.{each} = {each}" for each in outputs]
    init = block(f"def __init__({_listed(['self', *inputs])}):", *keep)
    draft.helpers.append(
        block(f"class {name}:", init, block("def run(self):", *recall, body, *store))
    )
    fetch = [f"{each} = {stage}.{each}" for each in outputs]
    return [f"{stage} = {name}({_listed(inputs)})", f"{stage}.run()", *fetch]


def _branch(draft, body, inputs, outputs):
    flag = draft.name("ENABLED")
    return [f"{flag} = True", block(f"if {flag}:", body)]


_WRAPPERS = [_function, _class, _branch]
