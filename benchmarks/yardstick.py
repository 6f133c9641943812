"""A bare `libcst.parse_module` over a folder: the least that a linter on libcst could cost."""

import json
import sys
from contextlib import suppress
from pathlib import Path

import libcst


def code_of(path):
    if path.suffix == ".py":
        return [path.read_bytes()]
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


for path in map(Path, Path(sys.argv[1]).read_text(encoding="utf-8").split("\0")):
    with suppress(Exception):  # What cannot be read costs the time that it took to find out.
        for code in code_of(path):
            with suppress(libcst.ParserSyntaxError):
                libcst.parse_module(code)
