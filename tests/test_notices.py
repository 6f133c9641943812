"""A setting or a comment that does nothing gets a warning that names the cause."""

from pathlib import Path

import pytest
from command import run

from leaklint.config.contract import Contract
from leaklint.config.lookup import Config
from leaklint.engine import notices
from leaklint.engine.linter import analyse
from leaklint.evidence import Evidence
from leaklint.project.index import Index
from leaklint.syntax.reading import read_document


@pytest.fixture
def of_settings(write):
    def of_settings(toml):
        root = write({"pyproject.toml": toml, "a.py": "", "models/demand/train.ipynb": ""})
        return notices.of_settings(Config(), [root / "a.py"])

    return of_settings


@pytest.mark.parametrize(
    "table",
    [
        "tool.Leaklint",
        "tool.leak-lint",
        "tool.leaklnt",
        "leaklint",
        "tools.leaklint",
        "Tool.leaklint",
    ],
)
@pytest.mark.parametrize("beside", ["", "[tool.leaklint]\n"])
def test_a_misnamed_table(of_settings, table, beside):
    (notice,) = of_settings(f"{beside}[{table}.contract]\ntarget = 'y'")
    assert f"pyproject.toml: [{table}] is not read" in notice


def test_the_tables_of_other_tools_are_left_alone(of_settings):
    toml = "[project]\nname = 'leaklint'\n[tool.pylint]\n[dependency-groups]\nleaklint = []"
    assert of_settings(toml) == []


@pytest.mark.parametrize(
    "entry", ["per-file-contracts.'{}'.time = 'a'", "per-file-ignores.'{}' = []"]
)
@pytest.mark.parametrize(
    ("key", "hint"),
    [
        ("model/demand/", "Did you mean `models/demand/`?"),
        ("Models/", "Did you mean `models/`?"),
        ("models\\demand", "Did you mean `models/demand/`?"),
        ("!src/", "applies to every file"),
        ("*.R", "Patterns start at"),
        ("a.py", None),
        ("models/demand/", None),  # though no file of it is linted
        ("!models/", None),
    ],
)
def test_a_key_that_matches_no_file(of_settings, entry, key, hint):
    found = of_settings(f"[tool.leaklint]\n{entry.format(key)}")
    assert [f"`{key}`" in notice and hint in notice for notice in found] == [True] * bool(hint)


def of_comment(comment):
    return notices.of_comments(read_document(Path("a.py"), f"fit(\n    X,  {comment}\n)"))


@pytest.mark.parametrize(
    ("comment", "cause"),
    [
        ("# leaklint: ignore[LK101, LK1O2]", "`LK1O2` in this comment names no rule"),
        ("# leaklint: ignore-file[fit-befor-split]", "Did you mean `fit-before-split`?"),
        ("# noqa: E501, LK1011", "Did you mean `LK101`?"),
    ],
)
def test_a_misspelt_rule(comment, cause):
    (notice,) = of_comment(comment)
    assert notice.startswith("a.py:2: ") and cause in notice


@pytest.mark.parametrize(
    "comment",
    [
        "# leaklint: ignore LK101",
        "# leaklint: ignore[LK101",
        "# leaklint: ignore[]",
        "# leaklint: ingore[LK101]",
        "# leaklint: ignor",
        "# leaklint: ignore_file[LK101]",
        "# leaklint: disable=LK101",
        "# leaklint ignore[LK101]",
        "# Leaklint: ignore",
        "# leak-lint: ignore",
        "# leaklnt: ignore",
        "# ignore[LK101]",
        "# noqa LK101",
        "# noqa: LK1O1",
        "# noqa: fit-before-split",
        "# pylint: disable=LK101",
    ],
)
def test_a_misspelt_directive(comment):
    (notice,) = of_comment(comment)
    assert notice.startswith(f"a.py:2: `{comment}` silences nothing")


@pytest.mark.parametrize(
    "comment",
    [
        "# leaklint: ignore[LK101] why",
        "# leaklint: ignore -- why",
        "# type: ignore  # noqa: E501, LK101",
        "# noqa",
        "# pylint: disable=all",
        "# we ignore LK101 in the settings",
        "# leaklint ignores this file",
        "# leaklint: see the docs",
        "'# leaklint: ingore'",
    ],
)
def test_sound_comments_and_prose_get_none(comment):
    assert of_comment(comment) == []


def test_the_cell_is_named(notebook):
    document = read_document(Path("a.ipynb"), notebook("a", "b  # noqa: LK999"))
    assert notices.of_comments(document)[0].startswith("a.ipynb:cell 2:1: ")


PROGRAM = """\
df = pd.read_csv("a.csv")
df["ship_date"] = pd.to_datetime(df["ship_date"])
df["order_dates"] = df["Patient ID"]
SVC().fit(df[["customer_id", "cancel_rate", "score_1", "order_dates"]], df["churned"])
"""


@pytest.mark.parametrize(
    ("contract", "near"),
    [
        (Contract(target="Churned"), "churned"),
        (Contract(target="churnd"), "churned"),
        (Contract(group="patient_id"), "Patient ID"),
        (Contract(time="Ship_Date"), "ship_date"),
        (Contract(forbidden=("custmer_id",)), "customer_id"),
        (Contract(forbidden=("customer id",)), "customer_id"),
        (Contract(target="churned", group="clinic", time="order_date"), None),
        (Contract(forbidden=("Customer_ID", "cancel_date", "score_2", "refund_*")), None),
    ],
)
def test_a_column_that_is_nearly_one_of_the_code(tmp_path, contract, near):
    path, config = tmp_path / "a.py", Config()
    evidence = analyse(path, config, Index(None, {path: PROGRAM})).evidence
    found = notices.of_contract(Evidence(evidence.trace, contract))
    assert [notice.endswith(f"column `{near}`.") for notice in found] == [True] * bool(near)


def test_the_command_prints_them_also_from_the_cache(write, leak):
    contract = '[tool.leaklint.per-file-contracts]\n"modls/" = { target = "y" }'
    write({"pyproject.toml": contract, "models/a.py": leak + "x = 1  # leaklint: ignore[LK1011]"})
    for result in (run(), run()):
        assert ("modls/" in result.stderr, "LK1011" in result.stderr) == (True, True)
