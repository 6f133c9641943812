"""Turns the paths that the user names into the files to lint."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.config.patterns import Patterns
from leaklint.core.files import absolute, is_file, is_folder, is_repository, read_bytes
from leaklint.engine.ignoring import ignoring_in
from leaklint.syntax.formats import SUFFIXES, is_markdown_notebook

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
_PYTHON_SHEBANG = re.compile(rb"#![^\r\n]*?(?<![^\s/!])(?:python|pypy)[\d.]*\s")


def discover(paths: Iterable[Path], config: Config) -> list[Path]:
    """Return absolute paths, sorted, each file once. A missing path raises FileNotFoundError."""
    found: set[Path] = set()
    for given in paths:
        given.lstat()
        path = absolute(given)
        if is_forced_out(path, config):
            continue
        if is_folder(path):
            found.update(_walk(path, config))
        else:
            found.add(path)
    # Of several names for one file, the one that is no link comes last, and so is kept.
    links = set(filter(os.path.islink, found))
    real_folder = cache(os.path.realpath)
    names = {os.path.realpath(path): path for path in sorted(links)}
    for path in sorted(found - links):
        folder, name = os.path.split(path)
        names[os.path.join(real_folder(folder), name)] = path  # noqa: PTH118
    return sorted(names.values())


def is_forced_out(path: Path, config: Config) -> bool:
    """Whether to pass over a path although the user, or pre-commit, named it."""
    settings = config.settings_for(path)
    if not settings.force_exclude:
        return False
    # The name of a folder above the project says nothing.
    tops = (*filter(is_repository, path.parents), Path.cwd(), path.parent.parent)
    top = next(folder for folder in tops if path.is_relative_to(folder))
    steps = path, *path.parents[: len(path.parts) - len(top.parts) - 1]
    return path != top and any(
        (is_folder(step) and _is_skipped(step))
        or any(
            p.verdict(step, is_folder=is_folder(step)) for p in config.settings_for(step).exclude
        )
        for step in steps
    )


def _walk(top: Path, config: Config) -> Iterator[Path]:
    spared = cache(partial(_spared, top))
    pending = [(top, ignoring_in(top, SKIPPED_FOLDERS))]
    while pending:
        folder, ignoring = pending.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError:
            yield folder  # Reading it fails in turn, and is reported.
            continue
        excludes = list(map(spared, config.settings_for(folder / "*").exclude))
        for entry in entries:
            is_subfolder = entry.is_dir(follow_symlinks=False)
            if not is_subfolder and "." in entry.name and not entry.name.lower().endswith(SUFFIXES):
                continue
            path = folder / entry.name
            if ignoring.ignores(path, is_subfolder) or any(
                patterns.verdict(path, is_folder=is_subfolder) for patterns in excludes
            ):
                continue
            if not is_subfolder:
                if is_source(path):
                    yield path
            elif not _is_skipped(path):
                is_nested = is_repository(path)
                inner = ignoring_in(path, SKIPPED_FOLDERS) if is_nested else ignoring.within(path)
                pending.append((path, inner))


def _spared(top: Path, excludes: Patterns) -> Patterns:
    is_excluded = excludes.root in top.parents and excludes.verdict(top / "*")
    return excludes.sparing(top) if is_excluded else excludes


def is_source(path: Path) -> bool:
    """Of Markdown that is prose, and of a file with no suffix, only the start is read."""
    suffix = path.suffix.lower()
    if suffix not in ("", ".md"):
        return suffix in SUFFIXES and not is_folder(path)
    with suppress(OSError):
        if is_file(path):
            with path.open("rb", buffering=0) as file:
                start = file.read(256)
            if not suffix:
                return bool(_PYTHON_SHEBANG.match(start))
            return b"---" in start.replace(b"\0", b"") and is_markdown_notebook(read_bytes(path))
    return False


def _is_skipped(folder: Path) -> bool:
    is_environment = is_file(folder / "pyvenv.cfg") or is_folder(folder / "conda-meta")
    return is_environment or folder.name in SKIPPED_FOLDERS
