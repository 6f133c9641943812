"""Which file a `%run`, or an include of Quarto, means."""

import os
from collections.abc import Iterator
from pathlib import Path

_RUNNABLE = (".py", ".ipynb", ".ipy", ".qmd", ".md")


def run_targets(folder: Path, name: str) -> Iterator[Path]:
    """The likeliest first. Databricks leaves the suffix out, and `/` may be a project's root."""
    names = [name] if name.endswith(_RUNNABLE) else [f"{name}.py", f"{name}.ipynb"]
    roots = (folder, *folder.parents[:-1]) if name.startswith("/") else ()
    for each in names:
        yield Path(os.path.normpath(folder / each))
        yield from (Path(os.path.normpath(root / each.lstrip("/"))) for root in roots)
