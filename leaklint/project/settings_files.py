"""Settings files as plain data. Nothing in one is evaluated, and none can take long to read."""

import json
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

MAX_SIZE = 200_000  # bytes
MAX_VALUES = 20_000  # with each alias written out
_MAX_DEPTH = 32
UNKNOWN = ...  # stands for a value with a tag that only the user's own loader knows


class Parsed(NamedTuple):
    """`fault` says, as a clause, why there is no `data`."""

    data: Any = None
    fault: str = ""
    text: str = ""
    size: int = 0  # in values


class _TooLargeError(ValueError):
    pass


@lru_cache(maxsize=128)
def parse(content: bytes | str, form: str) -> Parsed:
    """The data is shared between callers, who must not change it."""
    try:
        text = (
            content
            if isinstance(content, str)
            else content.decode(json.detect_encoding(content), "replace")
        )
        data = _PARSERS[form](text)
        size = _measure(data, _members)
    except _TooLargeError as error:
        return Parsed(fault=str(error))
    except RecursionError:
        return Parsed(fault=f"it nests deeper than the limit of {_MAX_DEPTH}")
    except Exception:  # Each parser has errors of its own, and lets others through.
        return Parsed(fault=f"it is not valid {form}")
    return Parsed(data, text=text, size=size)


def _measure(top: Any, members: Callable[[Any], Iterable[Any]]) -> int:
    level, count = [top], 0
    for _ in range(_MAX_DEPTH):
        below: list[Any] = []
        for each in level:
            below += members(each)
            if count + len(below) > MAX_VALUES:
                raise _TooLargeError(f"it has more than the limit of {MAX_VALUES:,} values")
        level, count = below, count + len(below)
    if level:
        raise RecursionError
    return count


def _members(data: Any) -> Iterable[Any]:
    return data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()


def _yaml(text: str) -> Any:
    import yaml  # Slow to import, and few programs need it.

    class Loader(yaml.SafeLoader):
        def fetch_more_tokens(self) -> None:
            if self.flow_level > _MAX_DEPTH:  # Each open bracket slows all that follows.
                raise RecursionError
            super().fetch_more_tokens()

    def nodes_in(node: yaml.Node) -> Iterable[yaml.Node]:
        if isinstance(node, yaml.MappingNode):
            return [part for pair in node.value for part in pair]
        return node.value if isinstance(node, yaml.SequenceNode) else ()

    Loader.add_multi_constructor("", lambda *_: UNKNOWN)
    loader = Loader(text)
    if (node := loader.get_single_node()) is None:
        return {}
    _measure(node, nodes_in)  # before any alias is merged
    return loader.construct_document(node)


def _toml(text: str) -> Any:
    import tomllib

    return tomllib.loads(text)


def _ini(text: str) -> Any:
    from configparser import RawConfigParser

    parser = RawConfigParser(strict=False, allow_no_value=True, default_section="\0")
    parser.read_string(text)
    return {name: dict(parser[name]) for name in parser.sections()}


_PARSERS: dict[str, Callable[[str], Any]] = {
    "YAML": _yaml,
    "JSON": json.loads,
    "TOML": _toml,
    "INI": _ini,
}
