"""The experiment for a training loop: change the labels of the test rows, and run it again.

The judge is given the text alone. The test rows are those that the program calls `X_test`.
"""

import sys
from random import Random
from unittest.mock import patch

import click
import numpy as np
from sklearn.linear_model import SGDClassifier

from leaklint import lint_source

from . import tinynet
from .loops import write_loop

_ROWS, _TRIES = 160, 12
_RANDOM = np.random.default_rng(0)
FEATURES = _RANDOM.normal(size=(_ROWS, 6))
LABELS = (FEATURES[:, :3].sum(axis=1) + _RANDOM.normal(size=_ROWS) > 0).astype(int)


def run(code, labels):
    """The epoch that was kept, the weights that were run last, and the test rows."""
    seen = {}

    def recording(method, weights):
        def record(model, rows):
            seen["weights"] = tuple(getattr(model, weights).ravel())
            return method(model, rows)

        return record

    def show(epoch, score):
        seen["epoch"], seen["test"] = epoch, sys._getframe(1).f_locals["X_test"]

    np.random.seed(0)
    with (
        patch.dict(sys.modules, tinynet=tinynet),
        patch("numpy.load", {"features.npy": FEATURES, "labels.npy": labels}.get),
        patch.object(SGDClassifier, "predict", recording(SGDClassifier.predict, "coef_")),
        patch.object(tinynet.Network, "forward", recording(tinynet.Network.forward, "weights")),
    ):
        exec(code, {"print": show})
    return (seen["epoch"], seen["weights"]), np.isin(FEATURES[:, 0], seen["test"][:, 0])


def reacts(script):
    """A choice among a few epochs may fall the same way by chance, so it is tried many times."""
    code = compile(script, "<program>", "exec")
    outcome, is_test = run(code, LABELS)
    others = np.random.default_rng(1).integers(2, size=(_TRIES, _ROWS))
    return any(run(code, np.where(is_test, labels, LABELS))[0] != outcome for labels in others)


def compare(script):
    """Whether the program reacts, and what is wrong with leaklint's findings, if anything."""
    leaks, found = reacts(script), lint_source(script)
    codes = {finding.code for finding in found}
    if bool(codes) == leaks and codes <= {"LK201", "LK203"}:
        return leaks, None
    places = ", ".join(f"{d.code} on line {d.span.start.row}" for d in found)
    subject = "The weights or the kept epoch react" if leaks else "Nothing reacts"
    return leaks, f"{subject} to the test rows, but leaklint reports {places or 'nothing'}."


@click.command()
@click.argument("count", type=click.IntRange(1))
def main(count):
    """Run COUNT training loops, and print those on which leaklint and the judge differ."""
    leaking = agreed = 0
    for seed in range(count):
        script = write_loop(Random(seed))
        leaks, fault = compare(script)
        if fault:
            print(f"# Seed {seed}. {fault}\n{script}", flush=True)
        leaking, agreed = leaking + leaks, agreed + (not fault)
    print(f"leaklint agrees on {agreed} of {count} programs, of which {leaking} leak.")
    raise SystemExit(agreed < count)


if __name__ == "__main__":
    main()
