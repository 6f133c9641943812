"""Turns the paths that the user names into the files to lint."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.config.patterns import Patterns
from leaklint.core.errors import ConfigError
from leaklint.core.files import absolute, is_file, is_folder, is_repository, read_bytes

SUFFIXES = (".py", ".ipynb")
SKIPPED_FOLDERS = frozenset(
    {
        ".eggs",
        ".git",
        ".hg",
        ".ipynb_checkpoints",
        ".leaklint_cache",
        ".nox",
        ".pixi",
        ".svn",
        ".tox",
        ".venv",
        ".virtual_documents",
        "__pycache__",
        "__pypackages__",
        "dist-packages",
        "node_modules",
        "site-packages",
        "venv",
    }
)


def discover(paths: Iterable[Path], config: Config) -> list[Path]:
    """Return absolute paths, sorted, each file once. A missing path raises FileNotFoundError."""
    found: set[Path] = set()
    for given in paths:
        given.lstat()
        path = absolute(given)
        if is_forced_out(path, config):
            continue
        if is_folder(path):
            found.update(_Walk(path, config).files())
        else:
            found.add(path)
    # Of several names for one file, the one that is no link comes last, and so is kept.
    ordered = sorted(found, key=lambda path: (not os.path.islink(path), path))  # noqa: PTH114
    return sorted({os.path.realpath(path): path for path in ordered}.values())


def is_forced_out(path: Path, config: Config) -> bool:
    """Whether to pass over a path although the user, or pre-commit, named it."""
    settings = config.settings_for(path)
    return settings.force_exclude and (
        ".ipynb_checkpoints" in path.parts
        or any(p.verdict(path, is_folder=is_folder(path)) for p in settings.exclude)
    )


class _Walk:
    def __init__(self, top: Path, config: Config) -> None:
        self._top = top
        self._config = config

    def files(self) -> Iterator[Path]:
        ignores: list[Patterns] = []
        for folder in reversed(self._top.parents):
            ignores = _with_gitignore(folder, ignores)
        pending = [(self._top, [patterns.sparing(self._top) for patterns in ignores])]
        while pending:
            folder, ignores = pending.pop()
            ignores = _with_gitignore(folder, ignores)
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError:
                yield folder  # Reading it fails in turn, and is reported.
                continue
            excludes = self._excludes(folder)
            for entry in entries:
                path = folder / entry.name
                if entry.is_dir(follow_symlinks=False):
                    if not _is_skipped(path) and not _is_hidden(path, True, excludes, ignores):
                        pending.append((path, ignores))
                elif _is_source(path) and not _is_hidden(path, False, excludes, ignores):
                    yield path

    def _excludes(self, folder: Path) -> list[Patterns]:
        settings = self._config.settings_for(folder / "*")
        return [patterns.sparing(self._top) for patterns in settings.exclude]


def _is_source(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not is_folder(path)


def _is_skipped(folder: Path) -> bool:
    is_environment = is_file(folder / "pyvenv.cfg") or is_folder(folder / "conda-meta")
    return is_environment or folder.name in SKIPPED_FOLDERS


def _is_hidden(path: Path, folder: bool, excludes: list[Patterns], ignores: list[Patterns]) -> bool:
    if any(patterns.verdict(path, is_folder=folder) for patterns in excludes):
        return True
    # As in Git, the nearest .gitignore that has an opinion decides.
    verdicts = (patterns.verdict(path, is_folder=folder) for patterns in reversed(ignores))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _with_gitignore(folder: Path, outer: list[Patterns]) -> list[Patterns]:
    if is_repository(folder):
        outer = []
    try:
        text = read_bytes(folder / ".gitignore").decode("utf-8-sig", errors="surrogateescape")
    except OSError:
        return outer
    lines = text.splitlines()
    try:
        return [*outer, Patterns.of(folder, lines)]
    except ConfigError:  # Git passes over a malformed pattern too.
        return [*outer, Patterns.of(folder, (line for line in lines if _is_pattern(line)))]


def _is_pattern(line: str) -> bool:
    try:
        Patterns.of(Path(), [line])
    except ConfigError:
        return False
    return True
