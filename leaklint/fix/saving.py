"""Replaces the content of a file in one step."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path


class ChangedMeanwhile(OSError):
    def __init__(self) -> None:
        super().__init__(errno.ESTALE, "It changed while it was being repaired")


def save(path: Path, old: bytes, new: bytes) -> None:
    """A reader sees the old content or the new, never a part. A symbolic link stays a link.

    Only a file with hard links is written in place, or its other names would keep the old content.
    """
    target = path.resolve(strict=True)
    status = target.stat()
    # Renaming would get around the file's own permissions.
    if not (status.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "It is read-only")
    handle, name = tempfile.mkstemp(dir=target.parent, prefix=".leaklint-", suffix=".tmp")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(new)
            stream.flush()
            os.fsync(handle)
        with suppress(AttributeError, PermissionError):  # Windows has no owners to keep.
            os.chown(draft, status.st_uid, status.st_gid)
        shutil.copymode(target, draft)
        if target.read_bytes() != old:
            raise ChangedMeanwhile
        if status.st_nlink > 1:  # The draft has shown that there is room for it.
            with target.open("r+b") as stream:
                stream.truncate(stream.write(new))
        else:
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
