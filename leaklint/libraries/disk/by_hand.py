"""Rows that are read and written without a table: lines of a file, files of a folder, HDF5."""

from dataclasses import dataclass
from pathlib import PureWindowsPath

from leaklint.domain.data import Data
from leaklint.domain.facts import Kind, of_kind
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import indexing, storing
from leaklint.interp.values import NONE, Const, Entries, LibraryObject, Table, Value
from leaklint.libraries.disk import files, paths, storage
from leaklint.libraries.python import imports


def reads_lines(call: Call) -> Value:
    """As `csv.reader` does."""
    return files.restores(call) if isinstance(call.first, files.OpenFile) else call.passed_through()


def dumps(call: Call) -> Value:
    """`json.dump`. Most of what it writes is no data."""
    value, file = call.get(0, "obj") or NONE, call.get(1, "fp")
    tables = (part.data for part in convert.contents(value) if isinstance(part, Table))
    has_statistics = bool(of_kind(convert.marks_of(value), Kind.STATISTIC))
    if has_statistics or any(data.is_per_row and not data.is_opaque for data in tables):
        storage.put(call, files.read_from(call, file), value)
    return call.passed_through()


def lists_folder(call: Call) -> Value:
    """One row for each file. Within a listing, one of a folder that it gave has the same rows."""
    if modules := imports.code_listed(call):
        return modules
    texts = [convert.literal(value) for value in call.args or [Const(".")]]
    if not all(isinstance(text, str) for text in texts):
        return call.passed_through()
    pattern = PureWindowsPath(*map(str, texts))
    named = [part for part in pattern.parts if not part.startswith("*")]
    places = paths.places(call, Const(pattern.as_posix()))
    return Table(Data.of(files.source_of(call, Const("/".join(named)), places)))


@dataclass(frozen=True, eq=False)
class Hdf5(LibraryObject):
    """A file that is open for writing, or a group in one."""

    path: Value
    whole: Entries
    group: Entries

    def method(self, call: Call) -> Value:
        if call.name in ("create_group", "require_group", "__getitem__"):
            found = self.group.entries.setdefault(call.literal(1, "name"), Entries())
            return Hdf5(self.path, self.whole, found) if isinstance(found, Entries) else found
        if call.name not in ("create_dataset", "__setitem__"):
            return NONE
        *groups, name = str(call.literal(1, "name")).strip("/").split("/")
        holder: Value = self.group
        for each in groups:
            holder = (
                holder.entries.setdefault(each, Entries()) if type(holder) is Entries else holder
            )
        value = call.get(2 if call.name == "__setitem__" else None, "data") or convert.unknown()
        storing.write(call.flow, call.site, holder, Const(name), value)
        files.save(call, self.whole, self.path)
        return value


@dataclass(frozen=True, eq=False)
class _ReadHdf5(LibraryObject):
    content: Value

    def method(self, call: Call) -> Value:
        if call.name not in ("__getitem__", "get"):
            return convert.unknown()
        found, key = self.content, call.get(1) or NONE
        text = convert.literal(key)
        for part in map(Const, text.strip("/").split("/")) if isinstance(text, str) else [key]:
            found = indexing.read(call.flow, call.site, found, part)
        return found


def opens_hdf5(call: Call) -> Value:
    if call.literal(1, "mode") in ("w", "w-", "x"):
        root = Entries()
        return Hdf5(call.first or NONE, root, root)
    whole = files.restores(call.having(call.first or NONE))
    for source in whole.data.rows.sources if isinstance(whole, Table) else ():
        source.is_archive = True
    return _ReadHdf5(whole)
