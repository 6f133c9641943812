"""The plain files behind a path: the parts of a folder, unpacked if they are compressed."""

import bz2
import errno
import glob
import gzip
import lzma
import os
import shutil
import sys
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

from leaklint.core.files import is_file, is_folder
from leaklint.data.table import Unreadable

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt"), "CSV"),
    **dict.fromkeys((".parquet", ".pq", ".parq"), "Parquet"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "JSON Lines"),
}
_BROKEN = (OSError, EOFError, lzma.LZMAError, zipfile.BadZipFile, zlib.error, zstd.ZstdError)


class Parts(NamedTuple):
    format: str
    files: list[Path]
    has_keys: bool  # Its folders give the values of columns, as in `year=2024/part-0.csv`.

    @property
    def patterns(self) -> list[str]:
        """The engine takes each path as a glob."""
        return [glob.escape(str(file)) for file in self.files]


def parts_of(path: Path, scratch: Path) -> Parts:
    """Spark and others keep their notes in files that start with a dot or an underscore."""
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    files = [
        file
        for file in (sorted(path.rglob("*")) if is_folder(path) else [path])
        if is_file(file) and _format(file)
        if not any(step.startswith(("_", ".")) for step in file.relative_to(path).parts)
    ]
    if not files:
        help = f"Give a file, or a folder of files, whose name ends in {', '.join(_FORMATS)}."
        raise Unreadable("it is no CSV, TSV, Parquet or JSON Lines file", help)
    if len(set(map(_format, files))) > 1:
        raise Unreadable("its parts differ in their format", "Keep only the parts in the folder.")
    copies = Path(mkdtemp(dir=scratch))
    plain = [
        _unpacked(file, copies / file.relative_to(path).parent / str(number))
        for number, file in enumerate(files)
    ]
    if not (plain := [file for file in plain if file.stat().st_size > len("\r\n")]):
        raise Unreadable("it is empty", "Check the step that wrote it.")
    return Parts(_format(files[0]), plain, "=" in str(files[0].relative_to(path).parent))


def _format(file: Path) -> str:
    suffix = file.suffix.lower()
    if suffix in _OPENERS:
        suffix = Path(file.stem).suffix.lower() or ".csv"
    return _FORMATS.get(suffix, "")


def _unpacked(file: Path, copy: Path) -> Path:
    if (suffix := file.suffix.lower()) not in _OPENERS:
        return file
    copy.parent.mkdir(parents=True, exist_ok=True)
    try:
        with _OPENERS[suffix](file) as packed, copy.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
    except (*_BROKEN, RuntimeError) as error:  # The last is for a zip file's password.
        if isinstance(error, OSError) and error.errno:
            raise
        raise Unreadable(f"it is no whole, plain {suffix} file", "Pack it again.") from None
    return copy


def _only_member(file: Path) -> Any:
    with zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
        if len(names) != 1:
            raise Unreadable(f"the archive holds {len(names)} files", "Unpack it.")
        return archive.open(names[0])


_OPENERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".zst": zstd.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
}
