"""`leaklint-data` and `check_split`: options, settings, outputs and statuses."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import command
import pandas as pd
import pytest
from tables import codes, cut, found, orders, run

from leaklint import ConfigError
from leaklint.core.codes import TABLE_CODES
from leaklint.data import check_split
from leaklint.data.checks import CHECKS
from leaklint.frontends.data_cli import main
from leaklint.report import FORMATS

ROOT = Path(__file__).parent.parent
FILES = (ROOT / "samples/tables/train.csv", ROOT / "samples/tables/test.csv")
CONTRACT = """\
[tool.leaklint.contract]
target = "churned"
id = "row"
group = "customer_id"
time = "order_date"
"""


@pytest.fixture
def contract(write):
    write({"pyproject.toml": CONTRACT, **{path.name: path.read_bytes() for path in FILES}})
    return "train.csv", "test.csv"


def found_codes(*arguments):
    return [finding["code"] for finding in found(*arguments)]


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_the_example_of_the_readme_finds_the_three_leaks(monkeypatch):
    monkeypatch.chdir(ROOT)
    readme = (ROOT / "README.md").read_text(encoding="utf-8").replace("\\\n", "")
    arguments = shlex.split(re.search(r"^leaklint-data (.*)", readme, re.MULTILINE)[1])
    assert found_codes(*arguments) == ["LK703", "LK704", "LK705"]


def test_every_rule_has_a_check_and_every_option_is_documented():
    assert CHECKS.keys() == TABLE_CODES
    page = (ROOT / "docs/data.md").read_text(encoding="utf-8")
    options = [name for option in main.params for name in option.opts if name.startswith("--")]
    assert [name for name in options if f"`{name}" not in page] == []


def test_the_contract_supplies_the_columns_and_options_override_it(contract):
    assert (
        found_codes(*contract) == codes(*map(pd.read_csv, contract)) == ["LK703", "LK704", "LK705"]
    )
    assert found_codes(*contract, "--time", "", "--group", "row") == ["LK705"]


def test_a_finding_in_json(contract):
    shared = found(*contract)[0]
    assert {key: shared[key] for key in ("filename", "impact", "count", "share", "chance")} == {
        "filename": "test.csv",
        "impact": "high",
        "count": 6,
        "share": 0.12,
        "chance": 0.06,
    }
    assert (shared["columns"], shared["rows"]) == (["customer_id"], [4, 12, 19, 28, 35])


@pytest.mark.parametrize("form", [name for name in FORMATS if name != "html"])
def test_no_format_shows_a_cell_unless_asked(contract, form):
    ran = run(*contract, "--output-format", form)
    assert (ran.exit_code, "LK703" in ran.stdout) == (1, True)
    assert not re.search(r"C\d{4}|2024-0[3-6]", ran.output)


def test_values_on_request(contract):
    customer = pd.read_csv("test.csv")["customer_id"][3]
    assert f"row 4: customer_id='{customer}'" in run(*contract, "--show-values").stdout


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--select LK705", 1),
        ("--select giveaway-feature --fail-on error", 0),
        ("--ignore LK703,LK704,LK705", 0),
        ("--exit-zero", 0),
        ("--select LK101", 2),
        ("--target churn", 2),
        ("--date-format %Q", 2),
        ("--split-column plan", 2),
        ("--output-file train.csv", 2),
        ("missing.csv", 2),
    ],
)
def test_exit_statuses(contract, options, status):
    assert run(*contract, *options.split()).exit_code == status


def test_an_output_never_replaces_a_table(contract):
    before = Path("train.csv").read_bytes()
    assert run("--output-file", "train.csv", "test.csv", "test.csv").exit_code == 2
    assert Path("train.csv").read_bytes() == before
    run(*contract, "--output-format", "json", "--output-file", "out.json")
    assert len(json.loads(Path("out.json").read_text())) == 3


def test_settings_for_the_linter_do_not_switch_the_checks_off(contract, write):
    write({"pyproject.toml": f'[tool.leaklint]\nselect = ["LK1"]\nignore = ["LK704"]\n{CONTRACT}'})
    assert found_codes(*contract) == ["LK703", "LK705"]


def test_the_least_impact(write):
    write({"a.csv": "a,b\n1,2\n", "b.csv": "a,c\n3,4\n"})
    assert found_codes("a.csv", "b.csv") == ["LK707"]
    ran = run("a.csv", "b.csv", "--min-impact", "high")
    assert (ran.exit_code, "leaves out 1 finding" in ran.stderr) == (0, True)


def test_a_column_of_the_contract_that_the_tables_lack(contract):
    frames = [pd.read_csv(name).drop(columns="customer_id") for name in contract]
    with pytest.warns(UserWarning, match="no column `customer_id`"):
        assert codes(*frames) == ["LK704", "LK705"]
    with pytest.raises(ConfigError, match="Did you mean `order_date`"):
        check_split(*frames, time="orderdate")


def test_wrong_arguments_of_the_function(contract):
    with pytest.raises(TypeError, match="list"):
        check_split([1], [2])
    with pytest.raises(FileNotFoundError):
        check_split("train.csv", "missing.csv")
    with pytest.raises(ConfigError, match="held-out"):
        check_split("train.csv")


@pytest.mark.parametrize(
    ("column", "train", "held", "given"),
    [
        ("split", "Train", "test", None),
        ("is_test", 0, 1, None),
        ("is_train", True, False, None),
        ("fold", 1, 0, "1"),
    ],
)
def test_the_sides_of_one_table(column, train, held, given):
    table = orders(40).drop(columns="note").assign(**{column: [held] * 10 + [train] * 30})
    table.loc[2, "customer_id"] = table.loc[30, "customer_id"]
    (finding,) = check_split(table, split_column=column, train_value=given, group="customer_id")
    assert (finding.code, finding.share, finding.rows) == ("LK703", 0.1, (3,))


@pytest.mark.parametrize(
    ("values", "cause"), [("ab", "--train-value"), (["train", None], "row 2"), ("aa", "2 to")]
)
def test_sides_that_are_not_clear(values, cause):
    with pytest.raises(ConfigError, match=cause):
        check_split(pd.DataFrame({"x": [1, 2], "side": list(values)}), split_column="side")


def test_each_held_out_table_is_checked():
    train, test = cut(orders().drop(columns="note"))
    (finding,) = check_split(train, test, train[:20])
    assert (finding.code, str(finding.span.path)) == ("LK701", "<held-out table 2>")
    assert repr(finding).startswith("<LK701 20 of 20 held-out rows (100%) repeat a training row")


def test_explanations():
    assert "duplicate-rows" in run("--explain", "LK701").stdout
    assert [line[:5] for line in run("--list-rules").stdout.splitlines()] == sorted(TABLE_CODES)
    assert "leaklint-data" in command.run("--select", "LK7").stderr


def test_a_terminal_shows_the_steps(contract, monkeypatch):
    monkeypatch.setattr("leaklint.frontends.data_cli.is_interactive", lambda stream: True)
    assert "\rReading train.csv" in run(*contract).stderr


def test_without_the_extra(contract):
    ran = python(
        "import sys; sys.modules['duckdb'] = None\n"
        "from leaklint.frontends.data_cli import main; main(['train.csv', 'test.csv'])"
    )
    assert (ran.returncode, "leaklint[data]" in ran.stderr) == (2, True)


def test_linting_imports_nothing_of_it(write, leak):
    write({"a.py": leak})
    ran = python(
        "import sys; from leaklint.frontends.cli import main\n"
        "try: main(['--output-format', 'sarif', '-o', 'out.json'])\n"
        "finally: print({'leaklint.data', 'duckdb', 'numpy'} & set(sys.modules))"
    )
    assert (ran.returncode, ran.stdout) == (1, "set()\n")
