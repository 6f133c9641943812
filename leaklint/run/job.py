"""One piece of work, and how it is done."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.config import Config
from leaklint.files import read_bytes
from leaklint.result import FileResult
from leaklint.run.relevance import is_plain_python

if TYPE_CHECKING:
    from leaklint.linter import Load


@dataclass(frozen=True)
class Job:
    """A script with `nothing_at_stake` is analysed only to say what is wrong with its syntax."""

    path: Path
    earlier: tuple[Path, ...] = ()
    nothing_at_stake: bool = False
    audit: bool = False

    def run(self, config: Config, load: "Load" = read_bytes) -> FileResult:
        if self.nothing_at_stake and _is_plain(self.path, load):
            return FileResult()
        from leaklint.linter import lint  # With libcst, most of the time that a short run takes.

        return lint(self.path, config, load, self.earlier, audit=self.audit)


def _is_plain(path: Path, load: "Load") -> bool:
    try:
        content = load(path)
    except OSError:
        return False
    return isinstance(content, bytes) and is_plain_python(content)
