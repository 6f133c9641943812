"""Which programs must run before another, because they write the data that it reads."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from leaklint.engine.result import FileResult

_PAIRS_PER_FILE = 8  # of a reader and a writer, for each file that reads or writes one table


class Handovers:
    def __init__(self, results: Collection[FileResult]) -> None:
        self._reads: dict[Path, set[Path]] = defaultdict(set)
        self._writers: dict[Path, dict[object, Path]] = defaultdict(dict)
        for result in sorted(results, key=lambda result: result.path, reverse=True):
            for written in result.writes:  # Of those that write the same copy, one will do.
                self._writers[written.path][written.gist or result.path] = result.path
        for result in results:  # A path means the first of its places to which another writes.
            for places in result.reads:
                written_to = (p for p in places if self._candidates(p, result.path))
                self._reads[result.path].add(next(written_to, places[0]))
        self._readers = Counter(data for reads in self._reads.values() for data in reads)
        self.left_out: dict[Path, Path] = {}  # readers that have too many writers, and of what

    def __iter__(self) -> Iterator[tuple[Path, tuple[Path, ...]]]:
        """Each reader with its likeliest writers, and then with each other writer in turn."""
        for reader in sorted(self._reads):
            usual = self._before(reader, {reader}, set())
            orders = {usual: None} if usual else {}
            for data in sorted(self._reads[reader]):
                _, *others = self._candidates(data, reader) or [reader]
                limit = _PAIRS_PER_FILE * (1 + len(others) // self._readers[data])
                if others[limit:]:
                    self.left_out[reader] = data
                for writer in others[:limit]:
                    own = (*self._before(writer, {reader, writer}, {data}), writer)
                    orders[(*(path for path in usual if path not in own), *own)] = None
            yield from ((reader, order) for order in orders)

    def _candidates(self, data: Path, reader: Path) -> list[Path]:
        """First the one before the reader by name, as in `01_clean.py`, or else the last."""
        writers = sorted(set(self._writers[data].values()) - {reader}, reverse=True)
        return sorted(writers, key=lambda writer: writer > reader)

    def _before(self, reader: Path, seen: set[Path], followed: set[Path]) -> tuple[Path, ...]:
        """Each writer after its own writers. No file and no table is gone back to twice."""
        order: list[Path] = []
        stack = [(reader, iter(sorted(self._reads[reader])))]
        while stack:
            path, tables = stack[-1]
            if (data := next(tables, None)) is None:
                order.append(stack.pop()[0])
            elif data not in followed:
                followed.add(data)
                for writer in set(self._candidates(data, path)[:1]) - seen:
                    seen.add(writer)
                    stack.append((writer, iter(sorted(self._reads[writer]))))
        return tuple(order[:-1])
