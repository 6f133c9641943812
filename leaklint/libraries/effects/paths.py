"""Paths, which are kept as their text. A program is taken to run in the folder of its file.

The code may be meant for another platform than this one, so `\\` and `/` both separate folders.
"""

import os
from pathlib import Path, PureWindowsPath

from leaklint.interp import convert, operators
from leaklint.interp.library import Call
from leaklint.interp.values import NONE, Const, Items, Value


def resolve(call: Call, value: Value | None, suffix: str = "") -> Path | None:
    text = convert.literal(value)
    if not isinstance(text, str) or "://" in text or "\0" in text:
        return None
    if call.flow.record.moved and not PureWindowsPath(text).root:
        return None
    text += "" if text.endswith(suffix) else suffix
    return located(call.flow.frames[0].top.path.parent, text)


def located(folder: Path, text: str) -> Path:
    written = PureWindowsPath(text)
    text = written.as_posix()
    if written.is_absolute() and not Path(text).is_absolute():  # a drive, where there are none
        text = f"/{text[0].upper()}{text[1:]}"
    return Path(os.path.normpath(folder / text))


def last_part(text: str) -> str:
    return text.replace("\\", "/").rpartition("/")[2]


def absolute(call: Call) -> Value:
    """With no argument, the current folder."""
    path = resolve(call, call.first or Const("."))
    return Const(path.as_posix()) if path else call.first or convert.unknown()


def joins(call: Call) -> Value:
    parts = [convert.literal(value) for value in call.args]
    texts = [part for part in parts if isinstance(part, str)]
    if len(texts) < len(parts):
        return operators.text(call.args)
    return Const(PureWindowsPath(*texts).as_posix())


def parent(call: Call) -> Value:
    text = convert.literal(call.first)
    if not isinstance(text, str):
        return convert.unknown()
    return Const(PureWindowsPath(text).parent.as_posix())


def parents(call: Call) -> Value:
    text = convert.literal(call.first)
    folders = PureWindowsPath(text).parents if isinstance(text, str) else ()
    return Items((Const(folder.as_posix()) for folder in folders), more=convert.unknown())


def moves(call: Call) -> Value:
    call.flow.record.moved = True
    return NONE


def extends_import_path(call: Call) -> Value:
    if call.args and (folder := resolve(call, call.args[-1])):
        call.flow.importer.folders.append(folder)
    return NONE
