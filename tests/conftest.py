import json
import os
import re
import uuid

import pytest


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """No run, also of a subprocess, leaves a cache in the checkout or meets another test's."""
    folder = tmp_path_factory.getbasetemp() / "caches" / uuid.uuid4().hex
    monkeypatch.setenv("LEAKLINT_CACHE_DIR", str(folder))
    monkeypatch.delenv("LEAKLINT_NO_CACHE", raising=False)
    return folder


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Work in an empty folder, and fill it from a dict of names and contents."""
    monkeypatch.chdir(tmp_path)
    if os.name == "nt":
        monkeypatch.setattr("pathlib.Path.symlink_to", lambda *_: pytest.skip("needs links"))

    def write(files):
        for name, content in files.items():
            if os.name == "nt" and re.search(r'[<>:"|?*\\\0-\x1f]', name):
                pytest.skip("Windows allows no such name")
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path

    return write


@pytest.fixture
def notebook():
    """Make a notebook's JSON. A string is a code cell, and a dict is any cell."""

    def notebook(*cells, **metadata):
        cells = [{"cell_type": "code", "source": c} if isinstance(c, str) else c for c in cells]
        return json.dumps(
            {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}
        )

    return notebook


@pytest.fixture
def leak():
    """A script with LK101 on line 5."""
    return """\
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
X = pd.read_csv("data.csv")
X = StandardScaler().fit_transform(X)
X_train, X_test = train_test_split(X)
"""
