"""Checks on the tables of a split, for the leaks that no code shows. They need the extra `data`.

    reading (parts, delimited) -> spellings -> split (sample) -> checks

DuckDB holds the rows, in columns called `c0`, `c1` and so on. A path or a value reaches it only as
a parameter, and a column's name never does.
"""

from importlib.util import find_spec

if _absent := [name for name in ("duckdb", "numpy", "rapidfuzz") if not find_spec(name)]:
    raise ModuleNotFoundError(
        "Checking tables needs the extra `data`. Install leaklint[data] from the checkout or the "
        'Git URL that leaklint came from, as in: pip install "path/to/leaklint[data]"',
        name=_absent[0],
    )

from leaklint.data.api import check_split
from leaklint.data.finding import Finding

__all__ = ["Finding", "check_split"]
