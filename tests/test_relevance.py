"""The short cut passes over scripts that cannot matter, and never changes a finding."""

import re
import sys
from pathlib import Path

import pytest
from test_specs import examples

from leaklint import Position, lint_paths, lint_source
from leaklint.config.lookup import Config, Overrides
from leaklint.config.selection import Selection
from leaklint.engine.executor import RunOptions
from leaklint.engine.plan import Plan
from leaklint.engine.runner import index_for, run_paths
from leaklint.libraries.stubs import STUBS, sklearn
from leaklint.project.signs import PACKAGES, WORKFLOWS, shows_learning
from leaklint.syntax.sieve import sieve

ROOT = Path(__file__).parent.parent
# They compute, draw or save. No finding can start without a split or a model from elsewhere.
HARMLESS = """numpy cupy scipy matplotlib pylab seaborn plotly altair bokeh missingno IPython
    pywt PyEMD pyeemd emd vmdpy ewtpy cv2 PIL skimage patchify librosa albumentations imgaug
    audiomentations nlpaug nibabel SimpleITK imageio skvideo decord more_itertools nltk six
    joblib dill cloudpickle skops tqdm dateutil duckdb sqlalchemy fancyimpute missingpy
    talib ta pandas_ta finta h5py jsonlines fsspec smart_open
    absl addict attr attrdict attrs boto3 box click configargparse dacite dotmap dvc easydict fire
    jsonargparse ml_collections munch omegaconf orjson oyaml pydantic pydantic_settings pyprojroot
    pyrootutils ray rich_click rootutils ruamel simplejson toml tomli tomlkit typer tyro ujson yacs
    yaml evaluate shap
    google httpx jinja2 requests
    ImbalancedLearningRegression combat hmmlearn impyute miceforest mne neuroCombat neuroHarmonize
    pykalman pyriemann pyts scorecardpy smogn smote_variants tslearn xarray"""
# Most files that import these only define layers. Their splits and steps are signs by name.
LAYERS = ("torch", "timm")


def plan():
    return Plan(Config(), index_for(Config()), ())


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
    quiet = {*HARMLESS.split(), *LAYERS, *sys.stdlib_module_names}
    assert packages - {*PACKAGES, *WORKFLOWS, *quiet} == set()


def test_every_boundary_is_a_sign_without_its_import():
    searches = [name for name in sklearn.BOUNDARIES if "Search" in name]  # which need a `fit`
    unseen = [name for name in sklearn.BOUNDARIES if not shows_learning(f"{name}(a, b)")]
    assert unseen == searches


@pytest.mark.parametrize(
    ("files", "stake"),
    [
        ({"a.py": "import json\nprint('a train of thought in a sentence')  # fit()"}, False),
        ({"a.py": "import numpy as np\nnp.load('a.npy')"}, False),
        ({"a.py": "import b", "b.py": "# coding: none\nimport sklearn"}, False),
        ({"a.py": "import b", "b.py": "import a, c", "c.py": "import sklearn"}, True),
        (
            {"a.py": "from p import b", "p/b.py": "from .c import *", "p/c.py": "m.fit(x)"},
            True,
        ),
        (
            {"a.py": "import sys\nsys.path.append('lib')\nimport b", "lib/b.py": "m.fit(x)"},
            True,
        ),
        ({"a.py": "'''import b'''  # import b", "b.py": "m.fit(x)"}, False),
        ({"a.py": "import __main__", "__main__.py": "m.fit(x)"}, False),
        ({"a.py": "from \\\n  p import (a,  # )\n  b)", "p/b.py": "m.fit(x)"}, True),
        (
            {"a.py": "cut(x)", "pyproject.toml": "tool.leaklint.splitters = ['acme.cut']"},
            True,
        ),
    ],
)
def test_what_is_at_stake(write, files, stake):
    script = write({**files, ".git/HEAD": ""}) / "a.py"
    assert bool(plan().at_stake([script])) is stake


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


@pytest.mark.parametrize(("data", "writers"), [("fold_3.pkl", ["a.py"]), ("other.pkl", [])])
def test_a_script_that_pickles_is_analysed_only_if_it_may_write_what_is_read(write, data, writers):
    root = write({"a.py": "import n\ndump(x)", "n.py": "f'fold_{n}.pkl'", "b.py": "'fold_3.pkl'"})
    found = plan().spelling([root / data], [root / "a.py", root / "b.py"], saves=True)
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
