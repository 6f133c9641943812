import pytest

from leaklint import lint_source
from leaklint.core.codes import TABLE_CODES
from leaklint.rules import RULES

CONTRACTS = {"LK303": 'forbidden = ["customer_id"]', "LK402": 'group = "patient"'}


@pytest.fixture(params=sorted(RULES.keys() - TABLE_CODES))
def rule(request, write):
    rule = RULES[request.param]
    contract = CONTRACTS.get(rule.code, "")
    settings = f'[tool.leaklint]\nextend-select = ["{rule.code}"]\n'
    write({"pyproject.toml": f"{settings}[tool.leaklint.contract]\n{contract}\n"})
    return rule


def test_the_leaking_example_gets_this_rule_alone(rule):
    assert [d.code for d in lint_source(rule.leaking)] == [rule.code]


def test_the_repaired_example_is_silent(rule):
    assert not lint_source(rule.repaired)


@pytest.mark.parametrize(
    ("sides", "row"),
    [
        ("train = df[:80]\ntest = df[80:]", 4),
        ("train = df[:80]\nif a:\n    test = df[80:]\nelse:\n    test = df[80:].copy()", 7),
    ],
)
@pytest.mark.parametrize("last", ["", "done = True", "print('done')", "finish()"])
def test_rows_that_no_model_takes_come_in_where_they_are_assigned(sides, row, last):
    start = "df = pd.read_csv('a.csv')\ndf['a'] = StandardScaler().fit_transform(df[['a']])"
    (found,) = lint_source(f"{start}\n{sides}\n{last}")
    assert [step.span.start.row for step in found.related] == [row]


def test_rows_from_out_of_sight_come_in_where_they_are_first_named():
    source = """train.head()
test.head()
train["a"] = StandardScaler().fit_transform(train[["a"]])
test["a"] = StandardScaler().fit_transform(test[["a"]])
finish()
"""
    (found,) = lint_source(source)
    places = {step.message: step.span.start.row for step in found.related}
    assert places["the held-out rows come in here"] == 2
