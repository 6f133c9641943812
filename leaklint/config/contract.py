"""What code cannot show, and the user states in the settings."""

from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any, Self

# The audit page asks these of a person. An answer is shown there, and changes no finding.
QUESTIONS = {
    "target": "What exactly is predicted, and how is its label made?",
    "unit": "What is one row, when is the prediction made, and how far ahead does it look?",
    "timing": "Was each feature known, as it stands here, when the prediction would be made?",
    "identifiers": "Which columns name a row, or arise after the decision?",
    "groups": "Can one case, person or device have several rows, and so land on both sides?",
    "preparation": "Was the data imputed, scaled, selected or resampled before this code loads it?",
    "scenario": "Will the model meet new entities or later dates, and does the split test that?",
    "test-set": "Was any feature, setting or model chosen after a look at the test score?",
    "versions": "Where are the versions of the data and the libraries, and the seeds, recorded?",
    "risks": "What could still make the number too good?",
}


@dataclass(frozen=True)
class Contract:
    """Column names. `forbidden` holds exact names or glob patterns, in any letter case."""

    # By the keys of QUESTIONS. Of two for one key, the last counts.
    answers: tuple[tuple[str, str], ...] = field(default=(), kw_only=True)
    target: str | None = None
    forbidden: tuple[str, ...] = ()
    group: str | None = None
    time: str | None = None
    id: str | None = None
    text: tuple[str, ...] = ()

    def forbids(self, column: str) -> bool:
        return any(fnmatchcase(column.lower(), pattern) for pattern in self.forbidden_globs)

    def updated(self, **changes: Any) -> Self:
        """Answers are replaced one by one."""
        return replace(self, **changes | {"answers": self.answers + changes.get("answers", ())})

    @property
    def forbidden_globs(self) -> list[str]:
        """In lower case. Brackets are read both as a set and as themselves: `refund [EUR]`."""
        entries = (entry.lower() for entry in self.forbidden)
        return list(dict.fromkeys(g for e in entries for g in (e, e.replace("[", "[[]"))))


@dataclass(frozen=True)
class Declarations:
    """Dotted names of functions and classes that leaklint's own tables do not know."""

    splitters: tuple[str, ...] = ()
    transformers: tuple[str, ...] = ()
    stateless: tuple[str, ...] = ()
