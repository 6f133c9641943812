"""The names by which a file may import modules at run time: in its strings, or in settings."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from leaklint.core.files import read_bytes
from leaklint.project.folders import Folders
from leaklint.project.settings_files import MAX_SIZE

# One that ends in a dot stands for each module of that package.
_IN_CODE = re.compile(r"""["'](\.?[A-Za-z_][\w.]{0,200}\.\w{0,80})["'{%:]""")
_IN_SETTINGS = re.compile(r"""[:=] *["']?([A-Za-z_]\w{0,80}\.[\w.]{1,200})""")
_OF_ITS_PACKAGE = re.compile(
    r"iter_modules\(|walk_packages\(|__(?:name|package)__ ?[}+)]|f?['\"]\.[{'\"]"
)
_FOLDERS = ("conf", "config", "configs")
_SUFFIXES = (".yaml", ".yml", ".toml", ".json")
_MAX_FILES = 500


def in_code(text: str) -> set[str]:
    return {*_IN_CODE.findall(text), *(["."] if _OF_ITS_PACKAGE.search(text) else [])}


def files_in(text: str) -> list[str]:
    return re.findall(r"""["'/](\w{1,80})\.py["']""", text) if "spec_from_file" in text else []


def in_settings(folders: Folders, home: Path) -> set[str]:
    names: set[str] = set()
    for path in islice(_settings_files(folders, home), _MAX_FILES):
        stamp = folders.watch(path)
        with suppress(OSError):
            if stamp and stamp[2] <= MAX_SIZE and folders.is_inside(path, home):
                names.update(_IN_SETTINGS.findall(read_bytes(path).decode(errors="replace")))
    return names


def _settings_files(folders: Folders, home: Path) -> Iterator[Path]:
    found = [home]
    for folder in islice(found, _MAX_FILES):
        for name, is_folder in sorted(folders.entries(folder).items()):
            if is_folder and (folder != home or name in _FOLDERS):
                found += [folder / name] if folders.is_inside(folder / name, home) else []
            elif not is_folder and name.endswith(_SUFFIXES):
                yield folder / name
