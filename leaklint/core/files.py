"""Access to the disk, for the layers that may have it."""

import errno
import hashlib
import os
import stat
from functools import lru_cache
from pathlib import Path

MAX_FILE_SIZE = 500_000_000

# For names that recur. A path is slow to make, and equals itself quicker than it equals a copy.
as_path = lru_cache(maxsize=4096)(Path)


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
    status = path.stat()
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        raise OSError(errno.EINVAL, "Not a regular file", str(path))  # A pipe may never end.
    if status.st_size > MAX_FILE_SIZE:
        reason = f"It is larger than the limit of {MAX_FILE_SIZE // 10**6} MB"
        raise OSError(errno.EFBIG, reason, str(path))
    return path.read_bytes()


def stamp_of(path: Path) -> tuple[int, int, int] | None:
    """It changes with the content of a file, and with the names in a folder."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def digest(content: bytes | str) -> str:
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:32]


def write_atomically(path: Path, content: bytes, *, durable: bool = False) -> None:
    """A reader sees the old content or the new. If `durable`, also after a power cut."""
    draft = path.with_name(f".leaklint-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(content)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
