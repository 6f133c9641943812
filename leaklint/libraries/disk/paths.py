"""Paths, which are kept as their text.

A program runs in the folder of its file or in the root of its project, so a relative path may
mean two places. The code may be for another platform, so `\\` and `/` both separate folders.
"""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from leaklint.interp import convert, operators
from leaklint.interp.library import Call, Effect
from leaklint.interp.runs import settings
from leaklint.interp.values import NONE, Const, Items, Value, options

Places = tuple[Path, ...]  # what one path may mean, the likeliest first

_REMOTE = re.compile(r"([a-z][a-z0-9]+):/+")
_SCHEMES = {"s3a": "s3", "s3n": "s3", "gcs": "gs", "abfss": "abfs"}


def places(call: Call, value: Value | None, suffix: str = "", *, to_write: bool = False) -> Places:
    text, flow = convert.literal(value), call.flow
    if not isinstance(text, str) or "\0" in text:
        return ()
    text += "" if text.endswith(suffix) else suffix
    if remote := _REMOTE.match(text):
        start = "/" if remote[1] == "file" else f"/{_SCHEMES.get(remote[1], remote[1])}:/"
        return (located(Path("/"), start + text[remote.end() :]),)
    program, written = flow.frames[0].top.path, PureWindowsPath(text)
    if written.root:
        return (located(program.parent, text),)
    if text[:1] in ("$", "~"):  # a folder that is not known, but the same for all
        return (located(flow.project.root(program), text),)
    if flow.process.is_astray:
        return ()
    if folder := flow.process.launch.folder:
        return (located(folder, text),)
    near, far = (located(start, text) for start in (program.parent, flow.project.root(program)))
    first, *others = written.parts or [".."]
    # Two folders with a `train.csv` each are likelier than one that they share in the root.
    is_near = not others and (to_write or program.suffix != ".py")
    is_near = is_near or near == far or first == ".." or flow.project.exists(program.parent / first)
    return (near,) if is_near else (near, far)


def located(folder: Path, text: str) -> Path:
    written = PureWindowsPath(text.replace("\0", "?"))  # No system call takes a null.
    text = written.as_posix()
    if written.is_absolute() and not Path(text).is_absolute():  # a drive, where there are none
        text = f"/{text[0].upper()}{text[1:]}"
    return Path(os.path.normpath(folder / text))


def last_part(text: str) -> str:
    return text.replace("\\", "/").rpartition("/")[2]


def same(call: Call) -> Value:
    """With no argument, the current folder."""
    return call.first or Const(".")


def joins(call: Call) -> Value:
    known = [v for v in options(call.first) if isinstance(v, Const) and v != NONE]
    if len(known) == 1 and known != [call.first]:  # Of two paths, only one can be followed.
        call = call.but(args=[*known, *call.args[1:]])
    parts = [convert.literal(value) for value in call.args]
    texts = [part for part in parts if isinstance(part, str)]
    if len(texts) < len(parts):
        return operators.text(call.flow, call.args)
    text = PureWindowsPath(*texts).as_posix()
    if len(texts) == 1 and isinstance(first := call.args[0], Const):
        return replace(first, value=text)
    return settings.derived(Const(text), call.args)


def computed(function: Callable[..., str | tuple[str, ...]]) -> Effect:
    """`function` is given a path and the further arguments, where all are literal text."""

    def effect(call: Call) -> Value:
        texts = [text for value in call.args if isinstance(text := convert.literal(value), str)]
        try:
            if texts and len(texts) == len(call.args):
                found = function(PureWindowsPath(texts[0]), *texts[1:])
                return Const(found) if isinstance(found, str) else Items(map(Const, found))
        except (TypeError, ValueError):
            pass
        return call.passed_through()

    return effect


def _above(path: PureWindowsPath) -> PureWindowsPath:
    return path / ".." if not path.root and path.name in ("", "..") else path.parent


parent = computed(lambda path: _above(path).as_posix())
name = computed(lambda path: path.name)
stem = computed(lambda path: path.stem)
suffix = computed(lambda path: path.suffix)
with_name = computed(lambda path, name: path.with_name(name).as_posix())
with_suffix = computed(lambda path, suffix: path.with_suffix(suffix).as_posix())
splits_suffix = computed(lambda path: (path.as_posix().removesuffix(path.suffix), path.suffix))
splits_name = computed(lambda path: (_above(path).as_posix(), path.name))


def parents(call: Call) -> Value:
    text, folders = convert.literal(call.first), []
    if isinstance(text, str):
        path = PureWindowsPath(text)
        folders = [path := _above(path) for _ in range(len(path.parts) + 4)]
    return Items((Const(folder.as_posix()) for folder in folders), more=convert.unknown())


def from_root(call: Call) -> Value:
    """What finds the root of the project, as `here("data")` does."""
    root = Const(call.flow.project.root(call.site.path).as_posix())
    return joins(call.having(root, *(call.args if call.name == "here" else ())))


def moves(call: Call) -> Value:
    found, process = places(call, call.first), call.flow.process
    process.start(process.launch._replace(folder=found[0] if found else None))
    process.is_astray = not found
    return NONE


def extends_import_path(call: Call) -> Value:
    for value in convert.contents(call.args[-1]) if call.args else ():
        call.flow.importer.folders += places(call, value)
        if convert.literal(value) == ".":
            call.flow.importer.folders.append(call.flow.project.root(call.site.path))
    return NONE
