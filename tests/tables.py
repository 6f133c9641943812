"""Seeded tables for the tests of `leaklint-data`, and a way to run it."""

import json

import numpy as np
import pandas as pd
from click.testing import CliRunner

from leaklint.data import check_split
from leaklint.frontends.data_cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def found(*arguments):
    return json.loads(run("--output-format", "json", *arguments).stdout)


def codes(*tables, **options):
    return [finding.code for finding in check_split(*tables, **options)]


def sentences(random, count, length=16):
    """Words as frequent as those of a language."""
    weights = 1 / np.arange(3, 3003)
    words = random.choice(3000, (count, length), p=weights / weights.sum())
    return [" ".join(f"w{word}" for word in row) for row in words]


def orders(size=400, seed=0):
    """In time order, with one row for each customer, and a target that is hard to predict."""
    random = np.random.default_rng(seed)
    amount = random.normal(1500, 400, size).round(2)
    return pd.DataFrame(
        {
            "row": np.arange(size),
            "customer_id": [f"C{number}" for number in random.permutation(size)],
            "order_date": pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(size), "D"),
            "amount": amount,
            "age": random.integers(18, 80, size),
            "plan": random.choice(["basic", "café", "pro"], size),
            "note": sentences(random, size),
            "churned": (amount + random.normal(0, 800, size) > 1700).astype(int),
        }
    )


def cut(table, share=0.25):
    at = round(len(table) * (1 - share))
    return table[:at].reset_index(drop=True), table[at:].reset_index(drop=True)
