"""Starts the command, once no import can reach the user's files."""

# Python has loaded these two already. Even `pathlib` could be a file of the user's.
# ruff: noqa: PTH112, PTH120, PTH121
import os
import sys


def main() -> None:
    _take_current_folder_off_path()
    from leaklint.frontends import cli

    cli.main(prog_name="leaklint")


def _take_current_folder_off_path() -> None:
    """`-m` and PYTHONPATH put it before the standard library. Workers take this process's path."""
    leading = (not sys.flags.safe_path) + len(os.environ.pop("PYTHONPATH", "").split(os.pathsep))
    if not _is_current(os.path.dirname(os.path.dirname(__file__))):  # leaklint's own checkout
        sys.path[:leading] = [entry for entry in sys.path[:leading] if not _is_current(entry)]


def _is_current(folder: str) -> bool:
    return not folder or (os.path.isdir(folder) and os.path.samefile(folder, os.curdir))


if __name__ == "__main__":
    main()
