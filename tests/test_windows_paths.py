"""The paths in a program mean the same, whichever platform it was written for or is linted on."""

import pytest

from leaklint import lint_paths

WRITER = """\
import os, pandas as pd
from pathlib import Path
df = pd.read_csv("raw.csv")
df.fillna(df.mean()).to_csv({})
"""
READER = """\
import os, pandas as pd
from sklearn.model_selection import train_test_split
train, test = train_test_split(pd.read_csv({}))
"""
SCALE = """\
from sklearn.preprocessing import StandardScaler
def scale(X):
    return StandardScaler().fit_transform(X)
"""


def files_with_findings():
    return [found.span.path.name for found in lint_paths(".")]


@pytest.mark.parametrize(
    ("written", "read", "is_same"),
    [
        (r'"data\\clean.csv"', '"../data/clean.csv"', True),
        (r'"data\clean.csv"', r'r"..\data\clean.csv"', True),
        (r'Path(r".\data\raw.csv").parent / "clean.csv"', '"../data/clean.csv"', True),
        (r'os.path.join("data\\", "clean.csv")', '"../data/clean.csv"', True),
        (r'r"C:\data\clean.csv"', '"c:/data/clean.csv"', True),
        (r'os.path.join("x", "C:\\data", "clean.csv")', '"C:/data/clean.csv"', True),
        (r'r"\\host\share\clean.csv"', '"//host/share/clean.csv"', True),
        (r'r"C:\data\clean.csv"', '"D:/data/clean.csv"', False),
        (r'r"data\clean.csv"', '"data/clean.csv"', False),
    ],
)
def test_a_writer_meets_its_reader(write, written, read, is_same):
    write({"a.py": WRITER.format(written), "sub/b.py": READER.format(read)})
    assert files_with_findings() == ["a.py"] * is_same


def test_a_drive_is_absolute_after_a_change_of_folder(write):
    path = r'os.chdir("x") or r"C:\clean.csv"'
    write({"a.py": WRITER.format(path), "b.py": READER.format('"C:/clean.csv"')})
    assert files_with_findings() == ["a.py"]


@pytest.mark.parametrize(
    "line",
    [
        r"%run ..\lib\steps.py",
        r'%run -i "..\lib\steps"',
        r'import sys; sys.path.append("..\\lib"); from steps import scale',
    ],
)
def test_code_is_found_through_backslashes(write, line):
    write({"lib/steps.py": SCALE})
    write({"jobs/a.py": f"{line}\n" + READER.replace("pd.read_csv({})", "scale(pd.read_csv('x'))")})
    assert files_with_findings() == ["steps.py"]


def test_a_folder_gives_no_role_to_its_files(write):
    program = """\
import pandas as pd
from sklearn.linear_model import Ridge
a, b = pd.read_csv(r"D:{0}test{0}train.csv"), pd.read_csv(r"D:{0}test{0}test.csv")
both = pd.concat([a, b])
Ridge().fit(a.fillna(both.mean()), a.y)
"""
    write({"a.py": program.format("/"), "b.py": program.format("\\")})
    forward, backward = ([found.message for found in lint_paths(n)] for n in ("a.py", "b.py"))
    assert forward == backward != []
