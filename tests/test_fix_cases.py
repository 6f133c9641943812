"""The pages under `cases/repairs`: programs before and after `--fix`, and those it leaves alone."""

import re
import warnings
from pathlib import Path

import pandas as pd
import pytest
from generated import data
from generated.judge import Reaction, judge
from generated.repairs import computes_the_same

from leaklint import lint_source
from leaklint.config.lookup import Config
from leaklint.fix.proposal import REPAIRABLE
from leaklint.frontends.repairing import repaired

PAGES = Path(__file__).parent / "cases" / "repairs"
BLOCK = r"```{}\n(.*?)^```"
FLAGS = re.MULTILINE | re.DOTALL
PRELUDE = re.search(BLOCK.format("python"), (PAGES / "README.md").read_text("utf-8"), FLAGS)[1]


def examples(language):
    for page in sorted(PAGES.glob("*.md")):
        pattern = r"^## ([^\n]+)\n\n" + BLOCK.format(language)
        for title, code in re.findall(pattern, page.read_text("utf-8"), FLAGS):
            yield pytest.param(code, id=f"{page.stem}: {title}")


def without(sign, diff):
    return PRELUDE + "".join(f"{line[1:]}\n" for line in diff.splitlines() if line[:1] != sign)


@pytest.mark.parametrize("diff", list(examples("diff")))
def test_repair(diff, tmp_path, monkeypatch):
    before, after = without("+", diff), without("-", diff)
    content, _ = repaired(tmp_path / "train.py", before.encode(), Config())
    assert content.decode() == after
    assert lint_source(after) == []

    monkeypatch.setattr(pd, "read_csv", lambda name: data.read(data.STUB, name))
    with warnings.catch_warnings(action="ignore"):
        exec(after, {"__name__": "__main__"})
    assert computes_the_same(before, after)
    if "predict" not in diff:  # The judge knows the held-out rows by the labels of a score.
        assert judge(after) is Reaction.NONE


@pytest.mark.parametrize("code", list(examples("python")))
def test_refusal(code):
    found = lint_source(PRELUDE + code, select=[*REPAIRABLE, "LK001"])
    assert found
    assert all(finding.no_fix and not finding.fix for finding in found)
