"""Writes the trace, stamping each entry with its order and the branches that led to it."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from leaklint.domain.columns import Family, Remainder
from leaklint.domain.conditions import Condition, Conditions, Cut, contradict
from leaklint.domain.data import Content, Data, Move
from leaklint.domain.facts import Fact, Influence, Kind, Marks, values_of
from leaklint.domain.losses import Cause, Loss
from leaklint.domain.roles import Claim, Role, role_of, role_of_part
from leaklint.domain.rows import Rows, Source
from leaklint.domain.siblings import Making
from leaklint.domain.site import Site
from leaklint.domain.trace import (
    Act,
    Alias,
    Applied,
    Chose,
    E,
    Note,
    Reported,
    Scored,
    Split,
    Taking,
    Trace,
    Trained,
)
from leaklint.interp import convert
from leaklint.interp.memory import new_serial
from leaklint.interp.values import Class, Entries, Function, Instance, Items, Table, Value, options

_PASSIVE = (Applied, Chose, Reported)


class Pass(NamedTuple):
    """Rows that went through networks, the outermost first."""

    networks: tuple[Value, ...]
    input: Data
    subject: Site | None


class Recorder:
    def __init__(self, trace: Trace | None = None) -> None:
        self.trace = trace or Trace()
        self.path: Conditions = ()
        self.of_other_runs: set[Condition] = set()  # branches whose files this run has read
        self.callers: tuple[Site, ...] = ()
        self.loops: tuple[int, ...] = ()
        self.fit_call = 0
        self.scores: dict[Fact, Scored] = {}
        self.rounds: dict[Fact, int] = {}  # for the score of a batch, the loop that deals it
        self.passes: dict[Fact, Pass] = {}
        self.replies: dict[Fact, Data] = {}  # of language models
        self.learners: dict[int, Site | None] = {}  # what the code calls each network
        self.checkpoint: Value | None = None  # the network that was saved last
        self.named_rows: dict[Role, Data] = {}  # those of scores that only their names tell of
        self.last_training = self.last_score = 0
        self.splits: dict[Cut, Split] = {}  # the latest use of each cut
        self.seeded_cuts: dict[Hashable, Cut] = {}
        self.files: dict[Path, Value] = {}  # what the program has written
        self.endings: dict[Hashable, str] = {}  # of texts that are known only in part
        self.loaded: dict[Hashable, Source] = {}
        self.moves: dict[int, Move] = {}  # by the term of the moved column
        self.totals: set[int] = set()  # the terms of what was reduced within a row or a batch
        self.reaches: dict[int, int] = {}  # by term: how many rows ahead a column reads
        self.size = 0  # the facts and events so far that a finding could stand on
        self._depths: dict[Rows, int] = {}  # of calls, at which each table got its name
        self._training_tables: set[int] = set()  # by their terms
        self._handed_in: set[tuple[int, int]] = set()  # those of them, with the helper's depth
        self._column_names: set[Hashable] = set()
        self._enclosure: dict[str, Any] = {}

    @property
    def has_met_data(self) -> bool:
        return bool(self.trace.facts or self.splits or self.files or self.trace.fit_calls)

    @property
    def _branches(self) -> Conditions:
        """Without those that would rule out what an earlier run has left in a file."""
        if not self.of_other_runs:
            return self.path
        return tuple(each for each in self.path if not contradict(self.of_other_runs, (each,)))

    def event(self, kind: type[E], site: Site, **fields: Any) -> E:
        place = new_serial(), site, self._branches, self.callers
        event = kind(*place, loops=self.loops, fit_call=self.fit_call, **fields)
        self.trace.events.append(event)
        self.size += kind not in _PASSIVE
        if isinstance(event, Split):
            self.splits[event.cut] = event
            for table in event.tables:
                table.take_for_rows()
        elif kind is Trained:
            self.last_training = event.serial
        return event

    def fact(self, kind: Kind, site: Site, rows: Rows, **fields: Any) -> Fact:
        fields = {"site": site, "callers": self.callers, **fields, **self._enclosure}
        fields["fit_call"] = self.fit_call
        running = (source.file_loop for source in rows.sources if source.file_loop in self.loops)
        fields["file_loop"] = next(running, 0)
        fact = Fact(new_serial(), kind, rows=rows, path=self._branches, **fields)
        self.trace.facts.append(fact)
        self.size += 1
        if kind is Kind.SCORE:
            self.last_score = fact.serial
        return fact

    def making(self, site: Site, rows: Rows, making: Making, subject: Site | None = None) -> Fact:
        """Nothing is learned, so this fact lives only in the marks of what was made."""
        place = self.path, self.callers, subject
        return Fact(new_serial(), Kind.MADE, site, rows, *place, making=making)

    def loss(self, cause: Cause, site: Site, detail: str) -> None:
        self.trace.losses.append(Loss(cause, site, detail))

    def lost(self, cause: Cause, site: Site, detail: str, name: str = "") -> Table:
        """A value of which nothing is known. That matters only once it is used as rows."""
        source = Source(new_serial(), name=name, loss=Loss(cause, site, detail))
        if cause is Cause.UNKNOWN_NAME:
            self.trace.sources.append(source)
        return Table(Data.of(source))

    def took_from(self, path: Path, value: Value) -> None:
        """A class has a hand in the data through the literals in its body, if at all."""
        members = value.scope.state.values() if isinstance(value, Class) else [value]
        if any(not isinstance(member, Function) for member in members):
            self.trace.hands.add(path)

    def note(
        self, act: Act, site: Site, data: Data | None = None, name: str = "", scope: int = 0
    ) -> None:
        self.trace.notes.append(Note(new_serial(), act, site, data, name, scope))

    def showed(self, marks: Marks) -> None:
        """To see what a score has picked is not to see that score."""
        seen = (m for m in marks if m.fact.kind is not Kind.SCORE or m.influence is Influence.VALUE)
        self.trace.shown.update(mark.fact for mark in seen)

    def applied(self, site: Site, marks: Marks, onto: Data) -> None:
        if marks and onto.is_per_row:
            facts = frozenset(mark.fact for mark in marks if mark.influence is Influence.VALUE)
            self.event(Applied, site, facts=facts, rows=onto.rows)

    @contextmanager
    def enclosing(self, site: Site, **fields: Any) -> Iterator[None]:
        """Whatever is learned within stands on the outermost such call."""
        outer = self._enclosure
        self._enclosure = outer or {
            "site": site,
            "callers": self.callers,
            "enclosed": True,
            **fields,
        }
        try:
            yield
        finally:
            self._enclosure = outer

    def named(self, name: str, value: Value | None, is_parameter: bool = False) -> None:
        """Messages call rows by the first variable that held them, outside helpers if any did."""
        depth = len(self.callers) + is_parameter
        if role := role_of(name):
            for option in options(value):
                self.claim(option, Claim(role, name, depth, True))
        if isinstance(value, Entries):
            self._claim_entries(value, name, depth)
        if not isinstance(value, Table):
            return
        data = value.data
        if name == "_":
            self._discard(data)
        if is_parameter and not role and data.term in self._training_tables:
            self._handed_in.add((data.term, depth))
        if role and not is_parameter and data.is_table and not data.is_opaque:
            self._held_as(name, role, data)
        if data.rows in self.trace.table_names and self._depths.get(data.rows, 0) <= depth:
            return
        if data.is_table and data.content is Content.VALUES and not data.is_prediction:
            self.trace.names.setdefault(data.rows, name)
            if not data.is_single:
                self.trace.table_names[data.rows], self._depths[data.rows] = name, depth

    def _discard(self, data: Data) -> None:
        """It is the first table of a split that counts: `_` may also take unwanted labels."""
        for side in data.rows.conditions[-1:]:
            if isinstance(side.cut, Cut) and data.rows not in self.trace.names:
                self.trace.discarded.add(side)

    def took_one_side(self, data: Data, results: Items) -> None:
        """As `train_test_split(X)[0]` does. The other is thrown away, unless it is taken too."""
        for side in data.rows.conditions[-1:]:
            others = (each.data.rows for each in results.items if isinstance(each, Table))
            if isinstance(side.cut, Cut) and side.cut.sides == 2 and not side.cut.folds:
                unnamed = (rows for rows in others if rows not in self.trace.names)
                if any(side.complement() in rows.conditions for rows in unnamed):
                    self.trace.discarded.add(side.complement())

    def _held_as(self, name: str, role: Role, data: Data) -> None:
        """Notices the very same table under a name for training, and then under a held-out one."""
        here = data.term, len(self.callers)
        if role is Role.TRAINING:
            self._training_tables.add(data.term)
            self._handed_in.discard(here)
            self._end_alias(data.rows)
            for part in data.rows:
                known = self.trace.for_training_if.get(part, ())
                if not known or all(contradict(path, self._branches) for path in known):
                    self.trace.for_training_if[part] = (*known, self._branches)
        elif here in self._handed_in or "eval" in name.lower():
            return  # A helper that runs a model on any rows may call them all test rows.
        elif data.term in self._training_tables:
            self.trace.aliases.setdefault(data.rows, Alias(name, new_serial(), self.callers[:1]))

    def _end_alias(self, rows: Rows) -> None:
        """What one experiment watched may be the training rows of the next."""
        alias = self.trace.aliases.get(rows)
        is_over = alias and alias.since < self.last_training and alias.until == math.inf
        if alias and is_over and alias.callers not in ((), self.callers[:1]):
            self.trace.aliases[rows] = alias._replace(until=new_serial())

    def _claim_entries(self, entries: Entries, name: str, depth: int) -> None:
        for key, entry in entries.entries.items():
            last = entry.data.rows.conditions[-1:] if isinstance(entry, Table) else ()
            is_drawn = any(isinstance(c.cut, Cut) for c in last)  # A library may have named it.
            if isinstance(key, str) and not is_drawn and (role := role_of_part(key)):
                self.claim(entry, Claim(role, f'{name}["{key}"]', depth, True))

    def claim(self, value: Value, claim: Claim) -> None:
        if isinstance(value, Instance):  # Its rows are worked out when they are first used.
            value.claim = value.claim or claim
        elif isinstance(value, Items) and _is_one_set(value):
            self.claim(value.items[0], claim)
        elif isinstance(value, Table) or (isinstance(value, Items | Entries) and value.more):
            data = convert.as_data(value)
            if data is None or not data.is_table or values_of(data.marks, Kind.MODEL):
                return
            if data.content is Content.MASK:
                self.trace.roles.add(data.rows.where(*data.truth), claim)
            elif not (data.blur and data.rows in self.trace.names):  # as in `t_test = f(df)`
                self.trace.roles.add(data.rows, claim)

    def saw_columns(self, data: Data, *names: Hashable) -> None:
        self._column_names.update(names)
        if data.rest is not None:
            if data.rest.identity is None:  # A position in a computed array is none in its source.
                names = tuple(name for name in names if not isinstance(name, int))
            for source in data.rows.sources:
                source.columns.update(name for name in names if name not in data.columns)
            for origin in data.rest.origins:
                if isinstance(origin, Remainder) and origin.piece:
                    origin.source.pieces.setdefault(origin.piece, set()).update(names)

    def took(self, site: Site, conditions: Conditions, mask: Data | None = None) -> None:
        for condition in conditions:
            self.trace.taken.setdefault(condition, Taking(site, self.path, mask))

    def family(self, prefix: str = "") -> Family:
        """New columns, which cannot be any that the code has named before."""
        return Family(prefix, new_serial(), frozenset(self._column_names))


def _is_one_set(held: Items) -> bool:
    """As in `test = (X, y)`."""
    tables = [item.data for item in held.items if isinstance(item, Table) and item.data.is_table]
    is_pair = held.more is None and len(tables) == len(held.items) == 2
    return is_pair and tables[0].rows.overlaps(tables[1].rows)
