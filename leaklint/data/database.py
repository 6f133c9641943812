"""The engine. It spills to a temporary folder, and downloads nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

_MEMORY = "1200MB"


@dataclass(frozen=True)
class Database:
    connection: duckdb.DuckDBPyConnection
    scratch: Path

    def run(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql, parameters).fetchall()

    def row(self, sql: str, *parameters: object) -> tuple[Any, ...]:
        return self.run(sql, *parameters)[0]

    def value(self, sql: str, *parameters: object) -> Any:
        """That of the first row, or None if there is none."""
        return next((row[0] for row in self.run(sql, *parameters)), None)


@contextmanager
def open_database() -> Iterator[Database]:
    with TemporaryDirectory(prefix="leaklint-") as scratch:
        settings: dict[str, Any] = {
            "memory_limit": _MEMORY,
            "temp_directory": scratch,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "enable_external_file_cache": False,
        }
        with duckdb.connect(config=settings) as connection:
            database = Database(connection, Path(scratch))
            database.run("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
            yield database
