"""What the code says that rows are for: training, validation or test. Only this reads such words.

A role comes from a library's declaration or a literal, which name a source; from a key; and from
the variables that hold the rows. It travels with the rows, and a traced origin overrules it.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from leaklint.domain.conditions import Condition, Cut
from leaklint.domain.rows import Part, Rows


class Role(IntEnum):
    TRAINING = auto()
    VALIDATION = auto()
    TEST = auto()


_STEMS = {
    Role.TRAINING: "train(?:ing|val)?",
    Role.VALIDATION: "val(?:id|idate|idation)?|holdout",
    Role.TEST: "test(?:ing)?",
}
_HOLDER = "(?:data)?(?:set|loader)|data|d[fsl]|iter|gen|[xy]"
_WORDS = {
    role: re.compile(f"(?:df|[xy])?(?:{stem})(?:{_HOLDER})?") for role, stem in _STEMS.items()
}
# These mean validation only where they lead, as in `dev_set` and not in `std_dev`.
_LEADING = ("dev", "eval")
_DEV = re.compile(r"(?:[xy]|df|data|dataset|loader) dev\b")
_TABLE = "features|labels?|images|inputs|targets?|mask|idx|index|indices|ids|loader|dataset"
_KEY = re.compile(
    rf"""(?:(?P<array>[xy])_?|df_|data_|idx_|\d)?(?:{"|".join(_STEMS.values())}|dev|eval)
    (?(array)(?:[_\d]\w*)?|(?:_?(?:{_HOLDER}|{_TABLE}))?)""",
    re.IGNORECASE | re.VERBOSE,
)
# These are told from other abbreviations only by the word beside them, as in `X_te`.
_SHORT = {"tr": "train", "trn": "train", "te": "test", "tst": "test"}
_BESIDE_SHORT = re.compile(f"{_HOLDER}|{_TABLE}|csv|txt|npy")
_ANSWER = re.compile(r"(?i)answer|solution|ground_?truth|expected|^(?:gold|label|target)s?$")
_PASSAGE = re.compile(
    r"(?i)context|passage|paragraph|document|article|evidence|chunk|source|title|choices|options"
    r"|candidates|^(?:text|content|body|url)s?$|(?:^|_)(?:doc|id|type)s?(?:$|_)"
)
_BY_ROLE = object()  # the cut between rows of which only the roles are known


@lru_cache(maxsize=4096)
def role_of(name: str) -> Role | None:
    """What the name of a variable or a file says."""
    words = re.findall(r"[a-z]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower())
    if words == ["val"]:  # a value
        return None
    if len(words) == 2 and any(map(_BESIDE_SHORT.fullmatch, words)):
        words = [_SHORT.get(word, word) for word in words]
    found = {role for role, pattern in _WORDS.items() if any(map(pattern.fullmatch, words))}
    if not found and len(words) > 1 and (words[0] in _LEADING or _DEV.match(" ".join(words))):
        return Role.VALIDATION
    return min(found) if found and (Role.TRAINING not in found or len(found) == 1) else None


@lru_cache(maxsize=1024)
def role_of_part(key: str) -> Role | None:
    """What a key or an argument says, if it is a whole table's: `X_test`, not `test_score`."""
    return role_of(f"{key} set") if _KEY.fullmatch(key) else None


def role_of_array(key: str) -> Role | None:
    """What a key says in an archive of arrays, where each is a whole table: `I_tr`, `test_seq`."""
    *start, last = key.split("_")
    return role_of_part(key) or role_of(
        "_".join([*start, _SHORT.get(last, last)]) if start else key
    )


def word_of_flag(name: str, value: object) -> str | None:
    """What an argument such as `train=False` calls the rows, as a published data set has it."""
    if name in ("train", "is_train", "training") and isinstance(value, bool):
        return "train" if value else "test" if name == "train" else "validation"
    return "test" if name in ("test", "is_test") and value is True else None


def is_held_out(name: str) -> bool:
    return role_of(name) in (Role.VALIDATION, Role.TEST)


def is_answer(column: Hashable) -> bool:
    """Whether the name of a column says that it holds the right answers."""
    return isinstance(column, str) and bool(_ANSWER.search(column)) and not is_passage(column)


def is_passage(column: Hashable) -> bool:
    """Whether it says that they are to be found there, or among these."""
    return isinstance(column, str) and bool(_PASSAGE.search(column))


def part_for(role: Role) -> Condition:
    """Where their origin is lost, rows of different roles are taken to be apart."""
    return Condition.one_of(_BY_ROLE, role)


def is_by_role(condition: Condition) -> bool:
    return condition.cut is _BY_ROLE


class Claim(NamedTuple):
    """`word` is what said so, and `depth` how many calls deep."""

    role: Role
    word: str
    depth: int = 0
    is_variable: bool = False


@dataclass
class Roles:
    _claims: dict[Hashable, Claim] = field(default_factory=dict)  # by part, or by side of a split
    speaks_of_held_out: bool = False  # whether any rows were called so, rightly or not

    def __copy__(self) -> Roles:
        return replace(self, _claims=dict(self._claims))

    def add(self, rows: Rows, claim: Claim) -> None:
        self.speaks_of_held_out |= claim.role is not Role.TRAINING
        if claim.role is Role.TEST and all(map(self._validates_beside_a_test, rows)):
            return  # as with `test_x` for a batch of validation rows
        for part in rows:
            is_side = bool(part.conditions) and isinstance(part.conditions[-1].cut, Cut)
            old = self._own(part)
            if old and not (_overrules(claim, old, is_side) or _is_misnamed(part, claim, old)):
                continue
            self._claims[part] = claim
            if is_side:
                self._claims[part.conditions[-1]] = claim

    def pass_on(self, positions: Rows, picked: Rows) -> None:
        """A role that they only inherit stays open to a name that they get later."""
        if (claim := self.of(positions)) and claim != self.of(picked):
            self.add(picked, claim)

    def of(self, rows: Rows) -> Claim | None:
        """The role that all these rows have."""
        claims = [self._inherited(part) for part in rows]
        roles = {claim.role if claim else None for claim in claims}
        return claims[0] if len(roles) == 1 else None

    def may_be_any(self, rows: Rows) -> bool:
        """They are an argument that no call gives, and whose name says nothing."""
        return rows.is_never_given and self.of(rows) is None

    def of_side(self, side: Condition) -> Role | None:
        claim = self._claims.get(side)
        return claim and claim.role

    def is_own(self, rows: Rows) -> bool:
        """Whether these very rows were given their role, and not a table that they come from."""
        return all(map(self._own, rows))

    def has_held_out(self, besides: Rows) -> bool:
        """Whether some rows that are apart from these are known to be held out."""
        return any(not besides.overlaps(Rows((part,))) for part in self._held_out())

    def has_side_within(self, rows: Rows) -> bool:
        """Whether a split has held out some of these rows."""
        return any(part.sides and Rows((part,)).within(rows) for part in self._held_out())

    def _held_out(self) -> Iterator[Part]:
        for part, claim in self._claims.items():
            if isinstance(part, Part) and claim.role is not Role.TRAINING:
                yield part

    def _validates_beside_a_test(self, part: Part) -> bool:
        """Whether these are validation rows, and other rows are the test part already."""
        if not (claim := self._inherited(part)) or claim.role is not Role.VALIDATION:
            return False
        return any(
            isinstance(other, Part)
            and said.role is Role.TEST
            and (other.source is part.source or role_of(other.source.name) is Role.TEST)
            and not (other.within(part) or part.within(other))
            for other, said in self._claims.items()
        )

    def _own(self, part: Part) -> Claim | None:
        if claim := self._claims.get(part):
            return claim
        if not part.conditions:
            role = role_of(part.source.name) or role_of_part(part.source.name)
            return Claim(role, part.source.name) if role else None
        last = part.conditions[-1]
        if last.cut is _BY_ROLE and isinstance(side := next(iter(last.side)), Role):
            return Claim(side, side.name.lower())
        return self._claims.get(last)

    def _inherited(self, part: Part) -> Claim | None:
        """That of the smallest table that the part was taken from, unless a split came between."""
        for count in reversed(range(len(part.conditions) + 1)):
            if claim := self._own(Part(part.source, part.conditions[:count])):
                since = [c for c in part.conditions[count:] if isinstance(c.cut, Cut)]
                is_kept = all((0 in c.side) == (claim.role is Role.TRAINING) for c in since)
                return claim if is_kept else None
        return None


def _overrules(new: Claim, old: Claim, is_side: bool) -> bool:
    """Rows that go by both held-out names are test rows. What a helper calls the rows that it is
    given says nothing: `evaluate(test_loader)` may get validation rows."""
    if is_side and _is_default_key(new) != _is_default_key(old):
        return _is_default_key(old) and new.depth <= old.depth
    is_promotion = old.role is Role.VALIDATION and new.role is Role.TEST
    is_same = (
        old.role is new.role and new.is_variable and (new.depth < old.depth or not old.is_variable)
    )
    return is_same or (is_promotion and new.depth <= old.depth)


def _is_misnamed(part: Part, new: Claim, old: Claim) -> bool:
    """A helper that loads any file may call each `X_train`. Its caller knows better."""
    is_local = old.is_variable and old.role is Role.TRAINING and new.depth < old.depth
    return is_local and not part.conditions and not role_of(part.source.name)


def _is_default_key(claim: Claim) -> bool:
    """Hugging Face calls the held-out side of any split so. The user's own word goes first."""
    return claim.word.endswith('["test"]')
