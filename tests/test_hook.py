"""The hook stops a commit whichever file of a leak is staged, and however the list is cut."""

import pytest
from command import places

PROJECT = {
    "pyproject.toml": "",
    "src/pkg/prep.py": "def scale(X):\n    return StandardScaler().fit_transform(X)\n",
    "jobs/daily.py": "from pkg.prep import scale\ntrain_test_split(scale(pd.read_csv('a.csv')))\n",
    "clean.py": "df = pd.read_csv('raw.csv')\ndf.fillna(df.mean()).to_csv('clean.csv')\n",
    "train.py": "train_test_split(pd.read_csv('clean.csv'))\n",
    "apart.py": "train_test_split(pd.read_csv('other.csv'))\n",
}
IN_HELPER, IN_WRITER = ("LK101", "src/pkg/prep.py", None, 2), ("LK105", "clean.py", None, 2)


@pytest.mark.parametrize(
    ("staged", "expected"),
    [
        ("src/pkg/prep.py", [IN_HELPER]),
        ("jobs/daily.py", [IN_HELPER]),
        ("clean.py", [IN_WRITER]),
        ("train.py", [IN_WRITER]),
        ("apart.py", []),
    ],
)
def test_one_staged_file(write, staged, expected):
    write(PROJECT)
    assert places("--hook", "--force-exclude", staged) == expected
