"""LK106."""

from collections.abc import Iterator

from leaklint.domain.facts import Kind
from leaklint.evidence import Evidence
from leaklint.evidence.boundaries import Form
from leaklint.evidence.features import is_time_ordered
from leaklint.evidence.leaks import Leak
from leaklint.rules import wording
from leaklint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for crossing in evidence.crossings(Leak.TARGET_ENCODING):
        fact, boundary = crossing.fact, crossing.boundary
        target = wording.columns(evidence.uses.targets_of(crossing.use), "")
        train, test = wording.sides(evidence, boundary)
        if fact.kind is Kind.MODEL:
            message = (
                f"{wording.learner(fact)} is trained on {wording.held_out(evidence, boundary)} "
                "too, and its predictions for them become a feature"
            )
            help = "Make the feature from out-of-fold predictions, with `cross_val_predict`."
            yield wording.leak(evidence, crossing, message, help, "learns the held-out labels")
            continue
        if is_time_ordered(crossing.use, evidence.contract):
            help = (
                "Use earlier rows only: in time order, take a shifted, expanding mean, as in\n"
                "    .transform(lambda values: values.shift(1).expanding().mean())"
            )
        elif boundary.form is Form.CV:
            help = "Put a `TargetEncoder` in a pipeline with the model, and cross-validate that."
        else:
            advice = f"fit a `TargetEncoder` on `{train}`, and only transform `{test}`."
            help = wording.first_split(boundary, advice)
        message = (
            f"{wording.learner(fact)} makes a feature from the target{target and ' '}{target} of "
            f"{wording.held_out(evidence, boundary)}"
        )
        yield wording.leak(evidence, crossing, message, help, "reads the held-out labels")


RULE = Rule(
    code="LK106",
    level="error",
    summary="A statistic of the target over both sides of a split or CV becomes a feature.",
    why="""\
The mean of the target for a category is partly made of each row's own label. For a rare
category it is little else, so the feature hands the held-out answers to the model. So do weights of
evidence, and a model's predictions for the rows that it was trained on. Out-of-fold
encoding of the training rows, with the mapping from all of them used on the test side, is not
reported.""",
    leaking="""\
df["city_rate"] = df.groupby("city")["sold"].transform("mean")
X_train, X_test, y_train, y_test = train_test_split(df[["city_rate"]], df["sold"], random_state=0)
""",
    repaired="""\
X_train, X_test, y_train, y_test = train_test_split(df[["city"]], df["sold"], random_state=0)
encoder = TargetEncoder()
X_train = encoder.fit_transform(X_train, y_train)
X_test = encoder.transform(X_test)
""",
    check=check,
)
