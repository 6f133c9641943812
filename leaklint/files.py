"""Access to the disk, for the layers that may have it."""

import errno
import os
import stat
from pathlib import Path


def absolute(path: str | os.PathLike[str]) -> Path:
    """Symbolic links are kept, so that a file is reported under the name that the user knows."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, this does not raise on a forbidden folder or an overlong name."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def read_bytes(path: Path) -> bytes:
    mode = path.stat().st_mode
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):  # A pipe or a device may never end.
        raise OSError(errno.EINVAL, "Not a regular file", str(path))
    return path.read_bytes()
