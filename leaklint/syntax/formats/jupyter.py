"""Takes the Python cells out of a notebook of any format version."""

import json
import re
import warnings
from collections.abc import Sequence
from typing import Any

from leaklint.core.diagnostic import Position
from leaklint.syntax.faults import Fault, left_by_git
from leaklint.syntax.magics import runs_elsewhere

_RESTORE = "Restore the notebook from version control, or repair it and save it from Jupyter."
# The names that kernels install themselves under. Any other name may be that of an environment.
_OTHER_KERNELS = re.compile(
    r"""(?: i?r | xr | ark | conda-.*-r | julia | scala | sparkr?kernel | apache_toree_(?:scala|sql)
    | bash | powershell | octave | (?:jupyter_)?matlab(?:_kernel)? | sas | (?:nb)?stata | sql | java
    | kotlin | javascript | tslab | deno | ruby | rust | gophernotes | xcpp | \.net-\w+
    )[-_.\d]*""",
    re.VERBOSE | re.IGNORECASE,
)


class NotANotebook(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message)
        self.fault = fault


def code_cells(text: str) -> Sequence[tuple[int | None, str, bool]]:
    """Return the number and source of each code cell, and whether it is Python."""
    data = _load_json(text)
    try:
        notebook = _as_version_4(data)
        is_python = runs_python(data.get("metadata") or {})
        cells = [
            (number, "".join(cell.get("source") or ""), is_python and _is_python_cell(cell))
            for number, cell in enumerate(notebook["cells"], 1)
            if cell["cell_type"] == "code"
        ]
        return [(n, source, is_python or _says_python(source)) for n, source, is_python in cells]
    except NotANotebook:
        raise
    except Exception as error:  # nbformat reports a wrong shape by whatever error it runs into.
        raise _malformed("its cells do not follow the notebook format") from error


def _load_json(text: str) -> Any:
    if not text.strip():
        raise NotANotebook(Fault("The notebook is an empty file, which is not JSON", _RESTORE))
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        message = f"The notebook is not valid JSON: {error.msg.removesuffix(' at')}"
        fault = left_by_git(text) or Fault(message, _RESTORE, Position(error.lineno, error.colno))
        raise NotANotebook(fault) from error
    except (ValueError, RecursionError) as error:
        raise _malformed(str(error)) from error


def _as_version_4(data: Any) -> Any:
    """Unlike `nbformat.reads`, skip validation: a flaw outside the code is no reason to refuse."""
    if not isinstance(data, dict) or "nbformat" not in data:
        raise _malformed("the JSON has no `nbformat` version")
    version = data["nbformat"]
    if version == 4:
        return data
    import nbformat  # Slow to import, and only older versions need it.

    if version not in nbformat.versions:
        raise _malformed(f"format version {version!r} is not supported")
    # The upgrade warns of flaws that do not matter here.
    with warnings.catch_warnings(action="ignore"):
        notebook = nbformat.versions[version].to_notebook_json(data)
        return nbformat.convert(notebook, 4)  # type: ignore[no-untyped-call]


def runs_python(metadata: dict[str, Any]) -> bool:
    kernel = metadata.get("kernelspec") or {}
    languages = [
        kernel.get("language"),
        (metadata.get("language_info") or {}).get("name"),
        metadata.get("language"),
    ]
    stated = " ".join(filter(None, languages)).lower()
    if stated:
        return "python" in stated or "pyspark" in stated
    return not _OTHER_KERNELS.fullmatch(str(kernel.get("name")))


def _says_python(source: str) -> bool:
    return runs_elsewhere(source) and not source.lstrip().startswith(("%%spark", "%%px"))


def _is_python_cell(cell: dict[str, Any]) -> bool:
    """VS Code lets a single cell have another language."""
    settings = (cell.get("metadata") or {}).get("vscode") or {}
    return bool(settings.get("languageId", "python") == "python")


def _malformed(reason: str) -> NotANotebook:
    return NotANotebook(Fault(f"Not a Jupyter notebook: {reason}", _RESTORE))
