"""The short cut passes over scripts that cannot matter, and never changes a finding."""

import re
import sys
from pathlib import Path

import pytest
from test_specs import examples

from leaklint import Position, lint_paths, lint_source
from leaklint.config.lookup import Config, Overrides
from leaklint.config.selection import Selection
from leaklint.engine.relevance import Relevance
from leaklint.engine.runner import RunOptions, run_paths
from leaklint.libraries.stubs import STUBS, sklearn
from leaklint.project.signs import PACKAGES, Stake, stake_of
from leaklint.syntax.sieve import sieve

ROOT = Path(__file__).parent.parent
# They compute, draw or save, but neither hold rows out nor fit anything.
HARMLESS = """numpy cupy jax scipy matplotlib pylab seaborn plotly altair bokeh missingno IPython
    joblib dill cloudpickle skops tqdm fancyimpute missingpy"""


def both_ways(path):
    config = Config(Overrides(Selection(("ALL",))))
    return [run_paths([path], config, options=RunOptions(short_cut=on)) for on in (True, False)]


@pytest.mark.parametrize("folder", ["tests/cases", "samples"])
def test_the_cases_give_the_same_findings(folder):
    quick, full = both_ways(ROOT / folder)
    assert quick == full


def test_the_specifications_give_the_same_findings_without_their_imports(write):
    sources = (example.values[0] for example in examples())
    bare = (re.sub(r"(?m)^(import|from) .*\n", "", source) for source in sources)
    quick, full = both_ways(write({f"{n}.py": source for n, source in enumerate(bare)}))
    assert quick == full


def test_every_library_with_a_table_is_accounted_for():
    packages = {package for table in STUBS for package in table.packages}
    assert packages - {*PACKAGES.split(), *HARMLESS.split(), *sys.stdlib_module_names} == set()


def test_every_boundary_is_a_sign_without_its_import():
    searches = [name for name in sklearn.BOUNDARIES if "Search" in name]  # which need a `fit`
    unseen = [name for name in sklearn.BOUNDARIES if stake_of(f"{name}(a, b)") < Stake.FINDINGS]
    assert unseen == searches


@pytest.mark.parametrize(
    ("files", "stake"),
    [
        ({"a.py": "import json\nprint('a train of thought in a sentence')  # fit()"}, Stake.NONE),
        ({"a.py": "import numpy as np\nnp.load('a.npy')"}, Stake.DATA),
        ({"a.py": "import b", "b.py": "# coding: none\nimport sklearn"}, Stake.NONE),
        ({"a.py": "from scipy.sparse import save_npz"}, Stake.FINDINGS),
        ({"a.py": "# coding: none"}, Stake.FINDINGS),
        ({"a.py": "import b", "b.py": "import a, c", "c.py": "import sklearn"}, Stake.FINDINGS),
        (
            {"a.py": "from p import b", "p/b.py": "from .c import *", "p/c.py": "m.fit(x)"},
            Stake.FINDINGS,
        ),
        (
            {"a.py": "import sys\nsys.path.append('lib')\nimport b", "lib/b.py": "m.fit(x)"},
            Stake.FINDINGS,
        ),
        (
            {"a.py": "'''import b'''\nsys.path.append('lib')  # import b", "lib/b.py": "m.fit(x)"},
            Stake.NONE,
        ),
        ({"a.py": "import __main__", "__main__.py": "m.fit(x)"}, Stake.NONE),
        ({"a.py": "from \\\n  p import (a,  # )\n  b)", "p/b.py": "m.fit(x)"}, Stake.FINDINGS),
        ({"a.py": "url_path.append('lib')\nimport b", "lib/b.py": "m.fit(x)"}, Stake.NONE),
        (
            {"a.py": "cut(x)", "pyproject.toml": "tool.leaklint.splitters = ['acme.cut']"},
            Stake.FINDINGS,
        ),
    ],
)
def test_what_is_at_stake(write, files, stake):
    assert Relevance(Config()).stake(write(files) / "a.py") == stake


def test_a_leak_is_followed_through_scripts_that_only_pickle(write):
    files = {
        "names.py": "RAW = 'raw.npy'\nCENTRED = 'centred.pkl'",
        "a.py": "import pickle, numpy as np\nfrom names import *\nX = np.load(RAW)\n"
        "pickle.dump(X - X.mean(axis=0), open(CENTRED, 'wb'))",
        "b.py": "import joblib\njoblib.dump(joblib.load('centred.pkl'), 'ready.joblib')",
        "c.py": "import joblib\nX = joblib.load('ready.joblib')\nA, B = train_test_split(X)",
    }
    quick, full = both_ways(write(files))
    assert quick == full
    assert "a.py" in [found.span.path.name for found in quick.diagnostics]


@pytest.mark.parametrize(
    ("data", "writers"), [("x.pkl", ["a.py"]), ("x.joblib", []), ("x.csv", []), ("x", ["b.py"])]
)
def test_a_script_that_pickles_is_analysed_only_if_it_may_write_what_is_read(write, data, writers):
    root = write({"a.py": "import n", "n.py": "f'{name}.pkl'", "b.py": "'b.csv', 'out/x'"})
    found = Relevance(Config()).writers([root / "a.py", root / "b.py"], [root / data])
    assert [path.name for path in found] == writers


@pytest.mark.parametrize(
    ("code", "left"),
    [
        ("df.head()\n\n# why\nprint(f'{len(df)} rows',\n  df.a.mean());\nx = y", "*\nx = y"),
        ("for c in df:\n    plt.hist(df[c])\n    sns.rugplot(c)\ndf", "for c in df:\n    *\n*"),
        ("x = '''\n# kept\n\ndf.head()\n'''", None),
        ("f(\n# kept\ndf.head()\n)", None),
        ("df.sort_values('a', inplace=True)\ndf.pop('a')\nprint(df.apply(f))", None),
        ("df.plot(x y)\nprint(x := 1)\nprint([a for a in b])\nif a: df.head()", None),
        ("plt.style.use('a')\nsns.heatmap(df, annot_kws={'size': 7})", "*"),
        ("import numpy as np\nfrom sklearn.svm import SVC as A, SVR  # two\ndf.head()", "*"),
        ("import numpy, mine\nimport scipy.stats\nfrom torch import *\nfrom .a import b", None),
        ("import os\nn = 1.5\nnames = ['a',\n  ('b', None)]  # why\ngrid = {'C': [1, 2]}", "*"),
        ("a = -1\nb = [c]\nd = {1}\ne = {(1, 2): 3}\nf = g = 1\nh = 'a'[0]\ni == 1 2", None),
        ("try:\n    n = 1\nm = [1,\n", "try:\n    n = 1\nm = [1,\n"),
        ("try:\n    import numpy as np\nfrom keras import class\nimport numpy as np,", None),
    ],
)
def test_the_sieve_takes_out_comments_and_glances(code, left):
    assert re.sub(r"__glance_\d+__", "*", sieve(code + "\n").text) == (left or code) + "\n"


def test_an_import_that_the_sieve_took_out_runs_the_users_module(write, leak):
    *start, split = leak.splitlines()
    root = write({"time.py": "\n".join(start), "a.py": f"from time import X, y\n{split}"})
    found = lint_paths(root / "a.py")
    assert [(d.code, d.span.path.name) for d in found] == [("LK101", "time.py")]


@pytest.mark.parametrize(
    ("literal", "key", "codes"),
    [
        ("'scaled'", "unused", []),
        ("['a', 'scaled']", "unused", []),
        ("['a', 'b']", "unused", ["LK101"]),
        ("{'raw': ('a',), 'made': ['scaled']}", "unused['made']", []),
        ("{'raw': ('a',), 'made': ['scaled']}", "unused['raw']", ["LK101"]),
    ],
)
def test_a_literal_that_the_sieve_took_out_keeps_its_value(literal, key, codes):
    source = f"""unused = {literal}
df = pd.read_csv("a.csv")
df["scaled"] = StandardScaler().fit_transform(df[["a"]])
train, test = train_test_split(df.drop(columns={key}))
"""
    assert [found.code for found in lint_source(source)] == codes


def test_an_import_that_the_sieve_took_out_keeps_its_alias(leak):
    source = leak.replace("import StandardScaler", "import Normalizer, StandardScaler as Scale")
    assert [d.code for d in lint_source(source.replace("StandardScaler()", "Scale()"))] == ["LK101"]
    assert lint_source(source.replace("StandardScaler()", "Normalizer()")) == []


def test_a_glance_at_the_users_own_object_is_followed(leak):
    *imports, load, fit, split = leak.splitlines()
    shown = f"class Report:\n  def show(self, X):\n    X[:] = {fit[4:]}\n"
    found = lint_source("\n".join([*imports, load, shown, "r = Report()", "r.show(X)", split]))
    assert [(d.code, d.span.start.row) for d in found] == [("LK101", 7)]


def test_a_place_within_a_glance(leak):
    source = leak.replace("X = Stand", "Stand") + "m = SVC().fit(X, y)\np = m.predict(X_test)\n"
    source += "if p:\n\n    print(\n      (p == y).mean())\n"
    (found,) = lint_source(source)
    assert Position(12, 8) in [step.span.start for step in found.related]
