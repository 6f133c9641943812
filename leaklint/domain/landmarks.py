"""Numbers that say where things are, and nothing of how the rows are distributed.

The first date, the largest id or the length of the longest row is such a landmark. It becomes a
statistic like any other once values are divided by it.
"""

import re
from collections.abc import Hashable
from functools import lru_cache

from leaklint.domain.columns import Dtype, Period
from leaklint.domain.data import Data
from leaklint.domain.facts import Fact, Influence, Kind, Marks, of_kind

_EXTREMES = re.compile("(?:nan_?|a|idx)?(?:min|max)")
_DATES = {
    "date",
    "dates",
    "datetime",
    "timestamp",
    "timestamps",
    "ts",
    "ds",
    "dt",
    "snapshot",
    "at",
}
_IDS = re.compile(r"(?:^|_)(?i:ids?)$|[a-z]I[dD]s?$")
_CUTOFF = re.compile(r"(?i)as_?of|cut_?off|snapshot|predict")
_AGE = re.compile(r"(?i)(?<![a-z])(?:ago|age|recency|until|before|back|left)(?![a-z])")
_STEP = re.compile(r"(?i)time_?(?:idx|index|id|step)(?![a-z])")
# These may be lengths of time as well.
_TIMES = {"time", "day", "week", "month", "quarter", "year", "yr", "period", "era", "season"}


def is_extreme(fact: Fact) -> bool:
    return fact.kind is Kind.STATISTIC and _EXTREMES.fullmatch(fact.statistic) is not None


@lru_cache(maxsize=1024)
def names_a_date(name: Hashable, or_a_time: bool = True) -> bool:
    if not isinstance(name, str):
        return False
    words = re.findall("[a-z]+", re.sub("([a-z])([A-Z])", r"\1 \2", name).lower())
    is_date = not _DATES.isdisjoint(words[-1:]) or "date" in words or _STEP.search(name)
    return bool(is_date) or (or_a_time and not _TIMES.isdisjoint(words))


def names_an_id(name: Hashable) -> bool:
    return _IDS.search(str(name)) is not None


def names_a_cycle(name: Hashable) -> bool:
    """The count of a machine's runs, which is its time."""
    return "cycle" in str(name).lower()


def is_period(key: Hashable) -> bool:
    return isinstance(key, Period) or names_a_date(key)


def names_a_cutoff(name: Hashable) -> bool:
    """A column with the moment at which each row is to be predicted."""
    return _CUTOFF.search(str(name)) is not None


def names_an_age(name: Hashable) -> bool:
    """A time that is counted backward, so that the greatest is the earliest."""
    return _AGE.search(str(name)) is not None


def is_dated(data: Data, or_a_time: bool = True) -> bool:
    """Whether this is one column of points in time."""
    if names_a_date(data.name, or_a_time) or any(data.name in s.dates for s in data.rows.sources):
        return True
    return or_a_time and data.flat.dtype is Dtype.TIME


def role_of(fact: Fact, data: Data, spelling: str) -> Influence:
    """What a reduction of this data starts out as. `spelling` is what the code calls the data."""
    if fact.statistic in ("unique", "value_counts", "mode", "median") and _are_gaps(fact, data):
        return Influence.LANDMARK
    is_end = is_extreme(fact)
    if not (is_end or fact.statistic in ("quantile", "percentile", "approxQuantile")):
        return Influence.VALUE
    if data.flat.dtype is Dtype.SIZE or (is_end and names_an_id(data.name or spelling)):
        return Influence.LANDMARK
    is_called_so = data.name is None and names_a_date(spelling, is_end)
    return Influence.LANDMARK if is_called_so or is_dated(data, is_end) else Influence.VALUE


def _are_gaps(fact: Fact, data: Data) -> bool:
    """The commonest gap between two dates is the frequency of a series."""
    return data.flat.dtype is Dtype.TIME and not fact.groups and bool(of_kind(data.marks, Kind.LAG))


def as_landmarks(data: Data) -> Data:
    """The data, now that its extremes are seen to be used as landmarks."""
    found = frozenset(
        m for m in data.marks if m.influence is Influence.VALUE and is_extreme(m.fact)
    )
    return _recast(data, found, Influence.LANDMARK)


def as_amplitude(data: Data) -> Data:
    """A deviation that only says how large random numbers are to be."""
    last = max((mark.fact for mark in data.marks), key=lambda fact: fact.serial, default=None)
    is_spread = last is not None and last.statistic == "std" and not data.is_per_row
    found = frozenset(mark for mark in data.marks if is_spread and mark.fact is last)
    return _recast(data, found, Influence.LANDMARK)


def as_statistics(data: Data) -> Data:
    return _recast(
        data, frozenset(m for m in data.marks if m.influence is Influence.LANDMARK), Influence.VALUE
    )


def _recast(data: Data, marks: Marks, influence: Influence) -> Data:
    if not marks:
        return data
    return data.each(
        lambda column: column._replace(
            marks=frozenset(
                m._replace(influence=influence) if m in marks else m for m in column.marks
            )
        ),
        predicate=data.predicate,
        term=data.term,
    )
