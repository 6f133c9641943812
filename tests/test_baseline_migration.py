"""A baseline of format version 1 goes on accepting what it accepted."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from command import places, run

from leaklint.config.lookup import Config, Overrides
from leaklint.engine.baseline import revision, without_accepted
from leaklint.engine.fingerprint import fingerprint
from leaklint.engine.runner import run_paths

STORED = Path(__file__).parent / "cases" / "stored"
OLD = ("--baseline", "baseline-1.json")


@pytest.fixture
def project(write):
    return shutil.copytree(STORED / "project", write({}), dirs_exist_ok=True)


def entries():
    return json.loads(Path("baseline-1.json").read_bytes())["findings"]


@pytest.mark.parametrize("saved", [bytes, lambda b: b"\xef\xbb\xbf" + b.replace(b"\n", b"\r\n")])
def test_it_opens_however_it_was_saved(write, saved):
    write({"accepted.py": (STORED / "accepted.py").read_bytes()})
    write({"baseline-1.json": saved((STORED / "baseline-1.json").read_bytes())})
    assert len(places()) == len(entries()) > 1
    assert places(*OLD) == []


def test_it_opens_whole(project):
    assert {place[0] for place in places()} == {entry[1] for entry in entries()}
    result = run(*OLD)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "stale" not in result.stderr
    assert "run `--prune-baseline`" in result.stderr


@pytest.mark.parametrize("rewriting", [[*OLD, "--prune-baseline"], ["--write-baseline", OLD[1]]])
def test_rewriting_bounds_each_entry_and_loses_none(project, rewriting):
    before = [entry[:2] for entry in entries()]
    run(*rewriting, "steps.py", "jobs/daily.py")
    assert places(*OLD) == []
    assert {entry["file"] for entry in entries() if "statement" in entry} == {"steps.py"}
    assert "version 1" not in run(*rewriting).stderr
    assert [[entry["file"], entry["rule"]] for entry in entries()] == before
    assert places(*OLD) == []
    shutil.copy("jobs/daily.py", "jobs/monthly.py")
    assert [place[0] for place in places(*OLD)] == ["LK101"]


@pytest.mark.parametrize("kept", [[0], [1], [0, 1]])
def test_an_entry_for_any_repeat_accepts_the_finding(write, kept):
    root = write({"accepted.py": (STORED / "accepted.py").read_bytes()})
    config = Config(Overrides(baseline=root / "old.json"))
    report = run_paths([root], Config())
    first, second = (replace(found, code="LK101") for found in report.diagnostics)
    report = replace(report, diagnostics=(first, second))
    old = [["accepted.py", "LK101", fingerprint(d, report.sources)] for d in report.diagnostics]
    write({"old.json": json.dumps({"version": 1, "findings": [old[index] for index in kept]})})
    merged = replace(report, diagnostics=(replace(first, repeats=(second.span,)),))

    def judged(report):
        return without_accepted(report, report.linted, config)

    assert judged(merged).diagnostics == ()
    [pruned] = revision.pruned(judged(merged), [root], config)
    assert (pruned.stale, len(pruned.entries)) == (0, 2)
    pruned.save()
    assert judged(merged).diagnostics == judged(report).diagnostics == ()
    revision.accepting(
        root / "old.json", replace(report, diagnostics=(first,)), [root], config
    ).save()
    assert "new since the baseline: the place `" in judged(merged).diagnostics[0].message
