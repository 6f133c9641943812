"""fastai: loaders that come in pairs, and a learner that watches the second."""

from dataclasses import dataclass

from leaklint.domain.data import Data
from leaklint.domain.trace import Choice
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.values import NONE, Const, Items, LibraryObject, Table, Value, options
from leaklint.libraries.disk import paths
from leaklint.libraries.learning import scoring, splitting
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.learning.stopping import Callback
from leaklint.libraries.stub import words
from leaklint.libraries.training import epochs, folders
from leaklint.libraries.training.networks import Network

_FITS = words("fit fine_tune fit_one_cycle fit_flat_cos fit_sgdr")


@dataclass(frozen=True, eq=False)
class Loaders(LibraryObject):
    train: Data
    valid: Data

    def attribute(self, call: Call) -> Value:
        side = {"train": self.train, "valid": self.valid}.get(call.name.partition("_")[0])
        return Table(side) if side else convert.unknown()

    def method(self, call: Call) -> Value:
        if call.name == "test_dl":
            return Table(call.rows(call.get(1, "test_items")).but())
        if call.name == "__getitem__":
            return Table(self.train if call.literal(1) == 0 else self.valid)
        return self


def pairs(call: Call) -> Value:
    return Loaders(call.rows(call.get(0, "train_ds")), call.rows(call.get(1, "valid_ds")))


def _split(call: Call, data: Data) -> Loaders:
    """At random, unless the code says which rows validate."""
    is_given = call.get(None, "valid_col", "valid_idx", "splits") not in (None, NONE)
    settings = {name: value for name, value in call.kwargs.items() if name == "seed"}
    if is_given:
        settings["shuffle"] = convert.unknown()
    sides = splitting.splits(call.but(args=[Table(data.vague())], kwargs=settings))
    assert isinstance(sides, Items)
    return Loaders(*map(convert.as_rows, sides.items))


def from_table(call: Call) -> Value:
    return _split(call, call.rows(call.get(0, "df")))


def from_folder(call: Call) -> Value:
    path = call.get(0, "path") or NONE
    if call.name != "from_folder" or call.get(3, "valid_pct") not in (None, NONE):
        return _split(call, folders.examples(call, path))
    names = call.get(1, "train") or Const("train"), call.get(2, "valid") or Const("valid")
    return _in_folders(call, path, *names)


def _in_folders(call: Call, path: Value, *names: Value) -> Loaders:
    places = ((paths.joins(call.having(path, name)), convert.literal(name)) for name in names)
    return Loaders(*(folders.examples(call, place, name) for place, name in places))


def by_folder(call: Call) -> Value:
    """A splitter that takes each side from a folder of its own."""
    names = call.get(0, "train_name") or Const("train"), call.get(1, "valid_name") or Const("valid")
    return Items(names)


class Block(LibraryObject):
    def __init__(self, call: Call) -> None:
        self._splitter = call.get(None, "splitter")

    def method(self, call: Call) -> Value:
        source = call.get(1, "source") or NONE
        if call.name != "dataloaders":
            return self
        if isinstance(self._splitter, Items) and len(self._splitter.items) == 2:
            return _in_folders(call, source, *self._splitter.items)
        data = convert.as_data(source)
        is_table = data is not None and data.is_table and not data.is_opaque
        call = call.but(kwargs={"splits": self._splitter or NONE})
        return _split(call, data if data and is_table else folders.examples(call, source))


class Learner(Network):
    def __init__(self, call: Call) -> None:
        super().__init__(call, Predicts(resumes=True))
        given = (each for each in options(call.get(0, "dls")) if isinstance(each, Loaders))
        self.loaders = next(given, None) or Loaders(convert.unknown().data, convert.unknown().data)

    def attribute(self, call: Call) -> Value:
        return self.loaders if call.name == "dls" else super().attribute(call)

    def method(self, call: Call) -> Value:
        if call.name in _FITS:
            given = Items(
                epochs.listed(self.setting(None, "cbs")) + epochs.listed(call.get(None, "cbs"))
            )
            settings: dict[str, Value] = {
                "validation_data": Table(self.loaders.valid),
                "callbacks": given,
            }
            call.flow.record.trace.fit_calls.add(call.site)
            self.fit(call.but(args=[self], kwargs=settings), Table(self.loaders.train), None)
            return NONE
        if call.name in ("validate", "get_preds", "tta"):
            data = self._rows_asked_for(call)
            predictions = self.predict(call, Table(data))
            if call.name == "validate":
                return Items(more=scoring.score(call, predictions, data.labels))
            return Items([Table(predictions), Table(data.labels or convert.piece(data, 1))])
        if call.name == "load":
            self.restore(call, call.get(1, "file"))
        is_itself = call.name.startswith("to_") or call.name == "load"
        return self if is_itself else super().method(call)

    def _rows_asked_for(self, call: Call) -> Data:
        if (given := call.get(2, "dl")) not in (None, NONE):
            return call.rows(given)
        return self.loaders.train if call.literal(1, "ds_idx") == 0 else self.loaders.valid


def _monitors(call: Call, choice: Choice, where: Value | None = None) -> Callback:
    """Every metric but the training loss is taken on the validation rows."""
    metric = str(call.literal(0, "monitor", default="valid_loss"))
    return Callback(None, choice, metric, metric == "train_loss", where, restores=bool(where))


def stops(call: Call) -> Value:
    return _monitors(call, Choice.STOP)


def schedules(call: Call) -> Value:
    return _monitors(call, Choice.SCHEDULE)


def keeps_best(call: Call) -> Value:
    if call.literal(None, "every_epoch") or call.literal(None, "at_end"):
        return LibraryObject()
    return _monitors(call, Choice.CHECKPOINT, call.get(None, "fname") or Const("model"))
