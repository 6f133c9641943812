"""A table as people save it gives the result of a clean one, or a message that names the cause."""

import re
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from tables import codes, cut, found, orders, run

from leaklint.data import check_split

OPTIONS = ("--target", "churned", "--id", "row", "--group", "customer_id", "--time", "order_date")
EXPECTED = [("LK701", 3, [2, 3, 4]), ("LK703", 3, [2, 3, 4]), ("LK704", 3, [2, 3, 4])]


@pytest.fixture
def sides(write):
    train, test = cut(orders(160).drop(columns="note").assign(paid=lambda t: t["age"] > 40))
    test.loc[1:3, test.columns[1:]] = train.loc[1:3, test.columns[1:]]
    train.to_csv("train.csv", index=False)
    test.to_csv("test.csv", index=False)
    return train, test


def result(train, test):
    return [(f["code"], f.get("count"), f.get("rows")) for f in found(train, test, *OPTIONS)]


def csv(table, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


SAVED = {
    "semicolons and decimal commas": lambda t: csv(t, sep=";", decimal=","),
    "thousands": lambda t: csv(t.assign(amount=t["amount"].map("{:,.2f}".format))),
    "tabs": lambda t: csv(t, sep="\t"),
    "byte order mark": lambda t: "\ufeff" + csv(t, quoting=1, lineterminator="\r\n"),
    "mixed line ends": lambda t: csv(t).replace("\n", "\r\n", 5),
    "title": lambda t: "Orders, May 2020\n\n" + csv(t, sep=";"),
    "padded title": lambda t: "Orders,,,,,,,\n,,,,,,,\n" + csv(t),
    "title of two lines": lambda t: '"Orders\nof May",,,,,,,\n' + csv(t, lineterminator="\r\n"),
    "comments": lambda t: "# from: shop, a, b, c, d, e\n" + csv(t),
    "empty rows": lambda t: "\n" + csv(t).replace("\n", "\n\n,,,,,,,\n  \n", 3),
    "day first": lambda t: csv(t, date_format="%d/%m/%Y"),
    "month first": lambda t: csv(t, date_format="%m/%d/%y %H:%M"),
    "month's name": lambda t: csv(t, date_format="%d %b %Y"),
    "index": lambda t: csv(t, index=True),
    "index saved twice": lambda t: csv(t.reset_index(names="Unnamed: 0"), index=True),
    "row names of R": lambda t: csv(t, index=True, index_label=False),
    "names": lambda t: csv(
        t[t.columns[::-1]].rename(columns=lambda n: n.replace("_", " ").title())
    ),
    "spaces": lambda t: csv(t).replace(",", " , "),
    "accents apart": lambda t: csv(t).replace("é", "e\u0301"),
    "capitals": lambda t: csv(t).replace("True", "TRUE").replace("False", "FALSE"),
    "whole numbers with a point": lambda t: csv(t.astype({"row": float, "age": float})),
}


@pytest.mark.parametrize("form", SAVED)
def test_as_people_save_it(sides, write, form):
    write({"a.csv": SAVED[form](sides[0]), "b.csv": SAVED[form](sides[1])})
    assert result("train.csv", "b.csv") == result("a.csv", "b.csv") == EXPECTED


def save(table, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    if ".parquet" in name:
        table.to_parquet(name)
    elif ".jsonl" in name:
        table.to_json(name, orient="records", lines=True, date_format="iso")
    elif name.endswith(".zst"):
        duckdb.from_df(table).write_csv(name)
    else:
        table.to_csv(name, index=False)


@pytest.mark.parametrize(
    "name",
    [
        *("t.parquet", "t.jsonl", "t.jsonl.gz", "t.csv.gz", "t.csv.zst", "t.csv.bz2", "t.csv.xz"),
        *("t.csv.zip", "t.zip", "T.CSV", "it's [1] (2); --.csv", "side=test/t.parquet"),
    ],
)
def test_formats_and_names(sides, name):
    save(sides[1], name)
    assert result("train.csv", name) == EXPECTED


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_a_folder_of_parts(sides, write, suffix):
    write({"parts/_SUCCESS": "", "parts/.0.crc": "x"})
    save(sides[1][:2], f"parts/part-0.{suffix}")
    save(sides[1][2:2], f"parts/part-1.{suffix}")
    save(sides[1][2:], f"parts/part-2.{suffix}")
    assert result("train.csv", "parts") == EXPECTED


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_the_folders_of_parts_may_hold_a_column(sides, suffix):
    save(sides[0], f"all/split=train/0.{suffix}")
    save(sides[1], f"all/split=test/0.{suffix}")
    assert result("all", "--split-column=split") == EXPECTED


@pytest.mark.parametrize("convert", [lambda t: t, pl.from_pandas, pa.Table.from_pandas])
def test_data_frames(sides, convert):
    train, test = sides[0].astype({"amount": "float32"}), sides[1].set_axis(sides[1]["age"] * 2)
    test.index.name = None
    findings = check_split(convert(train), convert(test), id="row", time="order_date")
    assert [(f.code, f.rows) for f in findings] == [("LK701", (2, 3, 4)), ("LK704", (2, 3, 4))]


def test_a_name_never_becomes_sql(write):
    name = "a\"'; DROP TABLE t0; -- {0} $1 ? @"
    table = pd.DataFrame({name: [1, 2, 2, 3], "n": list("abcd"), "rowid": 0, "c0": [1, 1, 0, 0]})
    for suffix in ("csv", "parquet", "jsonl"):
        save(table, f"t.{suffix}")
        (finding,) = check_split(f"t.{suffix}", split_column="c0", train_value="1", group=name)
        assert (finding.columns, finding.rows) == ((name,), (3,))


def test_a_wide_table(write):
    table = pd.DataFrame(np.random.default_rng(0).random((12, 1200)).round(3)).add_prefix("gene")
    write({"a.csv": csv(table[:8]), "b.csv": csv(table[7:])})
    assert codes("a.csv", "b.csv") == ["LK701"]


@pytest.mark.parametrize(("late", "held_out"), [("30000.5", "30001"), ("A7", "B7")])
def test_a_late_value_of_another_type_is_kept_as_it_is(write, late, held_out):
    rows = "".join(f"{number},x\n" for number in range(30000))
    write({"a.csv": f"k,v\n{rows}{late},x\n", "b.csv": f"k,v\n{held_out},y\n{late},y\n"})
    assert [(f["code"], f["rows"]) for f in found("a.csv", "b.csv", "--id", "k")] == [
        ("LK703", [2])
    ]


def test_long_identifiers_keep_their_digits(write):
    write({"a.csv": f"k\n{10**18 + 1}\n{10**18 + 2}\n", "b.csv": f"k\n{10**18 + 3}\n"})
    save(pd.DataFrame({"k": [10**18 + 3, 10**18 + 2]}), "b.parquet")
    assert codes("a.csv", "b.csv", id="k") == []
    assert check_split("a.csv", "b.parquet", id="k")[0].rows == (2,)


def test_dates_that_could_be_either(write):
    write({"a.csv": "t,x\n01/02/2024,1\n", "b.csv": "t,x\n02/01/2024,2\n"})
    write({"c.csv": "t,x\n13/01/2024,2\n"})
    assert "day first or month first" in check_split("a.csv", "b.csv", time="t")[0].message
    assert codes("a.csv", "b.csv", time="t", date_format="%d/%m/%Y") == ["LK704"]
    assert codes("a.csv", "b.csv", time="t", date_format="%m/%d/%Y") == []
    assert codes("a.csv", "c.csv", time="t") == ["LK704"]


def test_a_stray_word_among_numbers_is_named_by_its_row(sides, write):
    write({"b.csv": csv(sides[1].astype({"age": str}).assign(age=lambda t: ["1", "?"] * 20))})
    assert "row 2 of `b.csv` is no number" in found("train.csv", "b.csv")[-1]["message"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.csv", "", "empty"),
        ("b.csv", "a,b\n", "no rows"),
        ("b.csv", "a,b\n1,2\n3,secret,5\n6,7\n", "line 3 .* more fields"),
        ("b.csv", "a,b\n1,2\n3,4\nsecret\n", "line 4 .* fewer fields"),
        ("b.csv", 'a,b\n1,2\n3,"secret\n5,6\n', "quote"),
        ("b.csv", "a,b\n1,secret é\n".encode("latin-1"), "UTF-8"),
        ("b.csv", "a,b\n1,secret\n".encode("utf-16"), "UTF-8"),
        ("b.csv", "a,order_date\n1,2024-01-01\n2,secret\n", "no date in row 2"),
        ("b.csv.gz", "a,b\n1,secret\n", r"\.gz"),
        ("b.csv.zip", "a,b\n1,secret\n", r"\.zip"),
        ("b.jsonl", '{"a": 1}\n{"a": secret\n', "not valid JSON Lines"),
        ("b.parquet", "secret", "not valid Parquet"),
        ("b.xlsx", "secret", "no CSV"),
    ],
)
def test_a_faulty_table_names_its_cause_and_costs_no_other(sides, write, name, content, cause):
    write({name: content})
    fault, *others = found("train.csv", name, "test.csv", *OPTIONS)
    assert (fault["code"], fault["filename"]) == ("LK001", name)
    assert re.search(cause, fault["message"])
    assert [finding["code"] for finding in others] == ["LK701", "LK703", "LK704"]
    ran = run(name, "test.csv", *OPTIONS)
    assert ran.exit_code == 1
    assert "secret" not in ran.output


@pytest.mark.parametrize("saved", ['k,v\n"\\"a\\" b",1\nc,2\n', 'k\tv\n"a" b\t1\nc\t2\n'])
def test_other_ways_to_write_a_quote(write, saved):
    write({"a.csv": 'k,v\n"""a"" b",3\n', "b.csv": saved})
    assert check_split("a.csv", "b.csv", id="k")[0].rows == (1,)


def test_the_types_and_the_named_index_of_pandas(sides):
    def dress(table):
        bands, sparse = pd.cut(table["age"], [0, 40, 99]), pd.arrays.SparseArray(table["age"])
        months = table["order_date"].dt.to_period("M")
        return table.assign(band=bands, age=sparse, month=months).set_index("customer_id")

    found = codes(*map(dress, sides), id="row", group="customer_id", time="month")
    assert found == ["LK701", "LK703", "LK704"]


def test_tables_without_a_header_keep_their_values_out_of_the_message(write):
    write({"a.csv": "1.5,x\n2,y\n", "b.csv": "7.5,x\n3,y\n"})
    output = run("a.csv", "b.csv").output
    assert ("header" in output, "7.5" in output) == (True, False)


def test_an_array_is_read_by_its_rows():
    array = np.random.default_rng(0).random((30, 4))
    assert check_split(array[:20], array[18:])[0].rows == (1, 2)
