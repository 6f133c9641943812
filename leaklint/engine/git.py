"""Asks Git which files count. Neither a hook's variables nor a repository's settings mislead it."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from leaklint.core.files import is_file

_PROGRAM = "git.exe" if sys.platform == "win32" else "git"
_TIMEOUT = 60  # seconds; a pipe in the place of a .gitignore would block it for ever
_UNREADABLE = re.compile(r"^warning: could not open directory '(.*)/': ", re.MULTILINE)


def counted(repository: Path, folder: Path, skipped: Iterable[str]) -> list[str] | None:
    """What is tracked or not ignored, from `folder` on. None if Git is missing or refuses.

    Git need not search the untracked folders that have one of the names `skipped`.
    """
    inner = folder.relative_to(repository)
    excludes = [f"--exclude={name}/" for name in skipped if name not in inner.parts]
    done = _git(repository, folder, "ls-files", "-coz", "--exclude-standard", *excludes)
    if not done or done.returncode:
        return None
    unreadable = map(Path, _UNREADABLE.findall(os.fsdecode(done.stderr)))
    return os.fsdecode(done.stdout).split("\0") + [
        path.relative_to(inner).as_posix() for path in unreadable if path.is_relative_to(inner)
    ]


def ignores_all(repository: Path, folder: Path, names: tuple[str, ...]) -> bool:
    """Whether new files of these names in the folder would be ignored."""
    done = _git(repository, folder, "check-ignore", "--no-index", *names)
    return done is not None and len(done.stdout.splitlines()) == len(names)


def _git(
    repository: Path, folder: Path, *arguments: str
) -> "subprocess.CompletedProcess[bytes] | None":
    # Left to itself, Windows would look in the current folder first.
    programs = (Path(each, _PROGRAM) for each in os.get_exec_path())
    if (git := next((p for p in programs if p.is_absolute() and is_file(p)), None)) is None:
        return None
    environment = {k: v for k, v in os.environ.items() if not re.match("GIT_(?!CONFIG_)", k)}
    environment |= {
        "GIT_CEILING_DIRECTORIES": str(repository.parent),
        "GIT_ALLOW_PROTOCOL": "",  # A partial clone would fetch, by a command of its own choice.
        "LC_ALL": "C",
    }
    try:
        return subprocess.run(
            [git, "-c", "core.fsmonitor=", *arguments],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
