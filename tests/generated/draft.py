"""A program while it is being written."""

from dataclasses import dataclass, field
from random import Random
from string import Template


@dataclass
class Side:
    """The variables for some rows. `labels` is None for as long as the table holds them."""

    table: str
    labels: str | None = None
    scored: bool = True  # False for rows that come without labels

    @property
    def y(self):
        return self.labels or f"{self.table}['label']"


@dataclass
class Draft:
    rng: Random
    sides: list[Side] = field(default_factory=list)  # all rows, or training and held-out rows
    whole: Side | None = None  # after a split, all rows, while their columns match the sides'
    is_frame: bool = True
    helpers: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    loop: int | None = None  # the statement that opens a fold loop around all that follow
    taken: set[str] = field(default_factory=set)

    def pick(self, *options):
        return self.rng.choice(options)

    def chance(self, percent):
        return self.rng.randrange(100) >= 100 - percent  # shrinks to False

    def name(self, *stems):
        name = stem = self.pick(*stems)
        while name in self.taken:
            name = f"{stem}_{len(self.taken)}"
            stem = name
        self.taken.add(name)
        return name

    def write(self, *templates, **names):
        self.statements += [fill(template, **names) for template in templates]


def fill(template, **names):
    return Template(template).safe_substitute(names)
