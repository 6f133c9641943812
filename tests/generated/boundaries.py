"""The ways to hold rows out, and to fit and score a model."""

from .draft import Side

# Each cuts `$t` into `$a` and `$b`.
_TABLE_SPLITS = [
    ["$a, $b = train_test_split($t, test_size=0.25, random_state=0)"],
    ["$a = $t.iloc[:30].copy()", "$b = $t.iloc[30:].copy()"],
    ["cut = int(len($t) * 0.75)", "$a, $b = $t[:cut].copy(), $t[cut:].copy()"],
    ["mask = np.random.rand(len($t)) < 0.7", "$a = $t[mask].copy()", "$b = $t[~mask].copy()"],
    ["$a = $t[$t['year'] < 2020].copy()", "$b = $t[$t['year'] >= 2020].copy()"],
    ["$a = $t.sample(frac=0.75, random_state=0)", "$b = $t.drop($a.index)"],
]

# Each cuts `$t` and `$y` into `$a`, `$ya` and `$b`, `$yb`. `$i` takes rows by position.
_MATRIX_SPLITS = [
    ["$a, $b, $ya, $yb = train_test_split($t, $y, test_size=0.25, random_state=0)"],
    ["$a, $b, $ya, $yb = train_test_split($t, $y, test_size=0.3, stratify=$y, random_state=1)"],
    ["$a, $b = $t[:30], $t[30:]", "$ya, $yb = $y[:30], $y[30:]"],
]

_FOLDS = ["KFold(n_splits=3)", "KFold(3, shuffle=True, random_state=0)"]
_MODELS = [("LogisticRegression()", "C"), ("Ridge()", "alpha"), ("SVR()", "C")]


def load(draft):
    draft.sides = [Side(draft.name("df", "data", "dataset"))]
    draft.write("$t = pd.read_csv('data.csv')", t=draft.sides[0].table)


def load_apart(draft):
    train, test = draft.pick(("train", "test"), ("df_train", "df_test"), ("df", "holdout"))
    draft.taken |= {train, test}
    draft.sides = [Side(train), Side(test)]
    draft.write(f"{train} = pd.read_csv('train.csv')", f"{test} = pd.read_csv('test.csv')")


def split(draft):
    _cut(draft, draft.pick(*(_MATRIX_SPLITS if draft.sides[0].labels else _TABLE_SPLITS)))


def fold_loop(draft):
    draft.loop = len(draft.statements)
    lines = [
        f"for train_idx, test_idx in {draft.pick(*_FOLDS)}.split($t, $y):",
        "$a, $b = $t$i[train_idx], $t$i[test_idx]",
    ]
    if draft.sides[0].labels:
        lines.append("$ya, $yb = $y.iloc[train_idx], $y.iloc[test_idx]")
    _cut(draft, lines)


def _cut(draft, lines):
    (whole,) = draft.sides
    if whole.labels:
        end = draft.pick("test", "val")
        a, b = Side("X_train", "y_train"), Side(f"X_{end}", f"y_{end}")
    else:
        a, b = map(Side, draft.pick(("train", "test"), ("train_df", "valid_df"), ("a", "b")))
    names = {"a": a.table, "b": b.table, "ya": a.y, "yb": b.y, "t": whole.table, "y": whole.y}
    draft.write(*lines, **names, i=".iloc" if draft.is_frame else "")
    draft.whole, draft.sides = whole, [a, b]


def _model(draft, steps):
    """Make a model, with `steps` in a pipeline before it. Gives its name and a parameter's."""
    model, parameter = draft.pick(*_MODELS)
    name = draft.name("model", "clf", "est")
    if steps:
        named = [(f"step{i}", step) for i, step in enumerate(steps)] + [("model", model)]
        pairs = ", ".join(f"({key!r}, {step})" for key, step in named)
        pipeline = "ImbPipeline" if "Sampler" in pairs else "Pipeline"
        model, parameter = f"{pipeline}([{pairs}])", f"model__{parameter}"
    draft.write(f"{name} = {model}")
    return name, parameter


def fit_and_score(draft, steps):
    a, b = draft.sides
    model, _ = _model(draft, steps)
    lines = draft.pick(
        ["$m.fit($a, $ya)", "print($m.score($b, $yb))"],
        ["$m.fit($a, $ya)", "pred = $m.predict($b)", "print(mean_squared_error($yb, pred))"],
    )
    draft.write(*lines, m=model, a=a.table, ya=a.y, b=b.table, yb=b.y)


def cross_validate(draft, steps):
    rows = draft.sides[0]
    model, parameter = _model(draft, steps)
    lines = draft.pick(
        ["scores = cross_val_score($m, $t, $y, cv=$cv)", "print(scores.mean())"],
        ["print(cross_validate($m, $t, $y, cv=$cv))"],
        ["search = GridSearchCV($m, {'$p': [1.0]}, cv=$cv)", "search.fit($t, $y)"],
    )
    draft.write(*lines, m=model, p=parameter, t=rows.table, y=rows.y, cv=draft.pick("3", *_FOLDS))
