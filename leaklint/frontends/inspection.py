"""The options that show what a run would do, or how it understood a file."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from leaklint.config.lookup import Config
from leaklint.core.errors import ConfigError
from leaklint.core.files import absolute
from leaklint.engine.discovery import discover
from leaklint.engine.executor import RunOptions
from leaklint.engine.plan import Plan
from leaklint.engine.runner import index_for, run_paths
from leaklint.frontends import passes
from leaklint.report.terminal import printable


def files(paths: Sequence[Path], config: Config) -> str:
    return _lines(map(str, _files(paths, config)))


def settings(paths: Sequence[Path], config: Config) -> str:
    """Those of the first file."""
    if not (found := _files(paths, config)):
        raise ConfigError("There is no script or notebook under the given paths.")
    path = found[0]
    own = config.settings_for(path)
    values = {
        "rules": sorted(own.codes_for(path)),
        "exclude": [line for patterns in own.exclude for line in patterns.lines],
        "force-exclude": own.force_exclude,
        "lint-tests": own.lint_tests,
        "src": [str(folder) for folder in own.src],
        "fail-on": own.fail_on,
        "min-impact": own.min_impact,
        "levels": own.levels,
        "baseline": own.baseline and str(own.baseline),
        **asdict(own.declared),
        **{f"contract.{key}": value for key, value in asdict(own.contract_for(path)).items()},
        "contract.answers": dict(own.contract_for(path).answers),
    }
    head = (
        f"Resolved settings for: {path}",
        f"Settings path: {own.file or 'none, so the defaults'}",
        "",
    )
    return _lines(
        [*head, *(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in values.items())]
    )


def trace(path: Path, config: Config) -> str:
    from leaklint.report.steps import listing  # It imports the analysis.

    options = RunOptions(workers=1, short_cut=False, passes=[passes.steps])
    return listing(run_paths([path], config, options))


def _files(paths: Sequence[Path], config: Config) -> list[Path]:
    plan = Plan(config, index_for(config), set(map(absolute, paths)))
    found = discover(paths or [Path()], config)
    return [path for path in found if config.settings_for(path) and plan.counts(path)]


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)
