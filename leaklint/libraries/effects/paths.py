"""Paths, which are kept as their text. A program is taken to run in the folder of its file."""

import os
from pathlib import Path

from leaklint.interp import convert, operators
from leaklint.interp.library import Call
from leaklint.interp.values import NONE, Const, Items, Value


def resolve(call: Call, value: Value | None, suffix: str = "") -> Path | None:
    text = convert.literal(value)
    if not isinstance(text, str) or "://" in text or "\0" in text:
        return None
    if call.flow.record.moved and not text.startswith("/"):
        return None
    text += "" if text.endswith(suffix) else suffix
    return Path(os.path.normpath(call.flow.frames[0].top.path.parent / text))


def absolute(call: Call) -> Value:
    """With no argument, the current folder."""
    path = resolve(call, call.first or Const("."))
    return Const(str(path)) if path else call.first or convert.unknown()


def joins(call: Call) -> Value:
    parts = [convert.literal(value) for value in call.args]
    texts = [part for part in parts if isinstance(part, str)]
    if len(texts) < len(parts):
        return operators.text(call.args)
    return Const(str(Path(*texts)))


def parent(call: Call) -> Value:
    text = convert.literal(call.first)
    return Const(str(Path(text).parent)) if isinstance(text, str) else convert.unknown()


def parents(call: Call) -> Value:
    text = convert.literal(call.first)
    folders = Path(text).parents if isinstance(text, str) else ()
    return Items((Const(str(folder)) for folder in folders), more=convert.unknown())


def moves(call: Call) -> Value:
    call.flow.record.moved = True
    return NONE


def extends_import_path(call: Call) -> Value:
    if call.args and (folder := resolve(call, call.args[-1])):
        call.flow.importer.folders.append(folder)
    return NONE
