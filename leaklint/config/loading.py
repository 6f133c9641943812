"""Reads a settings file, with those that it extends."""

import os
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from leaklint import __version__
from leaklint.config.contract import Contract, Declarations
from leaklint.config.settings import Settings, parse_settings
from leaklint.core.errors import ConfigError
from leaklint.core.files import absolute, read_bytes

Record = TypeVar("Record", Settings, Declarations, Contract)


class SettingsFile(NamedTuple):
    """`settings` is None if the TOML `content` has no table for leaklint."""

    content: dict[str, Any]
    settings: Settings | None


def load(file: Path, extenders: tuple[str, ...] = ()) -> SettingsFile:
    """An error names each file on the way to it."""
    import tomllib  # Slow to import, and many runs have no settings.

    try:
        if (real := os.path.realpath(file)) in extenders:
            raise ConfigError("It extends itself.")
        content = tomllib.loads(read_bytes(file).decode("utf-8-sig"))
        tools = content.get("tool")
        table = tools.get("leaklint") if isinstance(tools, dict) else None
        if table is None and extenders:
            if file.name == "pyproject.toml":
                raise ConfigError("There is no [tool.leaklint] table to extend.")
            table = content
        if table is None:
            return SettingsFile(content, None)
        _require_version(_text(table, "required-version"))  # A later one may know more keys.
        settings = replace(parse_settings(table, file.parent), file=file)
        if name := _text(table, "extend"):
            path = os.path.expanduser(os.path.expandvars(name))  # noqa: PTH111
            base = load(absolute(file.parent / path), (*extenders, real)).settings
            settings = _over(base or Settings(), settings, table)
        return SettingsFile(content, settings)
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}.") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ConfigError(f"{file}: Not valid TOML: {error}.") from error
    except ConfigError as error:
        raise ConfigError(f"{file}: {error}") from error


def _text(table: object, key: str) -> str:
    value = table.get(key, "") if isinstance(table, dict) else ""
    if not isinstance(value, str) or "\0" in value:
        raise ConfigError(f"`{key}` in [tool.leaklint] must be a string, not {value!r}.")
    return value


def _require_version(wanted: str) -> None:
    if not wanted:
        return
    from packaging.specifiers import InvalidSpecifier, SpecifierSet  # Slow to import.

    try:
        versions = SpecifierSet(f"=={wanted}" if wanted[0].isdigit() else wanted)
    except InvalidSpecifier as error:
        raise ConfigError(f'`required-version` must be like ">=0.1", not {wanted!r}.') from error
    if not versions.contains(__version__, prereleases=True):
        raise ConfigError(
            f"`required-version` is `{versions}`, but this is leaklint {__version__}."
        )


def _over(base: Settings, own: Settings, table: dict[str, Any]) -> Settings:
    """A key replaces that of the base. Rules, levels and the contract are laid over its own."""
    contract = _stated(base.contract, own.contract, table.get("contract", {}))
    return replace(
        _stated(base, own, table),
        file=own.file,
        selections=base.selections + own.selections,
        levels={**base.levels, **own.levels},
        declared=_stated(base.declared, own.declared, table),
        contract=replace(contract, answers=base.contract.answers + own.contract.answers),
    )


def _stated(base: Record, own: Record, table: dict[str, Any]) -> Record:
    names = (field.name for field in fields(own) if field.name.replace("_", "-") in table)
    return replace(base, **{name: getattr(own, name) for name in names})
