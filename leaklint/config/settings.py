"""The `[tool.leaklint]` table: its meaning and its validation."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from pathlib import Path
from typing import Any, TypeVar, get_args

from leaklint.config.contract import QUESTIONS, Contract, Declarations
from leaklint.config.patterns import FileSet, Patterns
from leaklint.config.selection import Selection, codes_of, default_codes
from leaklint.core.diagnostic import Diagnostic, Level
from leaklint.core.errors import ConfigError, did_you_mean
from leaklint.core.files import digest
from leaklint.core.impact import IMPACTS, Impact, rank

T = TypeVar("T")

KEYS = (
    "select",
    "extend-select",
    "ignore",
    "per-file-ignores",
    "exclude",
    "force-exclude",
    "lint-tests",
    "src",
    "fail-on",
    "min-impact",
    "levels",
    "baseline",
    "splitters",
    "transformers",
    "stateless",
    "contract",
    "per-file-contracts",
    "extend",
    "required-version",
)
CONTRACT_KEYS = ("target", "forbidden", "group", "time", "id", "text")


@dataclass(frozen=True)
class Settings:
    """The cache tells settings apart by their `repr`, so they hold no set and no address.

    What only sorts the findings once they are made is left out of it.
    """

    file: Path | None = field(default=None, repr=False)
    selections: tuple[Selection, ...] = ()
    per_file_ignores: tuple[tuple[FileSet, tuple[str, ...]], ...] = ()
    exclude: tuple[Patterns, ...] = ()
    force_exclude: bool = field(default=False, repr=False)
    lint_tests: bool = False
    src: tuple[Path, ...] = ()
    fail_on: Level = field(default="warning", repr=False)
    min_impact: Impact = field(default="low", repr=False)
    levels: Mapping[str, Level] = field(default_factory=dict, repr=False)
    baseline: Path | None = field(default=None, repr=False)
    declared: Declarations = field(default_factory=Declarations)
    contract: Contract = field(default_factory=Contract)
    per_file_contracts: tuple[tuple[FileSet, Mapping[str, Any]], ...] = ()

    @cached_property
    def codes(self) -> frozenset[str]:
        return reduce(lambda codes, layer: layer.apply(codes), self.selections, default_codes())

    @cached_property
    def fingerprint(self) -> str:
        return digest(repr(self))

    def codes_for(self, path: Path) -> frozenset[str]:
        ignored = (codes for files, codes in self.per_file_ignores if path in files)
        return self.codes.difference(*ignored)

    def contract_for(self, path: Path) -> Contract:
        contract = self.contract
        for files, changes in self.per_file_contracts:
            if path in files:
                contract = contract.updated(**changes)
        return contract

    def excludes(self, path: Path) -> bool:
        return any(patterns.verdict(path) for patterns in self.exclude)

    def shows(self, found: Diagnostic) -> bool:
        return rank(found.impact) >= rank(self.min_impact)

    def silencer(self, found: Diagnostic) -> str | None:
        """The key or the option that leaves a finding out. The last selection is of the options."""
        path, code = found.span.path, found.code
        if code not in self.codes:
            for layer in reversed(self.selections):
                if code not in layer.apply(frozenset([code])):
                    key = "ignore" if code in _codes(layer.ignore) else "select"
                    return f"--{key}" if layer is self.selections[-1] else key
        elif code not in self.codes_for(path):
            return "per-file-ignores"
        elif not self.shows(found):
            return "min-impact"
        return "exclude" if self.excludes(path) else None

    def with_level(self, found: Diagnostic) -> Diagnostic:
        return replace(found, level=self.levels[found.code]) if found.code in self.levels else found

    def fails(self, level: Level) -> bool:
        return level == "error" or self.fail_on == "warning"


def parse_settings(values: object, root: Path) -> Settings:
    """File patterns are relative to `root`."""
    table = _Table("tool.leaklint", values, KEYS)
    selection = Selection(
        table.strings("select") if "select" in table.values else None,
        table.strings("extend-select"),
        table.strings("ignore"),
    )
    ignores, contracts = table.table("per-file-ignores"), table.table("per-file-contracts")
    baseline = table.get("baseline", "", "the path of a file", _is_path)
    src: Sequence[str] = table.get("src", (), "a list of folders", _is_list_of(_is_path))
    return Settings(
        selections=(selection,),
        per_file_ignores=tuple(
            (FileSet.of(root, glob), _codes(ignores.strings(glob))) for glob in ignores.values
        ),
        exclude=(Patterns.of(root, table.strings("exclude")),),
        force_exclude=table.get("force-exclude", False, "true or false", _is(bool)),
        lint_tests=table.get("lint-tests", False, "true or false", _is(bool)),
        src=tuple(root / folder for folder in src),
        fail_on=table.get("fail-on", "warning", '"error" or "warning"', _is_level),
        min_impact=table.get("min-impact", "low", '"low", "medium" or "high"', _is_impact),
        levels=_levels(table.table("levels")),
        baseline=root / baseline if baseline else None,
        declared=Declarations(
            table.dotted_names("splitters"),
            table.dotted_names("transformers"),
            table.dotted_names("stateless"),
        ),
        contract=Contract(**_contract_fields(table, "contract")),
        per_file_contracts=tuple(
            (FileSet.of(root, glob), _contract_fields(contracts, glob)) for glob in contracts.values
        ),
    )


class _Table:
    """A TOML table whose accessors name the key and the expected type when a value is wrong."""

    def __init__(self, name: str, values: object, keys: Collection[str] | None) -> None:
        if not isinstance(values, dict):
            raise ConfigError(f"`{name}` must be a table, not {values!r}.")
        self.name = name
        self.values: dict[str, Any] = values
        for key in values:
            if keys is not None and key not in keys:
                hint = did_you_mean(key, keys, f"The keys are: {', '.join(keys)}.")
                raise ConfigError(f"Unknown key `{key}` in [{name}]. {hint}")

    def get(self, key: str, default: T, expected: str, is_valid: Callable[[Any], bool]) -> T:
        value: T = self.values.get(key, default)
        if key in self.values and not is_valid(value):
            raise ConfigError(f"`{key}` in [{self.name}] must be {expected}, not {value!r}.")
        return value

    def table(self, key: str, keys: Collection[str] | None = None) -> "_Table":
        return _Table(f"{self.name}.{key}", self.values.get(key, {}), keys)

    def strings(self, key: str) -> tuple[str, ...]:
        return tuple(self.get(key, (), "a list of strings", _is_list_of(_is(str))))

    def dotted_names(self, key: str) -> tuple[str, ...]:
        expected = 'a list of dotted names, like ["package.module.name"]'
        return tuple(self.get(key, (), expected, _is_list_of(_is_dotted_name)))


def _codes(selectors: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(code for selector in selectors for code in codes_of(selector)))


def _levels(table: _Table) -> dict[str, Level]:
    """The more specific selector wins."""
    levels: dict[str, Level] = {}
    for selector in sorted(table.values, key=lambda selector: -len(codes_of(selector))):
        level: Level = table.get(selector, "error", '"error" or "warning"', _is_level)
        levels |= dict.fromkeys(sorted(codes_of(selector)), level)
    return levels


def _contract_fields(outer: _Table, name: str) -> dict[str, Any]:
    table = outer.table(name, (*CONTRACT_KEYS, "answers"))
    answers = table.table("answers", QUESTIONS)
    given = tuple((key, answers.get(key, "", "text", _is(str)).strip()) for key in answers.values)
    columns = {key: value for key, value in table.values.items() if key != "answers"}
    return _columns(_Table(table.name, columns, None)) | {"answers": given}


def _columns(table: _Table) -> dict[str, Any]:
    """An empty string takes back a column that a wider contract names."""
    return {
        key: table.strings(key)
        if key in ("forbidden", "text")
        else table.get(key, "", "the name of a column", _is(str)) or None
        for key in table.values
    }


def _is(kind: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, kind)


def _is_list_of(is_valid: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(map(is_valid, value))


def _is_path(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def _is_level(value: object) -> bool:
    return value in get_args(Level)


def _is_impact(value: object) -> bool:
    return value in IMPACTS


def _is_dotted_name(value: object) -> bool:
    return isinstance(value, str) and all(part.isidentifier() for part in value.split("."))
