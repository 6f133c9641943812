import pytest

from leaklint import lint_source
from leaklint.rules import RULES

CONTRACTS = {"LK303": 'forbidden = ["customer_id"]', "LK402": 'group = "patient"'}


@pytest.fixture(params=RULES.values(), ids=RULES)
def rule(request, write):
    rule = request.param
    contract = CONTRACTS.get(rule.code, "")
    settings = f'[tool.leaklint]\nextend-select = ["{rule.code}"]\n'
    write({"pyproject.toml": f"{settings}[tool.leaklint.contract]\n{contract}\n"})
    return rule


def test_the_leaking_example_gets_this_rule_alone(rule):
    assert [d.code for d in lint_source(rule.leaking)] == [rule.code]


def test_the_repaired_example_is_silent(rule):
    assert not lint_source(rule.repaired)
