"""Loading and saving. Two calls meet in a file only if its path is provably the same."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path

from leaklint.domain.data import Data, Shape
from leaklint.domain.facts import NO_MARKS, Influence, Kind, of_kind, with_influence
from leaklint.domain.roles import role_of
from leaklint.domain.rows import Certainty, Source
from leaklint.domain.trace import Choice, Escape, Escaped, Saved
from leaklint.interp import convert
from leaklint.interp.library import Call, Effect
from leaklint.interp.memory import new_serial
from leaklint.interp.rows import scores, selection
from leaklint.interp.site import NodeSite
from leaklint.interp.values import NONE, Entries, Items, LibraryObject, Table, Value
from leaklint.libraries.disk import paths, storage
from leaklint.libraries.disk.paths import Places

# Arguments that make one file give different rows.
_SELECTORS = (
    "sheet_name",
    "sheetname",
    "sheet_id",
    "key",
    "nrows",
    "skiprows",
    "data_id",
    "split",
    "subset",
    "train",
)


@dataclass(frozen=True)
class OpenFile(LibraryObject):
    path: Value
    loads: list[NodeSite] = field(default_factory=list, compare=False)

    def place_of(self, call: Call) -> int:
        """Each `load` goes on from where the one before it stopped."""
        if call.site not in self.loads:
            self.loads.append(call.site)
        return self.loads.index(call.site)

    def method(self, call: Call) -> Value:
        if call.name in ("write", "writelines", "close"):
            scores.report(call.flow, call.site, *call.values)
            keep_steps(call)
            return NONE
        return reads_text(call.having(self.path))


def reads_text(call: Call) -> Value:
    return Table(Data.of(source_of(call, call.first, _resolve(call, call.first))))


def read_from(call: Call, content: Value | None) -> Places:
    """The file behind an open file, or behind the text that was read from one."""
    if not isinstance(content, Table):
        return _resolve(call, content) if isinstance(content, OpenFile) else ()
    keys = (key for key, s in call.flow.record.loaded.items() if s in content.data.rows.sources)
    return tuple(key[0] for key in keys if isinstance(key, tuple) and isinstance(key[0], Path))


def opens(call: Call) -> Value:
    return OpenFile(call.first or NONE)


def _resolve(call: Call, value: Value | None, suffix: str = "", to_write: bool = False) -> Places:
    path = value.path if isinstance(value, OpenFile) else value
    return paths.places(call, path, suffix, to_write=to_write)


def source_of(call: Call, where: Value | None, places: Places, identity: Hashable = None) -> Source:
    """`places` are what `where` resolves to, if that is known."""
    where = where.path if isinstance(where, OpenFile) else where
    selectors = tuple(convert.symbol(call.kwargs[k]) for k in _SELECTORS if k in call.kwargs)
    record = call.flow.record
    keys = [
        (p, selectors, identity) for p in places or [convert.symbol(where) if where else call.name]
    ]
    key = next((key for key in keys if key in record.loaded), keys[0])
    if key not in record.loaded:
        text = convert.literal(where)
        if not isinstance(text, str):
            site = call.site_of(where)
            text = paths.last_part(record.endings.get(convert.symbol(where or NONE), ""))
            if not role_of(text):
                text = _option_behind(where) or (site.text.rstrip("\"'") if site else call.name)
        name = " ".join([paths.last_part(text), *(s for s in selectors if isinstance(s, str))])
        record.loaded[key] = Source(new_serial(), Certainty.LOADED, call.site, name)
        record.trace.sources.append(record.loaded[key])
    record.loaded.update(dict.fromkeys(keys, record.loaded[key]))
    return record.loaded[key]


def _option_behind(path: Value | None) -> str | None:
    """What an unknown path is called: `config.test_path`, or `--test-file`."""
    if not (isinstance(path, Table) and path.data.is_opaque):
        return None
    options = (source.name for source in path.data.rows.sources if source.name.startswith("--"))
    return path.data.name if isinstance(path.data.name, str) else next(options, None)


def loads(shape: Shape) -> Effect:
    def effect(call: Call) -> Value:
        where = call.first
        if isinstance(where, Table) and where.data.shape is Shape.FRAME and where.data.is_table:
            return Table(where.data)  # the text that `to_json()` gave
        if call.name == "load":  # as from `f"{best_epoch}.pt"`
            picked = frozenset(
                m for m in convert.marks_of(where) if m.influence is not Influence.VALUE
            )
            scores.chose(call.flow, call.site, Choice.CHECKPOINT, picked)
        path = read_from(call, where) if call.name == "loads" else _resolve(call, where)
        if (saved := storage.take(call, _within(call, path, 1) or path)) and _tells(saved):
            is_frame = isinstance(saved, Table) and shape is Shape.FRAME
            return Table(convert.as_rows(saved).but(shape=shape)) if is_frame else saved
        place = where.place_of(call) if isinstance(where, OpenFile) and call.name == "load" else 0
        data = Data.of(source_of(call, where, path, place or None), shape)
        if names := convert.names_in(call.get(None, "usecols", "names")):
            data = data.select(names) if all(isinstance(name, str) for name in names) else data
        if (index := call.get(None, "index_col")) and convert.literal(index, 0) not in (
            None,
            False,
        ):
            data = selection.drop_columns(data, index)
        elif index and convert.literal(index) is not False:
            data = data.vague()
        return Table(data)

    return effect


def _tells(saved: Value) -> bool:
    """Rows of which the writer knew nothing are better known as those of the file."""
    if not isinstance(saved, Table) or "model" in saved.state:
        return True
    data = saved.data
    is_plain = not (data.marks or data.rows.conditions) and data.is_table
    return not is_plain or data.rows.certainty is Certainty.LOADED


def saves(what: int, where: int, suffix: str = "") -> Effect:
    """`what` and `where` are the positions of the object and of the path."""

    def effect(call: Call) -> Value:
        value = call.get(
            what, "value", "obj", "arr", *(k for k in call.kwargs if k.endswith("model"))
        )
        path = call.get(where, "path_or_buf", "path", "filename", "file", "fname", "filepath")
        path = call.get(where, "name") if call.name == "to_sql" else path
        if path is None and call.name in ("to_json", "to_csv") and isinstance(value, Table):
            return Table(value.data)
        return save(call, value or NONE, path, suffix)

    return effect


def saves_many(call: Call) -> Value:
    numbered = {f"arr_{place}": value for place, value in enumerate(call.args[1:])}
    return save(call, Entries(numbered | call.kwargs), call.get(0), ".npz")


def save(call: Call, value: Value, where: Value | None, suffix: str = "") -> Value:
    record, state = call.flow.record, NO_MARKS
    scores.report(call.flow, call.site, value)
    for part in convert.contents(value):
        if not isinstance(part, Table):
            state |= convert.marks_of(part)
        elif "model" in part.state:
            state |= convert.marks_of(part.state["model"], part)
        elif part.data.is_table:
            record.event(Escaped, call.site, features=part.data, how=Escape.WRITTEN)
        elif not of_kind(part.data.marks, Kind.MODEL):  # what a model gave is only a result
            state |= part.data.marks
    if state or call.name in ("save", "dump"):  # It may be a model of which nothing is known.
        scores.chose(call.flow, call.site, Choice.CHECKPOINT)
    if state:
        record.event(Saved, call.site, marks=state, subject=call.site_of(value))
    places = _resolve(call, where, suffix, to_write=True)
    storage.put(call, places + _within(call, places, 2), value)
    return NONE


def keep_steps(call: Call) -> None:
    """What transformers have learned is written out, in a form of the code's own."""
    for part in convert.contents(Items(call.values)):
        marks = with_influence(convert.marks_of(part), Influence.VALUE)
        is_state = all(m.fact.learner and m.fact.kind is not Kind.MODEL for m in marks)
        if marks and is_state and not (isinstance(part, Table) and part.data.is_per_row):
            call.flow.record.event(Saved, call.site, marks=marks)


def _within(call: Call, places: Places, position: int) -> Places:
    """An HDF5 file holds a table for each key."""
    key = call.literal(position, "key") if call.name.endswith("_hdf") else None
    return tuple(paths.located(p, key.strip("/")) for p in places) if isinstance(key, str) else ()


@dataclass(frozen=True, eq=False)
class Bunch(LibraryObject):
    """A dataset with its features and its target as attributes."""

    data: Data
    shape: Shape = Shape.ARRAY  # that of the features

    def attribute(self, call: Call) -> Value:
        return self.part(call.name)

    def method(self, call: Call) -> Value:
        if call.name == "__iter__":  # Some libraries give the pair itself.
            return Items([self.part("data"), self.part("target")])
        return self.part(convert.literal(call.get(1)))

    def part(self, name: object) -> Value:
        if name == "frame":
            return Table(self.data.but(shape=Shape.FRAME))
        if name not in ("data", "images", "target"):
            return convert.unknown()
        part = convert.piece(self.data, int(name == "target"))
        return Table(part.but(shape=Shape.SERIES if name == "target" else self.shape))


def dataset(call: Call) -> Value:
    """A dataset that comes with a library. One that is made up has new rows each time."""
    is_made = call.name.startswith("make_")
    identity = new_serial() if is_made else call.name
    where = None if is_made else call.get(0)
    shape = Shape.FRAME if call.literal(None, "as_frame") is True else Shape.ARRAY
    bunch = Bunch(Data.of(source_of(call, where, _resolve(call, where), identity)), shape)
    if is_made or call.literal(None, "return_X_y") is True:
        return Items([bunch.part("data"), bunch.part("target")], more=convert.unknown())
    return bunch


def bundles(call: Call) -> Value:
    """Features and labels, kept together in one object."""
    given = call.get(0, "data", "X", "x", "dataset")
    parts = (
        given.items
        if isinstance(given, Items) and given.more is None
        else (given, call.get(1, "label", "y"))
    )
    features, labels = (*parts, None, None)[:2]
    data = convert.as_rows(features)
    found = convert.as_data(labels)
    shape = Shape.ARRAY if data.shape is Shape.FRAME else data.shape
    return Table(data.but(labels=found if found and found.is_per_row else data.labels, shape=shape))


restores = loads(Shape.UNKNOWN)


def reads_or_writes(shape: Shape) -> Effect:
    """A method that is named for a format, and is the same on a reader and on a writer."""

    def effect(call: Call) -> Value:
        return loads(shape)(call.without_receiver()) if call.input.is_opaque else saves(0, 1)(call)

    return effect
