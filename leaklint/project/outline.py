"""What the text of a file shows without its tree, and whether or not all of it parses."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from leaklint.project import signs

_IMPORT = re.compile(r"import\b(?:[ \t]*\((?>[^)#]|#.*)*+\)|(?>[^\n;#\\]|\\\n)*+)")
_BEFORE_IMPORT = re.compile(r"(?:^|[:;])[ \t]*((?:from\b(?:[\w. \t]|\\\n)*)?)\Z", re.MULTILINE)
_LONGEST_FROM = 300
_RUN = re.compile(r"""(?:%run|["']run["'],\s*["'])[ \t]*(?:-\w[ \t]+)*["']?([^\n"']+)""")
# A bare suffix ends a path only where it is added to something.
_STRING_END = re.compile(
    r"""(?:[/\\}]|%[sd]|["'](?!\.)|(?:[+=] ?|suffix\()["'])([\w.][\w .()=,+-]{0,99}+)(?=["'])"""
)
_MAIN = re.compile(r"""__name__\s*==\s*["']__main__|__main__["']\s*==""")
_ACTS = re.compile(
    r"^(?:for |with |while |(?!def |class |async |from )\w(?!.*(?:getLogger|TypeVar)).*\()", re.M
)
_TEST = re.compile(
    r"^(?:(?:async )?def test|class Test|class \w+\(.*TestCase|@.*fixture| *@.*parametrize)", re.M
)
_RUNS_TESTS = re.compile(r"test\w*\.main\(|run_tests\(|^(?:import|from) pytest", re.MULTILINE)
IMPORTS_BY_NAME = re.compile(r"import_module\(|__import__\(|spec_from_file_location\(")
_LOCATES = re.compile(r"\b(?:instantiate|locate|get_class|get_method)\(")
TEST_FOLDERS = {"test", "tests"}


class Import(NamedTuple):
    level: int  # the number of leading dots
    module: str
    members: tuple[str, ...] = ()


class Outline:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text

    @cached_property
    def imports(self) -> tuple[Import, ...]:
        """Wherever they stand. One that a string only quotes is among them."""
        return tuple({each: None for line in self._import_lines() for each in _imports(line)})

    @cached_property
    def runs(self) -> tuple[str, ...]:
        """The names that it may give to `%run`."""
        is_possible = any(word in self.text for word in ("%run", "run'", 'run"'))
        found = _RUN.findall(self.text) if is_possible else ()
        return tuple(name for line in found for name in (line.strip(), *line.split()[:1]))

    @cached_property
    def path_endings(self) -> frozenset[str]:
        """The end of each string, after its last slash or field."""
        return frozenset(_STRING_END.findall(self.text))

    @cached_property
    def is_program(self) -> bool:
        """Whether it is meant to be run, also if another file imports it."""
        is_script = self.path.stem == "__main__" or self._has_main
        return self.path.suffix.lower() != ".py" or is_script or self.declares_stages

    @cached_property
    def imports_by_name(self) -> bool:
        is_possible = any(
            word in self.text for word in ("importlib", "__import__", "hydra", "pydoc")
        )
        return is_possible and bool(IMPORTS_BY_NAME.search(self.text) or _LOCATES.search(self.text))

    @cached_property
    def packages(self) -> frozenset[str]:
        return frozenset(each.module.partition(".")[0] for each in self.imports if not each.level)

    @cached_property
    def declares_stages(self) -> bool:
        return not signs.WORKFLOWS.isdisjoint(self.packages) and signs.shows_stages(self.text)

    @cached_property
    def is_told_paths(self) -> bool:
        """Whether the names of its data may stand in a settings file or a pipeline."""
        return self.declares_stages or signs.shows_settings(self.text)

    @cached_property
    def acts(self) -> bool:
        """Whether it seems to do more than define things."""
        return bool(_ACTS.search(self.text))

    @cached_property
    def has_signs(self) -> bool:
        """Whether a finding could start in it."""
        is_known = not signs.PACKAGES.isdisjoint(self.packages) or self.declares_stages
        return is_known or signs.shows_learning(self.text)

    @cached_property
    def is_unit_test(self) -> bool:
        """A script that is called `test_model.py` may be an experiment all the same."""
        stem = self.path.stem
        if self.path.suffix != ".py":
            return False
        is_named = stem.startswith("test") or stem.endswith(("_test", "_tests"))
        if stem == "conftest" or not (is_named or TEST_FOLDERS.intersection(self.path.parts)):
            return stem == "conftest"
        if not _TEST.search(self.text):
            return False
        if _RUNS_TESTS.search(self.text) or "TestCase" in self.text:
            return True
        tests = re.findall(r"^def (test\w*)", self.text, re.MULTILINE)
        is_called = any(len(re.findall(rf"(?<!\.)\b{name}\(", self.text)) > 1 for name in tests)
        # Only by its name does pytest collect a file.
        is_collected = stem.startswith("test_") or stem.endswith("_test")
        return is_collected and not self._has_main and not is_called

    @property
    def _has_main(self) -> bool:
        return "__main__" in self.text and bool(_MAIN.search(self.text))

    def _import_lines(self) -> Iterator[str]:
        for found in _IMPORT.finditer(self.text):
            start = self.text.rfind("\n", 0, found.start())
            if self.text[start - 1 : start] == "\\":
                start = self.text.rfind("\n", 0, start)
            start = max(start + 1, found.start() - _LONGEST_FROM)
            if before := _BEFORE_IMPORT.search(self.text[start : found.start()]):
                yield before[1] + found[0]


@lru_cache(maxsize=4096)
def _imports(line: str) -> tuple[Import, ...]:
    try:
        statements = ast.parse(line).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ()
    match statements:
        case [ast.Import(names=names)]:
            return tuple(Import(0, alias.name) for alias in names)
        case [ast.ImportFrom(level=level, module=module, names=names)]:
            return (Import(level, module or "", tuple(alias.name for alias in names)),)
    return ()
