"""Before Python 3.11.5, `(?:ab)*+` keeps what a failed pass has read. `(?>ab)*+` does not."""

import importlib
import pkgutil
import re
from re import _parser

import leaklint


def possessive_bodies(node):
    if isinstance(node, _parser.SubPattern | tuple | list):
        if isinstance(node, tuple) and node[0] is _parser.POSSESSIVE_REPEAT:
            yield node[1][2]
        for child in node:
            yield from possessive_bodies(child)


def test_a_possessive_repeat_holds_one_character_or_an_atomic_group():
    names = [found.name for found in pkgutil.walk_packages(leaklint.__path__, "leaklint.")]
    modules = (importlib.import_module(name) for name in names if not name.endswith("__main__"))
    patterns = {v for m in modules for v in vars(m).values() if isinstance(v, re.Pattern)}
    bodies = [
        (pattern.pattern, body)
        for pattern in patterns
        for body in possessive_bodies(_parser.parse(pattern.pattern, pattern.flags))
    ]
    assert bodies
    for pattern, body in bodies:
        is_atomic = len(body) == 1 and body[0][0] is _parser.ATOMIC_GROUP
        assert is_atomic or body.getwidth() == (1, 1), pattern
