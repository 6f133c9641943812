"""What the audit says of a file: its pictures and its checklist."""

import pickle
import textwrap
from pathlib import Path

import pytest
from command import AUDIT

from leaklint.config.lookup import Config
from leaklint.engine.runner import run_paths
from leaklint.report.audit.model import Lane, Stage, State
from leaklint.report.page.sections import sections

SAMPLES = Path(__file__).parent.parent / "samples"
HOLDS, FAILS, UNSEEN = State

HEAD = """\
import joblib, numpy as np, pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import *
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import *
df = pd.read_csv("data.csv")
X, y = df.drop(columns=["label", "id"]), df["label"]
"""
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)\n"
FIT = "model = LogisticRegression().fit(X_train, y_train)\nprint(model.score(X_test, y_test))\n"
PIPELINE = FIT.replace("LogisticRegression()", "make_pipeline(STEP, LogisticRegression())")
SCALE = "X = StandardScaler().fit_transform(X)\n"
CV = "scores = cross_val_score(LogisticRegression(), X, y)\n"
LOOP = """\
scores = []
for a, b in KFold().split(X):
    model = LogisticRegression().fit(X.iloc[a], y.iloc[a])
    scores.append(model.score(X.iloc[b], y.iloc[b]))
"""
GROUPED = "cross_val_score(LogisticRegression(), X, y, cv=GroupKFold(), groups=df['id'])\n"
APART = "assert set(X_train.index).isdisjoint(X_test.index)\n"
ABSENT = "assert 'id' not in X_train.columns\n"
SCALED = "s = StandardScaler()\nX_train = s.fit_transform(X_train)\n"
SHOWN = "print(X_train.shape, s.get_feature_names_out())\n"
POLICY = "OneHotEncoder(handle_unknown='ignore')"
FORBIDDEN = "contract.forbidden = ['id']"


@pytest.fixture
def audit(write):
    def audit(code, settings="", **others):
        files = {"a.py": HEAD + code, "pyproject.toml": f"[tool.leaklint]\n{settings}"}
        root = write(files | {f"{name}.py": text for name, text in others.items()})
        return section_of(root / "a.py", root)

    return audit


def section_of(path, folder=None):
    found = sections(run_paths([folder or path], Config(), AUDIT))
    return next(section for section in found if section.audit.path == path)


def state(section, words):
    [found] = [check.state for check, _ in section.checks if words in check.title]
    return found


def drawn(experiment):
    return [
        (node.heading, len(node.entries), *sorted({d.code for d in node.leaks}))
        for node in experiment.nodes
    ]


@pytest.mark.parametrize(
    ("item", "expected", "code", "settings"),
    [
        ("target is", HOLDS, SPLIT + FIT, ""),
        ("target is", UNSEEN, SPLIT + FIT, "contract.target = 'other'"),
        ("target is", UNSEEN, "y = df.iloc[:, -1]\n" + SPLIT + FIT, ""),
        ("available", FAILS, "X['next'] = X['a'].shift(-1)\n" + SPLIT + FIT, ""),
        ("available", UNSEEN, SPLIT + FIT, ""),
        ("Identifiers", HOLDS, SPLIT + FIT, FORBIDDEN),
        ("Identifiers", HOLDS, "X = df[['a']]\n" + SPLIT + FIT, "contract.forbidden = ['x*']"),
        ("Identifiers", UNSEEN, SPLIT + FIT, "contract.forbidden = ['x*']"),
        ("Identifiers", UNSEEN, "X = df.iloc[:, 1:5]\n" + SPLIT + FIT, FORBIDDEN),
        ("Identifiers", FAILS, "X = df[['id']]\n" + SPLIT + FIT, FORBIDDEN),
        ("Identifiers", UNSEEN, SPLIT + FIT, ""),
        ("Duplicates", HOLDS, GROUPED, ""),
        ("Duplicates", UNSEEN, GROUPED + SPLIT + FIT, ""),
        ("Duplicates", FAILS, SPLIT + FIT, "contract.group = 'id'"),
        ("test set", UNSEEN, SPLIT + FIT, ""),
        ("test set", FAILS, SPLIT + FIT.replace("X_train, y_train", "X, y"), ""),
        ("in the pipeline", HOLDS, SPLIT + PIPELINE.replace("STEP", "StandardScaler()"), ""),
        ("in the pipeline", FAILS, SPLIT + SCALE.replace("X", "X_train") + FIT, ""),
        ("in the pipeline", UNSEEN, SPLIT + FIT, ""),
        ("Nothing that", HOLDS, SPLIT + FIT, ""),
        ("Nothing that", FAILS, SCALE + SPLIT + FIT, ""),
        ("Nothing that", UNSEEN, "import tools\nX = tools.clean(X)\n" + SPLIT + FIT, ""),
        ("Nothing that", UNSEEN, "import tools\ntools.clean(X)\n" + SPLIT + FIT, ""),
        ("Nothing that", UNSEEN, "import tools\nX, y = tools.load()\n" + SPLIT + FIT, ""),
        ("Nothing that", UNSEEN, "def f(X, y):\n" + textwrap.indent(SPLIT + FIT, " "), ""),
        (
            "Nothing that",
            UNSEEN,
            "X['a'] = X['a'].isin(X['b'].unique())\n" + CV,
            "",
        ),
        ("Nothing that", UNSEEN, "LogisticRegression().fit(X, y)\n", ""),
        (
            "Unknown categories",
            HOLDS,
            SPLIT + PIPELINE.replace("STEP", "OneHotEncoder(handle_unknown='ignore')"),
            "",
        ),
        ("Unknown categories", FAILS, SPLIT + PIPELINE.replace("STEP", "OneHotEncoder()"), ""),
        ("Unknown categories", UNSEEN, "OneHotEncoder(handle_unknown='ignore')\n" + CV, ""),
        ("is saved", HOLDS, SPLIT + FIT + "joblib.dump(model, 'm')\n", ""),
        ("is saved", FAILS, SCALE + SPLIT + FIT + "joblib.dump(model, 'm')\n", ""),
        ("is saved", UNSEEN, "X -= X.mean()\n" + SPLIT + FIT + "joblib.dump(model, 'm')\n", ""),
        ("inspected", HOLDS, SPLIT + SCALED + FIT + SHOWN, ""),
        ("inspected", UNSEEN, CV + "print(X.shape, X.columns)\n", ""),
        ("splitter", HOLDS, GROUPED, "contract.group = 'id'"),
        ("splitter", UNSEEN, GROUPED, ""),
        ("splitter", FAILS, SPLIT + FIT, "contract.time = 'day'"),
        ("Each fold", HOLDS, CV, ""),
        ("Each fold", HOLDS, LOOP, ""),
        ("Each fold", FAILS, "X = X.fillna(X.mean())\n" + SPLIT + FIT + CV, ""),
        ("Each fold", UNSEEN, SPLIT + FIT, ""),
        ("are seeded", HOLDS, SPLIT + FIT, ""),
        ("are seeded", FAILS, SPLIT.replace(", random_state=0", "") + FIT, ""),
        ("assertions", HOLDS, SPLIT + APART + ABSENT + FIT, FORBIDDEN),
        ("assertions", UNSEEN, SPLIT + APART + FIT, FORBIDDEN),
        ("assertions", UNSEEN, SPLIT + APART.replace("X_test", "X") + ABSENT + FIT, FORBIDDEN),
        ("baseline", HOLDS, CV + CV.replace("LogisticRegression", "DummyClassifier"), ""),
        ("baseline", UNSEEN, CV + "DummyClassifier().fit(X, y)\n", ""),
        ("spread", HOLDS, CV + "print(scores.std())\n", ""),
        ("spread", HOLDS, LOOP + "print(np.std(scores))\n", ""),
        ("spread", UNSEEN, CV + "print(scores.mean(), X.std())\n", ""),
    ],
)
def test_an_item_rests_on_evidence(audit, item, expected, code, settings):
    assert state(audit(code, settings), item) is expected


LOOK_ALIKES = {
    "Nothing that": [
        "X = X.interpolate()\n" + SPLIT + FIT,
        "exec(preparation)\n" + SPLIT + FIT,
        SPLIT + FIT.replace("X_train, y_train", "X, y"),
    ],
    "Each fold": [
        "best = GridSearchCV(LogisticRegression(), {}).fit(X, y).best_estimator_\n"
        "cross_val_score(best, X, y)\n",
        "warm = LogisticRegression(warm_start=True)\n"
        + LOOP.replace("LogisticRegression()", "warm"),
        LOOP.replace("y.iloc[a]", "y, eval_set=[(X.iloc[b], y.iloc[b])], early_stopping_rounds=5"),
    ],
    "Unknown categories": [
        SPLIT + PIPELINE.replace("STEP", f"{POLICY}, OneHotEncoder(**settings)"),
        f"{POLICY}.fit(pd.read_csv('other.csv'))\n" + SPLIT + FIT,
    ],
    "are seeded": [
        "X = X.sample(frac=1)\n" + SPLIT + FIT,
        "X = X.sample(500)\ny = X.pop('y')\n" + SPLIT + FIT,
        "np.random.shuffle(X)\n" + CV,
        "np.random.default_rng().shuffle(X)\n" + CV,
        "X = X.iloc[np.random.permutation(len(X))]\n" + CV,
        SPLIT.replace("=0", "=np.random.randint(9)") + FIT,
    ],
    "Duplicates": [GROUPED.replace("df['id']", groups) for groups in ("y", "np.arange(len(X))")],
    "is saved": [
        SPLIT + FIT + "joblib.dump(model.coef_, 'm')\n",
        SPLIT + PIPELINE.replace("STEP", "StandardScaler()") + "joblib.dump(model[-1], 'm')\n",
        "X['log'] = np.log(X['a'])\n" + SPLIT + FIT + "joblib.dump(model, 'm')\n",
    ],
    "Identifiers": [
        "X = df.set_index('id').drop(columns='label').reset_index()\n" + SPLIT + FIT,
        "X = df[['a']]\nX['first'] = df.iloc[:, 0]\n" + SPLIT + FIT,
    ],
    "inspected": [
        SPLIT + FIT + SCALED + SHOWN,
        SPLIT + SCALED + FIT + SHOWN.replace("print", "kept = "),
        SPLIT + SCALED + FIT + SHOWN.replace("shape", "shape[0]"),
    ],
    "spread": ["print(cross_validate(LogisticRegression(), X, y)['fit_time'].std())\n"],
    "assertions": [
        SPLIT + APART.replace("assert", "assert not") + ABSENT + FIT,
        SPLIT + "assert X_train.index.isin(X_test.index).all()\n" + ABSENT + FIT,
        SPLIT + "assert len(X_train) > len(X_test)  # isdisjoint\n" + ABSENT + FIT,
        SPLIT + APART + ABSENT.replace("'id'", "'valid'") + FIT,
        SPLIT + "def never_called():\n" + textwrap.indent(APART + ABSENT, " ") + FIT,
    ],
}


@pytest.mark.parametrize(
    ("item", "code"), [(item, code) for item, codes in LOOK_ALIKES.items() for code in codes]
)
def test_what_only_looks_like_evidence_does_not_hold(audit, item, code):
    assert state(audit(code, FORBIDDEN), item) is not HOLDS


@pytest.mark.parametrize(
    "test",
    [
        "not set(X_train.index) & set(X_test.index)",
        "len(np.intersect1d(X_test.index, X_train.index)) == 0",
        "X_train.index.intersection(X_test.index).empty",
        "not X_test.index.isin(X_train.index).any()",
    ],
)
def test_the_usual_ways_to_assert_separation_hold(audit, test):
    assert state(audit(f"{SPLIT}assert {test}\n{ABSENT}{FIT}", FORBIDDEN), "assertions") is HOLDS


@pytest.mark.parametrize(
    ("code", "settings"),
    [
        (SCALE.replace("\n", "  # leaklint: ignore[LK101]\n"), ""),
        (SCALE, "ignore = ['LK101']"),
        (SCALE, "select = ['LK3']"),
    ],
)
def test_a_silenced_finding_still_fails_its_item(audit, code, settings):
    section = audit(code + SPLIT + FIT, settings)
    assert (section.verdict, state(section, "Nothing that")) == ("silenced", FAILS)


@pytest.mark.parametrize("settings", ["", "[tool.leaklint]\nignore = ['LK001']"])
def test_nothing_holds_in_a_notebook_with_an_unread_cell(write, notebook, settings):
    root = write({"n.ipynb": notebook(HEAD, "X = (", SPLIT + FIT), "pyproject.toml": settings})
    section = section_of(root / "n.ipynb")
    assert section.verdict == "unread"
    assert {check.state for check, _ in section.checks} == {UNSEEN}


def test_an_unreadable_helper_is_a_blind_spot(audit):
    section = audit("from tools import clean\nX = clean(X)\n" + SPLIT + FIT, tools="def clean(:")
    assert state(section, "Nothing that") is UNSEEN


def test_a_leak_in_a_helper_belongs_to_the_experiment(audit, tmp_path):
    tools = "def fill(X):\n    return X.fillna(X.mean())\n"
    section = audit("from tools import fill\nX = fill(X)\n" + SPLIT + FIT, tools=tools)
    assert (section.verdict, section.files) == ("error", [tmp_path / "a.py", tmp_path / "tools.py"])
    assert len(sections(run_paths([tmp_path], Config(), AUDIT))) == 1
    assert ("statistic", 1, "LK105") in drawn(section.audit.lineages[0])


def test_the_pattern_to_copy_fails_nothing_and_shows_its_proof():
    section = section_of(SAMPLES / "pattern_to_copy" / "train.py")
    held = [check for check, _ in section.checks if check.state is HOLDS]
    assert (section.verdict, section.checklist["fails"], len(held)) == ("clean", [], 9)
    assert all(remark.span for check in held for remark in check.remarks)
    assert pickle.loads(pickle.dumps(section.audit)) == section.audit


def test_each_leaking_sample_fails_an_item_and_no_repaired_one_has_a_leak_drawn():
    every = sections(run_paths([SAMPLES], Config(), AUDIT))
    for section in (section for section in every if section.verdict != "empty"):
        nodes = [node for experiment in section.audit.lineages for node in experiment.nodes]
        shown = {finding.code for node in nodes for finding in node.leaks + node.flaws}
        assert nodes[0].stage is Stage.SOURCE and nodes[-1].stage is Stage.SCORE
        assert shown == {finding.code for finding in section.findings} - {"LK301"}
        assert bool(section.checklist["fails"]) == (
            "leaking" in section.audit.path.with_suffix("").parts
        )


def test_forty_steps_and_six_models_fold_into_a_few_nodes(audit):
    fills = "".join(f"X['c{n}'] = X['c{n}'].fillna(X['c{n}'].mean())\n" for n in range(30))
    scales = "".join(f"X_train['c{n}'] /= X_train['c{n}'].max()\n" for n in range(10))
    [experiment] = audit(fills + SPLIT + scales + FIT * 6).audit.lineages
    assert drawn(experiment) == [
        ("source", 1),
        ("statistic", 30, "LK105"),
        ("split, shuffled", 1),
        ("statistic", 10),
        ("model", 6),
        ("score", 6),
    ]


def test_a_step_crosses_only_the_boundary_that_it_leaks_over(audit):
    inner = SCALE.replace("X", "X_train") + CV.replace("X, y", "X_train, y_train")
    folds, split = audit(SPLIT + inner + FIT).audit.lineages
    assert ("transformer", 1) in drawn(split)
    assert drawn(folds)[1:4] == [
        ("one side of a split", 1),
        ("transformer", 1, "LK102"),
        ("folds", 1),
    ]


def test_a_repeated_split_gets_the_models_that_follow_it(audit):
    again = SCALE + SPLIT + FIT.replace("LogisticRegression", "DummyClassifier")
    leaking, sound = audit(SPLIT + FIT + again).audit.lineages
    assert [
        n.entries[0].text for x in (leaking, sound) for n in x.nodes if n.heading == "model"
    ] == [
        "`DummyClassifier`",
        "`LogisticRegression`",
    ]
    assert "transformer" not in [node.heading for node in sound.nodes]


def test_tables_that_are_loaded_apart_start_in_their_own_lanes(audit):
    code = "model = LogisticRegression().fit(X, y)\nmodel.predict(pd.read_csv('test.csv'))\n"
    [experiment] = audit(code).audit.lineages
    sources = [(n.lane, n.entries[0].text) for n in experiment.nodes if n.stage is Stage.SOURCE]
    assert sources == [(Lane.TRAINING, "`data.csv`"), (Lane.HELD_OUT, "`test.csv`")]


def test_a_step_on_held_out_rows_alone_is_drawn_as_what_it_is(audit):
    code = """\
test = pd.read_csv("test.csv")
for table in (X, test):
    table["a"] = table["a"].fillna(table["a"].mean())
X, test = pd.get_dummies(X), pd.get_dummies(test)
LogisticRegression().fit(X, y).predict(test)
ids = pd.read_csv("test.csv")["id"]
"""
    [experiment] = [x for x in audit(code + CV).audit.lineages if "Cross" not in x.title]
    assert ("statistic", 1, "LK108") in drawn(experiment)
    lanes = [node.lane for node in experiment.nodes if node.heading == "categories"]
    assert lanes == [Lane.TRAINING, Lane.HELD_OUT]


def test_a_score_on_training_rows_has_no_held_out_lane(audit):
    [experiment] = audit("print(LogisticRegression().fit(X, y).score(X, y))\n").audit.lineages
    assert experiment.held_out is None
    assert [finding.code for finding in experiment.nodes[-1].flaws] == ["LK202"]


def test_the_stages_of_a_pipeline_are_one_experiment(write):
    save = "X_train.to_csv('train.csv')\nX_test.to_csv('test.csv')\n"
    load = "X_train, X_test = pd.read_csv('train.csv'), pd.read_csv('test.csv')\n"
    labels = "y_train, y_test = X_train.pop('label'), X_test.pop('label')\n"
    prepare = "df = df.fillna(df.mean())\nX_train, X_test = train_test_split(df)\n"
    imports = HEAD.partition("df =")[0]
    root = write({"prepare.py": HEAD + prepare + save, "train.py": imports + load + labels + FIT})
    [section] = sections(run_paths([root], Config(), AUDIT))
    assert [path.name for path in section.files] == ["prepare.py", "train.py"]
    assert [finding.code for finding in section.findings] == ["LK105"]


def test_unrelated_data_in_one_file_makes_two_experiments(write):
    other = "X = pd.read_csv('other.csv')\ny = X.pop('y')\n"
    root = write({"a.py": HEAD + SPLIT + FIT + other + SCALE + CV})
    found = [(s.data, s.verdict) for s in sections(run_paths([root], Config(), AUDIT))]
    assert found == [(["`other.csv`"], "error"), (["`data.csv`"], "clean")]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import tools\nX, y = tools.load()\n" + SPLIT + FIT, "tools.load"),
        ("import tools\nX = tools.clean(X)\n" + SPLIT + FIT, "is not known to leaklint"),
        (SPLIT + "LogisticRegression().fit(X_train, y_train)\n", "No model is seen to be scored"),
        (SPLIT, "No model is seen to be scored"),
    ],
)
def test_the_verdict_is_green_only_if_the_rows_were_followed(audit, code, words):
    assert audit(SPLIT + FIT).verdict == audit(CV).verdict == "clean"
    section = audit(code)
    assert section.verdict == "unfollowed"
    assert any(words in remark.text for remark in section.audit.breaks)


def test_a_sound_experiment_has_no_item_in_doubt(audit):
    assert audit(SPLIT + FIT).checklist["doubt"] == []


@pytest.mark.parametrize(
    ("comment", "settings", "by", "reason"),
    [
        ("  # leaklint: ignore[LK101] fixed range", "", "a comment", "fixed range"),
        ("  # leaklint: ignore -- fixed range", "", "a comment", "fixed range"),
        ("  # noqa: LK101", "", "a comment", ""),
        ("  # leaklint: ignore-file[LK1]: a demo", "", "a comment for the whole file", "a demo"),
        ("", "ignore = ['LK1']", "`ignore` in the settings of `pyproject.toml`", None),
        ("", "select = ['LK3']", "`select` in", None),
        ("", "per-file-ignores = { 'a.py' = ['LK101'] }", "`per-file-ignores` in", None),
        ("", "min-impact = 'high'", "`min-impact`", None),
    ],
)
def test_a_silenced_finding_says_by_what_and_why(audit, comment, settings, by, reason):
    section = audit(SCALE.replace("\n", f"{comment}\n") + SPLIT + FIT, settings)
    silence = section.silence(*section.findings)
    assert silence.by.startswith(by) and silence.reason == reason


NETWORK = """\
import torch
from torchvision import datasets, models
train, test = (datasets.CIFAR10(".", train=True), datasets.CIFAR10(".", train=False))
net, best = models.resnet18(), 0
for epoch in range(9):
    for x, y in torch.utils.data.DataLoader(train):
        torch.nn.functional.cross_entropy(net(x), y).backward()
    hits = 0
    for x, y in torch.utils.data.DataLoader(test):
        hits += (net(x).argmax(1) == y).sum().item()
    best = max(best, hits)
print(best)
"""


def test_a_network_s_choice_by_the_test_rows_is_drawn(write):
    section = section_of(write({"a.py": NETWORK}) / "a.py")
    assert ("model", 1, "LK203") in drawn(section.audit.lineages[0])
    assert section.audit.snippets == ()


def test_an_unread_file_that_runs_in_place_keeps_the_verdict_from_green(audit):
    assert audit("%run steps.py\n" + SPLIT + FIT, steps="X = (").verdict == "unread"
