"""The settings `extend`, `required-version` and `levels`."""

import json

import pytest
from command import places, run

from leaklint import __version__
from leaklint.config.contract import Contract
from leaklint.config.lookup import Config

TABLE = "[tool.leaklint]\n"
CHILD = TABLE + 'extend = "../pyproject.toml"\n'


def settings(write, base, own):
    root = write({"pyproject.toml": TABLE + base, "team/pyproject.toml": CHILD + own})
    return Config().settings_for(root / "team" / "a.py")


def test_a_key_is_inherited_unless_it_is_stated(write, tmp_path):
    base = 'fail-on = "error"\nmin-impact = "high"\nbaseline = "b.json"\nsplitters = ["a.b"]'
    found = settings(write, base, 'min-impact = "low"\nstateless = ["c.d"]')
    assert (found.fail_on, found.min_impact, found.baseline) == (
        "error",
        "low",
        tmp_path / "b.json",
    )
    assert (found.declared.splitters, found.declared.stateless) == (("a.b",), ("c.d",))


def test_ignored_rules_add_up_until_a_select_starts_anew(write):
    assert {"LK101", "LK102"}.isdisjoint(
        settings(write, 'ignore = ["LK101"]', 'ignore = ["LK102"]').codes
    )
    assert "LK101" in settings(write, 'ignore = ["LK101"]', 'select = ["LK1"]').codes


def test_the_contract_is_merged_key_by_key(write):
    base = 'contract = { target = "y", group = "id", answers = { unit = "a", risks = "b" } }'
    contract = settings(write, base, 'contract = { group = "", answers.unit = "c" }').contract
    assert contract == Contract("y", answers=contract.answers)
    assert dict(contract.answers) == {"unit": "c", "risks": "b"}


def test_patterns_start_at_the_file_that_states_them(write, leak, monkeypatch):
    monkeypatch.setenv("SHARED", "..")
    own = TABLE + 'extend = "$SHARED/leaklint.toml"'
    files = {"leaklint.toml": 'exclude = ["team/old.py"]', "team/pyproject.toml": own}
    write(files | {"team/old.py": leak, "team/new.py": leak})
    assert [place[1] for place in places()] == ["team/new.py"]


@pytest.mark.parametrize(
    ("own", "words"),
    [
        ('extend = "pyproject.toml"', "It extends itself"),
        ('extend = "gone.toml"', "gone.toml: No such file"),
        ('extend = "other/pyproject.toml"', "no [tool.leaklint] table to extend"),
        ('extend = ["a"]', "must be a string"),
        ('required-version = ">=99"\nlater-key = 1', f"`>=99`, but this is leaklint {__version__}"),
        ('required-version = "0.0.1"', "`==0.0.1`, but"),
        ('required-version = "new"', "must be like"),
        ('levels = { LK101 = "note" }', 'must be "error" or "warning"'),
        ('levels = { LK999 = "error" }', "Unknown rule"),
        ('contract.answers.units = "a"', "Did you mean `unit`?"),
    ],
)
def test_a_wrong_setting_stops_the_run(write, own, words):
    write({"pyproject.toml": TABLE + own, "other/pyproject.toml": "", "a.py": ""})
    result = run()
    assert result.exit_code == 2
    assert words in result.stderr


def test_a_version_that_fits_passes(write):
    write({"pyproject.toml": f'{TABLE}required-version = ">={__version__}, <99"', "a.py": ""})
    assert run().exit_code == 0


@pytest.mark.parametrize(
    ("own", "level", "status"), [("", "warning", 0), ('fit-before-split = "error"', "error", 1)]
)
def test_the_level_of_a_rule_decides_the_status(write, leak, own, level, status):
    levels = f'fail-on = "error"\n[tool.leaklint.levels]\n{own}\nLK1 = "warning"'
    write({"pyproject.toml": TABLE + levels, "a.py": leak})
    result = run("--output-format", "json")
    assert (json.loads(result.stdout)[0]["level"], result.exit_code) == (level, status)
