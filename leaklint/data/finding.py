"""What a check reports."""

from dataclasses import dataclass

from leaklint.core.diagnostic import Diagnostic


@dataclass(frozen=True, kw_only=True, repr=False)
class Finding(Diagnostic):
    """A `Diagnostic` that stands on a table.

    It concerns `count` held-out rows, which are a `share` of all, where `chance` is the share to
    expect without the leak. `rows` are the first few, counted from 1. A finding on the columns
    themselves has none of these.
    """

    count: int | None = None
    share: float | None = None
    chance: float | None = None
    rows: tuple[int, ...] = ()

    @property
    def details(self) -> dict[str, object]:
        names = ("columns", "count", "share", "chance", "rows")
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        """A failed `assert` shows this."""
        return f"<{self.code} {self.message}. {self.help}>"
