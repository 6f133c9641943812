"""A finding names every column that leaks, and each model or boundary that the leak reaches."""

import json

import pytest

from leaklint import lint_source

SALES = """\
df = pd.read_csv("sales.csv")
df["roll"] = df["units"].rolling(7).mean()
df["delta"] = df["units"].diff()
df["before"] = df["units"].shift(1)
df["gain"] = df["units"] - df["before"]
df["code"] = df["shop_id"] % 10
"""


def fitted(columns):
    (found,) = lint_source(f"{SALES}Ridge().fit({columns}, df['units'])")
    return found


@pytest.fixture
def forbid(write):
    def forbid(*entries):
        write({"pyproject.toml": f"tool.leaklint.contract.forbidden = {json.dumps(entries)}"})

    return forbid


@pytest.mark.parametrize(
    ("features", "columns"),
    [
        ("df[['roll', 'before', 'delta']]", ("delta", "roll")),
        ("df[['roll', 'units', 'price']].values", ("roll", "units")),
        ("df.drop(columns='roll')", ("delta", "gain", "units")),
    ],
)
def test_every_column_with_the_target_is_named(features, columns):
    found = fitted(features)
    assert found.columns == columns
    assert all(f"`{name}`" in found.message and f"`{name}`" in found.help for name in columns)


def test_a_window_of_the_target_is_shown_and_is_to_be_shifted():
    found = fitted("df[['roll', 'delta', 'gain']]")
    assert [step.span.start.row for step in found.related] == [2, 3]
    assert "Leave `gain` out" in found.help
    assert "`delta`, `roll` from earlier rows only: put `.shift(1)`" in found.help


def test_one_fit_of_several_tables_names_the_columns_of_all():
    loop = "for name in ['roll', 'gain']:\n    Ridge().fit(df[[name, 'price']], df['units'])"
    (found,) = lint_source(SALES + loop)
    assert "`gain`, `roll`" in found.message


@pytest.mark.parametrize(
    ("features", "columns", "advice"),
    [
        ("df[['shop_id']]", ("shop_id",), "`shop_id`"),
        ("df[['code']]", ("code", "shop_id"), "`code`"),
        ("df[['code', 'shop_id', 'till_id']]", ("code", "shop_id", "till_id"), "`code`, `shop_id`"),
    ],
)
def test_every_forbidden_column_is_named_with_what_holds_it(forbid, features, columns, advice):
    forbid("*_id")
    found = fitted(features)
    assert found.columns == columns
    assert found.help.startswith(f"Leave {advice}")


@pytest.mark.parametrize(
    ("entry", "column", "is_forbidden"),
    [
        ("refund [EUR]", "refund [EUR]", True),
        ("refund [EUR]*", "Refund [eur] net", True),
        ("customerid", "CustomerID", True),
        ("Q[1-3]_*", "q2_total", True),
        ("Q[1-3]_*", "q4_total", False),
        ("refund [EUR]", "refund [USD]", False),
        ("[z-a]", "price", False),
    ],
)
def test_forbidden_takes_names_and_globs_in_any_letter_case(forbid, entry, column, is_forbidden):
    forbid(entry)
    found = lint_source(f"df = pd.read_csv('a')\nSVC().fit(df[['age', '{column}']], df['y'])")
    assert [d.code for d in found] == ["LK303"] * is_forbidden


TWICE = {
    "LK201": (
        "model = SVC().fit(X, y)",
        "_, X{0}, _, y{0} = train_test_split(X, y, random_state={0}); model.score(X{0}, y{0})",
    ),
    "LK304": ("X['next'] = X['a'].shift(-1)", "SVC(C={0}).fit(X, y)"),
    "LK305": (
        "X['lag'] = X['a'].shift(1); X['all'] = X.groupby('shop')['a'].transform('sum')",
        "SVC(C={0}).fit(X, y)",
    ),
    "LK501": (
        "save = lambda model: joblib.dump(model, 'm')",
        "save(SVC(C={0}).fit(StandardScaler().fit_transform(X), y))",
    ),
}


@pytest.mark.parametrize("code", TWICE)
def test_a_second_model_or_split_is_reached_too(code):
    cause, use = TWICE[code]
    lines = ["X = pd.read_csv('a'); y = X.pop('y')", cause, use.format(1), use.format(2)]
    (found,) = lint_source("\n".join(lines), select=[code])
    assert [span.start.row for span in found.reaches] == [3, 4]
