"""DVC: the commands of `dvc.yaml`, which give each script its arguments and its folder."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from typing import Any

from leaklint.interp import convert
from leaklint.interp.interpreter import Interpreter
from leaklint.interp.library import Call
from leaklint.interp.runs.limits import MAX_TEXT
from leaklint.interp.runs.process import Launch
from leaklint.interp.site import NodeSite
from leaklint.interp.values import Value
from leaklint.libraries.disk import paths
from leaklint.libraries.settings import documents
from leaklint.libraries.workflows.graph import Stage, in_order
from leaklint.syntax.document import Document

FILE = "dvc.yaml"
_REFERENCE = re.compile(r"\$\{([^}]+)\}")
_MAX_LAUNCHES = 8


def launches(flow: Interpreter, program: Document) -> list[Launch]:
    folder = _folder(flow, program.path)
    if not (folder and program.statements):
        return []
    top = program.statements[0]
    call = Call(flow, NodeSite(top, top.node, top.node), "", [])
    pipeline, variables = _read(call, folder / FILE), _read(call, folder / "params.yaml")
    for each in _listed(pipeline.get("vars")):
        is_file = isinstance(each, str)
        variables |= (
            _read(call, paths.located(folder, each.partition(":")[0])) if is_file else _table(each)
        )
    stages = {}
    for declared in _table(pipeline.get("stages")).values():
        for stage, own in islice(_instances(_table(declared), variables), _MAX_LAUNCHES):
            needs, gives = (
                [_filled(_name(f), own) for f in _listed(stage.get(key))]
                for key in ("deps", "outs")
            )
            stages[Stage(call, lambda: None, list(needs), gives)] = stage, own
    found = (
        launch
        for each in in_order(list(stages))
        for launch in _of(program.path, folder, *stages[each])
    )
    return list(islice(dict.fromkeys(found), _MAX_LAUNCHES))


def parameters(call: Call) -> Value:
    """`dvc.api.params_show`."""
    folder = _folder(call.flow, call.site.path) or call.flow.project.root(call.site.path)
    data = _read(call, paths.located(folder, str(call.literal(0) or "params.yaml")))
    return documents.as_value(call, data) if data else convert.unknown()


def _folder(flow: Interpreter, script: Path) -> Path | None:
    root = flow.project.root(script)
    inside = (folder for folder in script.parents if folder.is_relative_to(root))
    return next((folder for folder in inside if flow.project.exists(folder / FILE)), None)


def _read(call: Call, path: Path) -> dict[str, Any]:
    parsed = documents.read(call, (path,), documents.FORMS.get(path.suffix, "YAML"))
    return dict(_table(parsed and parsed.data))


def _instances(stage: dict[str, Any], variables: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    """A stage stands for many if it has `foreach` or `matrix`."""

    def members(listed: Any) -> Any:
        whole = _REFERENCE.fullmatch(listed) if isinstance(listed, str) else None
        return _at(variables, whole[1]) if whole else listed

    if "foreach" in stage:
        items = members(stage["foreach"])
        for key, item in items.items() if isinstance(items, dict) else enumerate(_listed(items)):
            yield _table(stage.get("do")), variables | {"key": key, "item": item}
    else:
        matrix = _table(stage.get("matrix"))
        for row in product(*(_listed(members(each)) for each in matrix.values())):
            yield stage, variables | {"item": dict(zip(matrix, row, strict=True))}


def _of(script: Path, folder: Path, stage: dict[str, Any], variables: Any) -> Iterator[Launch]:
    folder = paths.located(folder, _filled(stage.get("wdir", "."), variables))
    for line in _listed(stage.get("cmd")):
        for command in re.split(r"&&|;|\n", _filled(line, variables).replace("\\\n", " ")):
            with suppress(ValueError):
                words = shlex.split(re.split(r"\s\d?[>|]", command)[0])
                for index, word in enumerate(words):
                    is_module = words[index - 1] == "-m"
                    module = f"/{word.replace('.', '/')}"
                    names = (f"{module}.py", f"{module}/__main__.py") if is_module else ()
                    if script.as_posix().endswith(names) or paths.located(folder, word) == script:
                        yield Launch(tuple(words[index + 1 :]), folder)


def _filled(text: Any, variables: Any) -> str:
    def spelled(reference: re.Match[str]) -> str:
        found = _at(variables, reference[1])
        if isinstance(found, dict):  # It is unpacked into options.
            given = ((key, value) for key, value in found.items() if value is not False)
            found = " ".join(
                f"--{k}" if v is True else f"--{k} {shlex.quote(str(v))}" for k, v in given
            )
        return f"${reference[1]}" if found is None else str(found)[:MAX_TEXT]

    return _REFERENCE.sub(spelled, str(text)[:MAX_TEXT])


def _at(data: Any, key: str) -> Any:
    for part in re.findall(r"[^.\[\] ]+", key):
        data = (
            {str(i): v for i, v in enumerate(data)} if type(data) is list else _table(data)
        ).get(part)
    return data


def _name(file: Any) -> Any:
    return next(iter(file), "") if isinstance(file, dict) else file


def _table(data: Any) -> dict[str, Any]:
    return data if isinstance(data, dict) else {}


def _listed(data: Any) -> list[Any]:
    return data if isinstance(data, list) else [] if data is None else [data]
