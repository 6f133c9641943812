"""Code that explodes is either followed to its end, or gets an LK001 that names the limit."""

import pytest

from leaklint import lint_source


def fanning_out(body):
    calls = "def f{0}(X):\n    return f{1}(f{1}(f{1}(X)))\n"
    functions = "".join(calls.format(n, n + 1) for n in range(40))
    return f"{functions}def f40(X):\n    return {body}\nZ = f0(pd.read_csv('z.csv'))\n"


@pytest.mark.parametrize(
    "code",
    [
        fanning_out("X + 1"),
        "".join(f"if flags[{n}]:\n    Z['c{n}'] = Z['c{n}'].fillna(0)\n" for n in range(300)),
        "def odd(n):\n    return even(n - 1)\ndef even(n):\n    return odd(n - 1)\nodd(9)\n",
        "Z = " + " + ".join(["Z"] * 1000) + "\n",
        "Z = Z" + ".copy()" * 1000 + "\n",
        "items = [1]\n" + "items = items + items\n" * 100,
    ],
    ids=["calls", "branches", "recursion", "sum", "chain", "doubling"],
)
def test_a_leak_after_it_is_still_found(leak, code):
    assert [found.code for found in lint_source(code + leak)] == ["LK101"]


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        (fanning_out("X - X.mean()"), "limit of 150,000 steps"),
        (
            "".join(f"def f{n}(X):\n    return f{n + 1}(X)\n" for n in range(100)) + "f0(Z)\n",
            "limit of 64",
        ),
    ],
    ids=["steps", "depth"],
)
def test_past_a_limit_only_that_statement_is_lost(leak, code, limit):
    found = {found.code: found.message for found in lint_source(code + leak)}
    assert (set(found), limit in found["LK001"]) == ({"LK001", "LK101"}, True)
