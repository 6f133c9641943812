"""What one part of a project leaves in a file or a catalog, and another takes from there."""

from pathlib import Path

from leaklint.domain.conditions import Conditions, contradict
from leaklint.domain.handovers import Handover
from leaklint.domain.trace import Choice
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import scores
from leaklint.interp.site import NodeSite
from leaklint.interp.values import NONE, Const, Entries, Items, LibraryObject, Table, Value
from leaklint.libraries.disk import paths
from leaklint.libraries.disk.paths import Places


class _Givers(dict[Path, tuple[NodeSite, Conditions]]):
    """Where each file was last written, and on which branches."""


def put(call: Call, places: Places, value: Value) -> None:
    record = call.flow.record
    tables = [part.data for part in convert.contents(value) if isinstance(part, Table)]
    for path in places:
        record.trace.writes[path] = tables
        record.files[path] = _copy(value)
        call.flow.process.kept(_Givers)[path] = call.site, record.path


def take(call: Call, places: Places) -> Value | None:
    """What this trace has put there. If nothing, another program may be traced first."""
    record = call.flow.record
    for path in places:
        if saved := record.files.get(path):
            given, branches = call.flow.process.kept(_Givers).get(path, (call.site, ()))
            record.of_other_runs.update(b for b in branches if contradict([b], record.path))
            handover = Handover(path.name, given, call.site, convert.marks_of(saved))
            record.trace.handovers.append(handover)
            return _copy(saved)
    if places:
        record.trace.reads.add(places)
    return None


def _copy(value: Value) -> Value:
    if isinstance(value, Table) and "model" not in value.state:
        return Table(value.data)
    if isinstance(value, Items):
        return Items((_copy(v) if isinstance(v, Table) else v for v in value.items), value.more)
    if isinstance(value, Entries):
        entries = {k: _copy(v) if isinstance(v, Table) else v for k, v in value.entries.items()}
        return Entries(entries, value.more, value.keys.more)
    return value


def copies(call: Call) -> Value:
    """A file, from the first path to the second."""
    scores.chose(call.flow, call.site, Choice.CHECKPOINT)
    if saved := take(call, paths.places(call, call.get(0, "src"))):
        put(call, paths.places(call, call.get(1, "dst"), to_write=True), saved)
    return NONE


class S3(LibraryObject):
    """boto3's client."""

    def method(self, call: Call) -> Value:
        if call.name not in ("upload_file", "download_file"):
            return super().method(call)
        is_upload = call.name == "upload_file"
        local = call.get(1 if is_upload else 3, "Filename") or NONE
        key = call.get(1 + is_upload, "Bucket") or NONE, call.get(2 + is_upload, "Key") or NONE
        remote = paths.joins(call.having(Const("s3://"), *key))
        return copies(call.having(local, remote) if is_upload else call.having(remote, local))


def client(call: Call) -> Value:
    return S3() if call.literal(0, "service_name") == "s3" else call.passed_through()
