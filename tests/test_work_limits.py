"""Code that explodes is followed to its end, or the place where it was not is recorded."""

from pathlib import Path

import pytest

from leaklint import lint_paths, lint_source
from leaklint.config.lookup import Config
from leaklint.domain.trace import Scored
from leaklint.engine.linter import analyse
from leaklint.engine.runner import index_for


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
        (fanning_out("X - X.mean()"), "too many steps"),
        (
            "".join(f"def f{n}(X):\n    return f{n + 1}(X)\n" for n in range(100)) + "f0(Z)\n",
            "limit of 64",
        ),
    ],
    ids=["steps", "depth"],
)
def test_past_a_bound_the_call_is_unknown_and_the_trace_goes_on(leak, code, limit):
    found = {
        found.code: found.message for found in lint_source(code + leak, select=["LK003", "LK1"])
    }
    assert (set(found), limit in found["LK003"]) == ({"LK003", "LK101"}, True)


def test_every_statement_that_is_given_up_is_reported(leak, monkeypatch):
    monkeypatch.setattr("leaklint.interp.runs.budget.MAX_STATEMENT_STEPS", 50)
    long = "if ready:\n" + "    Z = clean(Z)\n" * 60
    assert [found.code for found in lint_source(long + leak + long)] == ["LK001", "LK101", "LK001"]


def test_a_costly_loop_keeps_a_few_parts_apart():
    body = "    Z = Z.copy()\n" * 2000
    code = f"""Z = pd.read_csv("z.csv")
versions = {{"train": Z, "val": Z, "test": Z - Z.mean()}}
kept = {{}}
for name in ["train", "val", "test"]:
{body}    kept[name] = versions[name]
a, b = train_test_split(kept["val"])
"""
    assert lint_source(code) == []
    assert [found.code for found in lint_source(code.replace('["val"]', '["test"]'))] == ["LK105"]


def test_hundreds_of_names_are_still_told_apart_by_their_spelling():
    lags = "".join(f"d['lag_{n}'] = d.v.shift({n + 1})\n" for n in range(300))
    code = f"""d = pd.read_csv("d.csv")
d["next"] = d.v.shift(-1)
{lags}Ridge().fit(d[[c for c in d if "lag" in c]], d.y)
"""
    assert lint_source(code) == []
    assert [found.code for found in lint_source(code.replace('"lag" in', '"x" in'))] == ["LK304"]


def test_an_unknown_method_of_many_library_objects_is_one_call():
    laws = ", ".join(f"'k{n}': acme.law{n}" for n in range(100))
    code = f"""import acme
X, laws = pd.read_csv("x.csv"), {{{laws}}}
guess = Ridge().fit(X, X.y).predict(X)
laws[input()].cdf(guess, X.y)
"""
    path, config = Path("x.py").absolute(), Config()
    trace = analyse(path, config, index_for(config, {path: code})).evidence.trace
    assert len(trace.of(Scored)) == 1


@pytest.mark.parametrize("leaking", [0, 199])
def test_a_costly_loop_over_literals_is_widened_and_not_given_up(leaking):
    body = "    Z = Z.copy()\n" * 700
    code = f"""Z = pd.read_csv("z.csv")
for n in {list(range(200))}:
{body}    if n == {leaking}:
        a, b = train_test_split(Z - Z.mean())
"""
    assert [found.code for found in lint_source(code)] == ["LK105"]


@pytest.mark.parametrize("leaking", [0, 8, 39])
@pytest.mark.parametrize(
    "form",
    ["def f{}(X):\n    return {}\n", "class f{}:\n  def __call__(self, X):\n    return {}\n"],
)
def test_any_of_many_alternatives_is_followed(leaking, form):
    steps = (form.format(n, "X - X.mean()" if n == leaking else "X + 1") for n in range(40))
    entries = ", ".join(f"'k{n}': f{n}{'()' * ('class' in form)}" for n in range(40))
    use = f"a, b = train_test_split({{{entries}}}[input()](pd.read_csv('a.csv')))"
    assert [found.code for found in lint_source("".join(steps) + use)] == ["LK105"]


def test_a_test_table_meets_a_training_table_that_was_loaded_long_before():
    loads = "".join(f"train{n} = pd.read_csv('train_{n}.csv')\n" for n in range(12))
    source = f"{loads}test = pd.read_csv('test.csv')\nboth = pd.concat([train0, test])\n"
    source += "((train0 - both.mean()) / 2).to_csv('out.csv')"
    assert [found.code for found in lint_source(source)] == ["LK105"]


def test_a_list_keeps_what_either_branch_has_added():
    source = """X = pd.read_csv("a.csv")
steps = []
if quick:
    steps.append(StandardScaler())
else:
    steps += [Normalizer(), Binarizer()]
for step in steps:
    X = step.fit_transform(X)
a, b = train_test_split(X)
"""
    assert [found.code for found in lint_source(source)] == ["LK101"]


def test_a_leak_within_a_library_of_many_programs_is_still_found(write):
    checks = "".join(
        f"def check{n}(X):\n" + "    X = X + 1\n" * 40 + "    return X\n" for n in range(9)
    )
    body = "".join(f"    X = check{n}(X)\n" for n in range(9)) + "    return cut(X - X.mean())\n"
    library = f"{checks}def run(X):\n{body}def cut(X):\n    return train_test_split(X)\n"
    program = "from lib import run\nrun(pd.read_csv('a.csv'))"
    write({"lib.py": library, **{f"p{n}.py": program for n in range(40)}})
    assert [(found.code, found.span.path.name) for found in lint_paths(".")] == [
        ("LK105", "lib.py")
    ]
