"""What a `pyproject.toml` says of where code lies: in its own folders, and in other projects."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

_FOLDERS = """tool.setuptools.packages.find.where tool.setuptools.package-dir.
    tool.poetry.packages.*.from tool.pdm.build.package-dir tool.uv.build-backend.module-root
    tool.hatch.build.sources tool.hatch.build.targets.wheel.sources tool.maturin.python-source
    tool.kedro.source_dir tool.pytest.ini_options.pythonpath tool.ruff.src"""
_PACKAGES = "tool.hatch.build.packages tool.hatch.build.targets.wheel.packages"
_PROJECTS = """tool.uv.workspace.members tool.uv.sources.*.path tool.poetry.dependencies.*.path
    tool.poetry.group.*.dependencies.*.path tool.poetry.dev-dependencies.*.path
    tool.hatch.envs.*.workspace.members tool.hatch.envs.*.workspace.members.*.path
    tool.pixi.pypi-dependencies.*.path"""
_REQUIREMENTS = """project.dependencies project.optional-dependencies.* dependency-groups.*
    tool.hatch.envs.*.dependencies tool.pdm.dev-dependencies.*"""
_BY_PATH = re.compile(
    r"(?:@|-e)\s*(?:\{root:(?:uri|real)\}/|file:///\$\{PROJECT_ROOT\}/|(?:file:)?(?=\.))([^\s;#]+)"
)


class Layout(NamedTuple):
    """Paths from the file's folder, which may hold `*`."""

    folders: tuple[str, ...] = ()  # in which imports are looked up
    projects: tuple[str, ...] = ()  # members of its workspace, and dependencies by path


def layout_of(pyproject: Any) -> Layout:
    parents = (os.path.dirname(p.rstrip("/")) for p in _texts(pyproject, _PACKAGES))  # noqa: PTH120
    required = map(_BY_PATH.search, _texts(pyproject, _REQUIREMENTS))
    return Layout(
        (*_texts(pyproject, _FOLDERS), *parents),
        (*_texts(pyproject, _PROJECTS), *(found[1] for found in required if found)),
    )


def expand(folder: Path, pattern: str, folders_in: Callable[[Path], list[str]]) -> list[Path]:
    found = [folder]
    for part in Path(pattern).parts:
        if "*" in part:
            found = [f / n for f in found for n in folders_in(f) if Path(n).match(part)]
        else:
            found = [Path(os.path.normpath(each / part)) for each in found]
    return found


def _texts(data: Any, keys: str) -> Iterator[str]:
    for key in keys.split():
        for found in _at(data, key.split(".")):
            listed = found if isinstance(found, list) else [found]
            yield from (text for text in listed if isinstance(text, str) and "\0" not in text)


def _at(data: Any, key: list[str]) -> Iterator[Any]:
    if not key:
        yield data
    elif key[0] == "*" and isinstance(data, dict | list):
        for member in data.values() if isinstance(data, dict) else data:
            yield from _at(member, key[1:])
    elif isinstance(data, dict) and key[0] in data:
        yield from _at(data[key[0]], key[1:])
