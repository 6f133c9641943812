"""LK701 to LK707, as the catalogue explains them. `leaklint.data` checks them, on tables."""

from functools import partial

from leaklint.rules.rule import Rule

_rule = partial(Rule, check=lambda evidence: ())
_SPLIT = "train, test = train_test_split(table, random_state=0)\n"

RULES = (
    _rule(
        code="LK701",
        level="error",
        summary="Held-out rows repeat training rows more often than chance explains.",
        why="""\
A model can recall a row that it trained on, so a copy in the held-out table raises the score.
Copies come from joins, from repeated exports and from oversampling before the split.
`leaklint-data` leaves the id column aside, and is silent where a few coarse columns repeat by
chance.""",
        leaking=f"table = pd.concat([may, may_again, june])\n{_SPLIT}",
        repaired=f"table = pd.concat([may, may_again, june]).drop_duplicates()\n{_SPLIT}",
    ),
    _rule(
        code="LK702",
        level="error",
        summary="A held-out text is nearly a training text, or is contained in one.",
        why="""\
A question that stands in the training text tests memory, even with a few words changed.
`leaklint-data --text COLUMN` sets case, spacing and punctuation aside, and allows one word in
five to differ. Very short texts, and a template that many texts share, are not reported.""",
        leaking=f"table = pd.concat([table, reword(table)])\n{_SPLIT}",
        repaired=f"{_SPLIT}train = pd.concat([train, reword(train)])\n",
    ),
    _rule(
        code="LK703",
        level="error",
        summary="A value of the id or group column is on both sides.",
        why="""\
A model that has met a patient can recognise the patient instead of the illness. `leaklint-data`
checks the columns named as `--id` and `--group`. With no group named, it warns of a column that
looks like an entity and predicts the target through its repeats.""",
        leaking=_SPLIT,
        repaired="""\
rows, held = next(GroupShuffleSplit(random_state=0).split(table, groups=table["patient"]))
train, test = table.iloc[rows], table.iloc[held]
""",
    ),
    _rule(
        code="LK704",
        level="error",
        summary="A training row is later than a held-out row, by the time column.",
        why="""\
In service, a model has only the past to learn from. `leaklint-data --time COLUMN` reports
held-out rows that are earlier than the last training row. Equal times are not reported.""",
        leaking=_SPLIT,
        repaired="""\
is_past = table["order_date"] < "2024-07-01"
train, test = table[is_past], table[~is_past]
""",
    ),
    _rule(
        code="LK705",
        level="warning",
        summary="One column alone, or whether it is missing, gives the target away.",
        why="""\
A column that predicts the held-out rows almost perfectly, or very well while no other comes
near, was often filled in after the outcome. `leaklint-data --target COLUMN` tries each column
alone. A task with several strong columns is not reported.""",
        leaking=f'table = customers[["age", "plan", "refund", "churned"]]\n{_SPLIT}',
        repaired=f'table = customers[["age", "plan", "churned"]]\n{_SPLIT}',
    ),
    _rule(
        code="LK706",
        level="error",
        summary="A column that the contract forbids is in a table.",
        why="""\
Whatever is saved with the features can reach a model. `leaklint-data` looks for the names and
patterns that the contract lists as `forbidden`, such as `cancel_*`.""",
        leaking='train.to_csv("train.csv")\n',
        repaired='train.drop(columns="cancel_date").to_csv("train.csv")\n',
    ),
    _rule(
        code="LK707",
        level="error",
        summary="The tables differ in their columns, the target aside, or in the kind of a column.",
        why="""\
Tables that were prepared apart may not mean the same thing. `leaklint-data` compares the names,
in any order and letter case, and whether a column holds numbers, dates, text or nested values.""",
        leaking="train, test = pd.get_dummies(train), pd.get_dummies(test)\n",
        repaired="""\
train = pd.get_dummies(train)
test = pd.get_dummies(test).reindex(columns=train.columns, fill_value=False)
""",
    ),
)
