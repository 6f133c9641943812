"""The speed and memory of `leaklint-data`, on generated tables.

    python benchmarks/data.py tables [--rows 5000000] [--deepchecks PYTHON]
    python benchmarks/data.py texts [--rows 1000000]

The yardstick for tables is the engine's own read of the files into tables, under the same limit on
memory. PYTHON is an interpreter that has deepchecks.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = [sys.executable, "-m", "leaklint.frontends.data_cli", "--output-format", "json"]
HELD_TEXTS, PLANTED_TEXTS = 10_000, 1_000

READ = """
import sys
from leaklint.data.database import open_database
with open_database() as database:
    for number, path in enumerate(sys.argv[2:]):
        reader = "read_csv" if path.endswith("csv") else "read_parquet"
        start = sys.argv[1].format(number)
        database.run(f"{start} FROM {reader}(?)", path)
"""
DEEPCHECKS = """
import os, sys, pandas
os.environ["DISABLE_LATEST_VERSION_CHECK"] = "True"  # or importing it calls its makers' server
from deepchecks.tabular import Dataset
from deepchecks.tabular.suites import train_test_validation
categories = [f"c{i}" for i in range(6)]
roles = dict(label="y", index_name="id", datetime_name="at", cat_features=categories)
train, test = (Dataset(pandas.read_parquet(path), **roles) for path in sys.argv[1:])
print(len(train_test_validation().run(train, test).get_not_ran_checks()), "checks did not run")
"""
# In a process of its own, since a child starts with its parent's peak of memory.
SQL = """
import sys, duckdb
duckdb.connect().execute("SET enable_progress_bar = false; " + sys.argv[1]).fetchall()
"""


def measure(title, command, yardstick=None):
    start = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        *_, usage = os.wait4(process.pid, 0)
        wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        output.seek(0)
        text = output.read().decode()
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    ratio = f"{wall / yardstick[0]:7.1f} x wall{cpu / yardstick[1]:6.1f} x CPU" if yardstick else ""
    print(f"{title:<34}{wall:7.1f} s wall{cpu:7.1f} s CPU{megabytes:6.0f} MB{ratio}", flush=True)
    return (wall, cpu), text


def make(sql):
    subprocess.run([sys.executable, "-c", SQL, sql], check=True)


def tables(rows, deepchecks):
    """20 columns. One held-out row in a hundred is a copy, and the training rows repeat too."""
    edge = rows * 4 // 5
    numbers = "".join(f", hash(i, {k}) % 1000000 / 1000 AS x{k}" for k in range(10))
    words = "".join(f", 'kind ' || hash(i, {k + 10}) % {5 * 3**k} AS c{k}" for k in range(6))
    for side, start, stop in (("train", 0, edge), ("test", edge, rows)):
        query = f"""
            SELECT id, i // 4 AS customer, TIMESTAMP '2020-01-01' + to_seconds(i) AS "at"
                {numbers}{words}, (x0 + hash(i, 99) % 2000 > 1500)::INT AS y
            FROM (SELECT id, if(id % 100 = 0, id // 2 + 1, id) AS i
                FROM range({start}, {stop}) t(id))"""
        make(f"COPY ({query}) TO '{side}.parquet'; COPY (FROM '{side}.parquet') TO '{side}.csv'")
    options = ["--target", "y", "--id", "id", "--group", "customer", "--time", "at"]
    for suffix in ("csv", "parquet"):
        files = [f"train.{suffix}", f"test.{suffix}"]
        engine = [sys.executable, "-c", READ]
        read, _ = measure(f"{suffix}: the engine's read", [*engine, "CREATE TABLE t{} AS", *files])
        scan = [*engine, "SELECT max(hash(COLUMNS(*)))", *files]
        measure(f"{suffix}: a scan that keeps nothing", scan, read)
        _, found = measure(f"{suffix}: all checks but text", [*COMMAND, *files, *options], read)
        print("   ", *(f"{each['code']} x {each['count']}" for each in json.loads(found)))
    if deepchecks:
        _, said = measure("parquet: deepchecks", [deepchecks, "-c", DEEPCHECKS, *files], read)
        print("   ", said.strip() or "It failed.")


def texts(rows):
    """20 to 60 words, as frequent as those of a language. The copies are edited, or excerpts."""
    macro = """CREATE MACRO words(i) AS [
        'w' || floor(3 * 20000 ** (hash(hash(i) // 2 + k::UBIGINT) % 1000000 / 1e6))::INT
        FOR k IN range(20 + (hash(i) % 41)::INT)];"""
    make(f"""{macro} COPY (
        SELECT array_to_string(CASE
            WHEN i >= {PLANTED_TEXTS} THEN words(-i)
            WHEN i % 3 = 0 THEN [upper(word) || ',' FOR word IN words(i)]
            WHEN i % 3 = 1
                THEN words(i)[:3] || ['new'] || words(i)[5:10] || words(i)[12:] || ['end']
            ELSE words(i)[5:16] END, ' ') AS text
        FROM range({HELD_TEXTS}) t(i)) TO 'test.parquet'""")
    first = None
    for size in (rows // 4, rows):
        query = f"SELECT array_to_string(words(i), ' ') AS text FROM range({size}) t(i)"
        make(f"{macro} COPY ({query}) TO 'train.parquet'")
        command = [*COMMAND, "train.parquet", "test.parquet", "--text", "text", "--select", "LK702"]
        cost, found = measure(f"{size:,} training texts", command, first)
        first = first or cost
        print(f"    {json.loads(found)[0]['count']:,} found of {PLANTED_TEXTS:,} planted")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["tables", "texts"])
    parser.add_argument("--rows", type=int)
    parser.add_argument("--deepchecks", type=os.path.abspath, metavar="PYTHON")
    given, start = parser.parse_args(), Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if given.what == "tables":
            tables(given.rows or 5_000_000, given.deepchecks)
        else:
            texts(given.rows or 1_000_000)
        os.chdir(start)


if __name__ == "__main__":
    main()
