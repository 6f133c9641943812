"""Each planted leak is found, and its clean twin is silent."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.model_selection import train_test_split
from tables import codes, cut, orders, sentences

from leaklint.data import check_split

pytestmark = pytest.mark.filterwarnings("ignore:To look for near duplicates")

ALL = {"target": "churned", "id": "row", "group": "customer_id", "time": "order_date"}


def planted(test):
    sizes, shares = st.integers(120, 3000), st.floats(0.01, 0.6)
    quick = settings(max_examples=8, deadline=None, derandomize=True, database=None)
    return quick(given(size=sizes, share=shares, seed=st.integers(0, 999))(test))


def copy_into(test, train, columns, share):
    count = max(1, int(share * len(test)))
    test.loc[: count - 1, columns] = train.loc[: count - 1, columns]
    return count


def only(*tables, **options):
    (finding,) = check_split(*tables, **options)
    return finding


@planted
def test_a_clean_split_is_silent(size, share, seed):
    assert codes(*cut(orders(size, seed), max(share, 0.1)), **ALL, text="note") == []


@planted
def test_copied_rows(size, share, seed):
    train, test = cut(orders(size, seed))
    count = copy_into(test, train, test.columns.drop("row"), share)
    finding = only(train, test, target="churned", id="row")
    assert (finding.code, finding.count, finding.share) == ("LK701", count, count / len(test))
    assert finding.rows == tuple(range(1, min(count, 5) + 1))
    assert finding.chance < 0.001


@planted
def test_copied_texts(size, share, seed):
    train, test = cut(orders(size, seed))
    count = copy_into(test, train, ["note"], share)
    edited = [text.upper().split() for text in test["note"][:count]]
    test.loc[: count - 1, "note"] = [", ".join([*w[:4], "new", *w[5:9], *w[10:]]) for w in edited]
    finding = only(train, test, **ALL, text="note")
    assert (finding.code, finding.count) == ("LK702", count)


@planted
def test_shared_customers(size, share, seed):
    train, test = cut(orders(size, seed))
    count = copy_into(test, train, ["customer_id"], share)
    finding = only(train, test, **ALL)
    assert (finding.code, finding.level, finding.count) == ("LK703", "error", count)


@planted
def test_early_held_out_rows(size, share, seed):
    train, test = cut(orders(size, seed))
    count = copy_into(test, train, ["order_date"], share)
    finding = only(train, test, **ALL)
    assert (finding.code, finding.count) == ("LK704", count)


@planted
def test_a_giveaway(size, share, seed):
    table = orders(size, seed)
    table["refund"] = table["churned"] * 10 + np.random.default_rng(seed).random(size)
    finding = only(*cut(table, max(share, 0.2)), **ALL)
    assert (finding.code, finding.level, finding.columns) == ("LK705", "warning", ("refund",))


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "diabetes"])
@pytest.mark.parametrize("seed", range(3))
def test_the_data_sets_of_scikit_learn_are_silent(name, seed):
    table = getattr(datasets, f"load_{name}")(as_frame=True).frame
    assert codes(*train_test_split(table, random_state=seed), target="target") == []


def coarse(size, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({name: random.integers(0, 5, size) for name in "abcd"})
    return table.assign(y=(table["a"] + random.integers(0, 9, size) > 6).astype(int))


@pytest.mark.parametrize("size", [100, 1000, 20000])
@pytest.mark.parametrize(
    "encode",
    [
        lambda table: table,
        lambda table: pd.get_dummies(table, columns=list("abcd")),
        lambda table: table.assign(again=table["b"] * 1.5, thrice=table["b"].astype(str)),
    ],
)
def test_coarse_columns_repeat_by_chance(size, encode):
    assert codes(*cut(encode(coarse(size))), target="y") == []


def test_a_coarse_table_with_far_more_repeats_than_chance():
    train, test = cut(coarse(400))
    copy_into(test, train, test.columns, 0.6)
    assert 0.1 < only(train, test, target="y").chance < 0.4


@pytest.mark.parametrize("columns", [["amount", "age", "plan", "churned"], ["note", "churned"]])
def test_rows_that_were_copied_before_the_split(columns):
    table = orders(1000)[columns]
    oversampled = pd.concat([table, table[:200], table[:200]]).sample(frac=1, random_state=0)
    assert codes(*cut(oversampled), target="churned") == ["LK701"]


def test_copies_show_among_rows_that_repeat_by_chance():
    table = orders(2000)[["amount", "age", "plan", "churned"]]
    table.loc[::3, ["amount", "age"]] = 0
    train, test = cut(table)
    assert codes(train, test) == []
    copy_into(test, train, test.columns, 0.05)
    assert codes(train, test) == ["LK701"]


def test_an_unnamed_identifier_or_the_name_of_the_side_hides_no_copy():
    train, test = cut(orders())
    copy_into(test, train, test.columns.drop("row"), 0.1)
    assert codes(train.assign(source="a"), test.assign(source="b")) == ["LK701"]


def test_held_out_rows_without_labels():
    train, test = cut(orders())
    copy_into(test, train, test.columns, 0.1)
    with pytest.warns(UserWarning, match="no labels"):
        assert codes(train, test.drop(columns="churned"), target="churned") == ["LK701"]


def visits(entities, rows, name, seed=0):
    random = np.random.default_rng(seed)
    entity = random.integers(0, entities, rows)
    risk = random.normal(size=entities)[entity] + random.normal(0, 0.5, rows)
    return pd.DataFrame({name: entity, "x": random.normal(size=rows), "y": (risk > 0).astype(int)})


@pytest.mark.parametrize("name", ["patient", "device_id", "c7"])
@pytest.mark.parametrize("kind", [int, str])
def test_an_entity_that_nobody_named(name, kind):
    table = visits(200, 1200, name).astype({name: kind})
    finding = only(*cut(table), target="y")
    assert (finding.code, finding.level, finding.columns) == ("LK703", "warning", (name,))
    assert codes(*cut(table.sort_values(name)), target="y") == []
    assert codes(*cut(table.assign(y=table["y"][::-1].to_numpy())), target="y") == []


@pytest.mark.parametrize("name", ["region", "store_id"])
@pytest.mark.parametrize("rows", [300, 5000])
def test_a_category_of_forty_values_is_no_entity(name, rows):
    assert codes(*cut(visits(40, rows, name).astype({name: str})), target="y") == []


def test_a_measurement_is_no_entity():
    table = visits(300, 2000, "weight")
    table["y"] = table["weight"] + 80 * table["x"] + np.random.default_rng(1).normal(0, 40, 2000)
    assert codes(*cut(table), target="y") == []


def test_equal_times_are_no_overlap():
    train, test = cut(orders())
    test.loc[0, "order_date"] = train["order_date"].max()
    assert codes(train, test, time="order_date") == []


def test_times_are_compared_across_zones():
    train = pd.DataFrame({"at": ["2024-01-01T12:00:00+05:00"]})
    assert codes(train, pd.DataFrame({"at": ["2024-01-01T08:00:00Z"]}), time="at") == []
    assert codes(train, pd.DataFrame({"at": ["2024-01-01T06:00:00Z"]}), time="at") == ["LK704"]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda t: t["order_date"].where(t["churned"] == 1), "whether `leak` is missing"),
        (lambda t: t["note"].where(t["churned"] == 0), "whether `leak` is missing"),
        (lambda t: t["churned"].map({0: "open", 1: "closed"}), "`leak` alone"),
        (lambda t: t["churned"] * t["amount"], "`leak` alone"),
        (lambda t: t["churned"] ^ (t["row"] % 20 == 0), "`leak` alone"),
    ],
)
def test_kinds_of_giveaway(make, words):
    assert words in only(*cut(orders(1000).assign(leak=make)), **ALL).message


def test_a_giveaway_of_a_rare_class_and_of_a_number():
    table = orders(4000).assign(churned=lambda t: (t["row"] % 100 == 0).astype(int))
    assert codes(*cut(table), **ALL) == []
    assert codes(*cut(table.assign(leak=table["churned"] * table["age"])), **ALL) == ["LK705"]
    taxed = table.assign(tax=table["amount"] * 0.19)
    assert only(*cut(taxed), target="amount").columns == ("tax",)


def test_several_strong_columns_are_silent_and_hide_no_perfect_one():
    table, random = orders(2000), np.random.default_rng(0)
    for name in "abcd":
        table[name] = table["churned"] * 4 + random.normal(size=2000)
    assert codes(*cut(table), **ALL) == []
    assert only(*cut(table.assign(leak=table["churned"])), **ALL).columns == ("leak",)


def texts(train, test):
    random = np.random.default_rng(0)
    sides = [[*own, *sentences(random, 50)] for own in (train, test)]
    return codes(*(pd.DataFrame({"text": side}) for side in sides), text="text", select="LK702")


QUESTION = "Which river runs through the old town of Ljubljana, and where does it end?"


@pytest.mark.parametrize(
    ("training", "held_out", "is_copy"),
    [
        (f"{'Some notes on travel. ' * 50}{QUESTION} The Ljubljanica.", QUESTION, True),
        (QUESTION, f"Tell me: {QUESTION}", True),
        (QUESTION, QUESTION.replace("old", "new").replace("end", "stop"), True),
        ("I can't e-mail the help desk", "i cant  email the helpdesk!", True),
        ("今天的天气非常好我们一起去公园散步吧", "今天的天气非常好，我们一起去公园跑步吧", True),  # noqa: RUF001
        ("What is the capital of France?", "What is the capital of Spain?", False),
        ("Thank you!", "thank you", False),
        ("Which river runs through the old town of Prague?", QUESTION, False),
    ],
)
def test_what_counts_as_nearly_the_same_text(training, held_out, is_copy):
    assert texts([training], [held_out]) == ["LK702"] * is_copy


def test_a_template_is_no_copy_and_hides_none():
    prompt = "You are a helpful assistant. Read the question with care and answer it briefly. " * 3
    own = [prompt + text for text in sentences(np.random.default_rng(1), 200, length=8)]
    assert texts(own[:100], own[100:]) == []
    assert texts([*own[:100], own[150].removeprefix(prompt)], own[100:]) == ["LK702"]


def test_forbidden_columns():
    train, test = cut(orders().assign(Cancel_Date=0))
    findings = check_split(train, test, forbidden="cancel_*")
    assert [(f.code, f.columns) for f in findings] == [("LK706", ("Cancel_Date",))] * 2


@pytest.mark.parametrize(
    ("change", "columns"),
    [
        (lambda t: t.drop(columns="age").assign(height=1), [("age", "height")]),
        (lambda t: t.astype({"age": str}), [("age",)]),
        (lambda t: t.astype({"age": float, "plan": "category"}), []),
        (lambda t: t.assign(plan=None), []),
        (lambda t: t.drop(columns="churned"), []),
        (lambda t: t[t.columns[::-1]].rename(columns=str.upper), []),
    ],
)
def test_columns_that_differ(change, columns):
    train, test = cut(orders())
    findings = check_split(train, change(test), target="churned", select="LK707")
    assert [finding.columns for finding in findings] == columns


def test_a_column_that_is_empty_on_one_side_hides_no_copy():
    train, test = cut(orders())
    copy_into(test, train, test.columns, 0.1)
    with pytest.warns(UserWarning, match="`customer_id` is empty"):
        assert codes(train, test.assign(customer_id=None), group="customer_id") == ["LK701"]


@pytest.mark.parametrize("columns", [["amount"], ["amount", "age"]])
def test_a_small_table_that_is_given_twice(columns):
    assert codes(orders(25)[columns], orders(25)[columns]) == ["LK701"]


@pytest.mark.parametrize("values", [3_000, 100_000, 3_000_000])
def test_one_column_repeats_as_birthdays_do(values):
    for seed in range(5):
        table = pd.DataFrame({"x": np.random.default_rng(seed).integers(0, values, 2000)})
        assert codes(*cut(table)) == []
