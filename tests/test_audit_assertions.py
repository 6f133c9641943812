"""The assertions of the audit page, pasted where it says and run."""

import json
import os
from pathlib import Path

import pytest
from command import AUDIT

from leaklint.config.lookup import Config
from leaklint.engine.runner import run_paths
from leaklint.report.page.sections import sections

SAMPLES = Path(__file__).parent.parent / "samples"
CONTRACTS = {
    "entity_overlap": "group = 'patient_id'\nforbidden = ['patient_*']",
    "passthrough": "forbidden = ['record_id']",
    "shuffled_time": "time = 'date'",
}
MESSAGES = {
    "row": "a row is shared|LK701",
    "target": "the target is a feature",
    "columns": "the sides differ in columns",
}


def sample(name, stem):
    [path] = (SAMPLES / name).glob(f"{stem}.*")
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".py":
        return text
    cells = (cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code")
    lines = "\n".join("".join(cell["source"]) for cell in cells).split("\n")
    return "\n".join(line for line in lines if not line.startswith(("%", "!")))


@pytest.fixture
def audit(write):
    def audit(source, contract):
        root = write({"a.py": source, "pyproject.toml": f"[tool.leaklint.contract]\n{contract}"})
        [section] = sections(run_paths([root], Config(), AUDIT))
        return section

    return audit


@pytest.fixture
def pasted(audit):
    def pasted(source, contract=""):
        lines = source.split("\n")
        snippets = audit(source, contract).audit.snippets
        places = [(s.span.end.row if s.after else s.span.start.row - 1, s.code) for s in snippets]
        for row, code in sorted(places, reverse=True):
            lines.insert(row, code)
        return "\n".join(lines)

    return pasted


def run(source):
    exec(compile(source, os.devnull, "exec"), {})


@pytest.mark.parametrize("name", sorted(p.parent.name for p in SAMPLES.glob("*/repaired.*")))
def test_they_pass_on_the_repaired_samples(pasted, name):
    source = pasted(sample(name, "repaired"), CONTRACTS.get(name, ""))
    assert "a row is shared" in source or "check_split(" in source or "X_test" not in source
    run(source)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("entity_overlap", "LK703.*patient_id"),
        ("passthrough", "a forbidden column is a feature"),
        ("shuffled_time", "LK704"),
    ],
)
def test_they_fail_on_the_samples_that_leak_in_that_way(pasted, name, message):
    with pytest.raises(AssertionError, match=message):
        run(pasted(sample(name, "leaking"), CONTRACTS[name]))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("target_encoding", "X = ", "policies = pd.concat([policies] * 2)\nX = ", "row"),
        ("tfidf", "X_train, X_test,", "reviews[500:] = reviews[:500]\nX_train, X_test,", "row"),
        ("tuned_on_test", "X_train, X_test,", "X[200:] = X[:200]\nX_train, X_test,", "row"),
        ("target_encoding", '"postcode", "age"]]', '"postcode", "age", "claimed"]]', "target"),
        ("look_ahead", "model = ", "X_test = X_test[['trend', 'price']]\nmodel = ", "columns"),
    ],
)
def test_they_fail_when_a_repaired_sample_is_spoiled(pasted, name, old, new, message):
    source = sample(name, "repaired")
    assert old in source
    with pytest.raises(AssertionError, match=MESSAGES[message]):
        run(pasted(source.replace(old, new, 1)))


IN_A_FUNCTION = """\
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.linear_model import LinearRegression
def main():
    table = pd.DataFrame({"a": range(8), "b": range(8), COLUMN: [0, 1] * 4})
    y_fit, y_new, X_fit, X_new = train_test_split(table["b"], table[["a"]], random_state=0)
    LinearRegression().fit(X_fit, y_fit).score(X_new, y_new)
main()
"""


def test_a_group_is_looked_up_in_the_table_that_was_split_whatever_its_name(pasted):
    column = json.dumps('it\'s "{x}"\\')
    with pytest.raises(AssertionError, match="is on both sides"):
        run(pasted(IN_A_FUNCTION.replace("COLUMN", column), f"group = {column}"))


@pytest.mark.parametrize("name", ["entity_overlap", "scaler"])
def test_pasting_them_costs_no_item_and_adds_no_finding(audit, pasted, name):
    contract, source = CONTRACTS.get(name, ""), sample(name, "repaired")
    before, after = audit(source, contract), audit(pasted(source, contract), contract)
    # Only with a list of forbidden columns is there all that the item on assertions asks for.
    assert len(after.checklist["holds"]) == len(before.checklist["holds"]) + bool(contract)
    assert after.findings == []


TABLE = """\
import numpy as np, pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import normalize, scale
df = pd.DataFrame({"a": np.arange(20.0), "b": np.arange(20.0) ** 2 + 1, "y": [0, 1] * 10})
"""
CONTRACT = "group = 'a'\ntime = 'absent'\nforbidden = ['secret [EUR]']"
KINDS = {
    "frame": ("pandas", "X"),
    "selected": ("sklearn", "SelectKBest(k=1).fit_transform(X, y)"),
    "scaled": ("sklearn", "scale(X)"),
    "normalized": ("sklearn", "normalize(X)"),
    "cleaned": ("numpy", "np.nan_to_num(X)"),
    "sparse": ("scipy.sparse", "scipy.sparse.csr_matrix(X.values)"),
    "lists": ("numpy", "X.values.tolist()"),
    "ragged": ("numpy", "[[row.a] * int(row.b) for row in X.itertuples()]"),
    "polars": ("polars", "polars.DataFrame({'a': list(X['a']), 'b': list(X['b'])})"),
    "tensor": ("torch", "torch.tensor(X.values, requires_grad=True)"),
}


@pytest.mark.parametrize("features", ["df[['a', 'b']]", "df.drop(columns='y')"])
@pytest.mark.parametrize("kind", KINDS)
def test_they_run_on_every_kind_of_table(pasted, kind, features):
    library, converted = KINDS[kind]
    pytest.importorskip(library)
    source = f"""{TABLE}import {library}
X, y = {features}, df["y"]
X = {converted}
X_train, X_test, y_train, y_test = train_test_split(X, y, shuffle=False)
model = DummyClassifier().fit(X_train, y_train)
model.predict(X_test)
"""
    source = pasted(source, CONTRACT)
    run(source)
    with pytest.raises(AssertionError, match=MESSAGES["row"]):
        run(source.replace("shuffle=False)", "shuffle=False)\nX_test = X_train"))


@pytest.mark.parametrize(
    ("library", "load", "sides"),
    [
        ("polars", "polars.read_csv('a.csv')", "polars.col('a')"),
        ("polars", "polars.scan_csv('a.csv')", "polars.col('a')"),
        (
            "pyspark.sql",
            "pyspark.sql.SparkSession.builder.master('local[1]').getOrCreate().read.csv("
            "'a.csv', header=True, inferSchema=True)",
            "df['a']",
        ),
    ],
)
def test_groups_and_dates_are_compared_in_other_frames(pasted, write, library, load, sides):
    pytest.importorskip(library)
    write({"a.csv": "a,shop,day\n1,x,2020-01-02\n2,x,2020-01-01\n"})
    source = f"""import {library}
from sklearn.dummy import DummyClassifier
df = {load}
train = df.filter({sides} < 2)
test = df.filter({sides} >= 2)
def unused():
    DummyClassifier().fit(train, [0]).predict(test)
"""
    run(pasted(source, "group = 'a'"))
    for contract, message in (("group = 'shop'", "LK703"), ("time = 'day'", "LK704")):
        with pytest.raises(AssertionError, match=message):
            run(pasted(source, contract))


def test_a_forbidden_column_is_known_by_its_name_in_any_letter_case(pasted):
    fit = "df['Secret [eur]'] = 1\nX = df.drop(columns='y')\nDummyClassifier().fit(X, df['y'])"
    with pytest.raises(AssertionError, match="a forbidden column"):
        run(pasted(TABLE + fit, CONTRACT))


def test_the_names_of_a_selectors_array_are_not_asked_for(audit):
    select = "X = SelectKBest(k=1).fit_transform(df[['a', 'b']], df['y'])"
    assert not audit(f"{TABLE}{select}\nDummyClassifier().fit(X, df['y'])", "").audit.snippets


@pytest.mark.parametrize("before", ["if True: ", "X = X.copy(); "])
def test_none_is_put_inside_a_line(pasted, before):
    run(pasted(f"{TABLE}X = df[['a']]\n{before}DummyClassifier().fit(X, df['y'])"))
