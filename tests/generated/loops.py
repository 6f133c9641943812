"""Programs that train epoch by epoch. Each prints the epoch that it kept, and a test score."""

from textwrap import indent
from typing import NamedTuple


class Kind(NamedTuple):
    """How one kind of network is built, trained for an epoch, run, kept and put back."""

    build: str
    trains: tuple[str, ...]
    guess: str
    keep: str
    restore: str
    schedule: str | None = None


_BATCHES = """\
for start in range(0, len({X}), 16):
    loss = tinynet.squared_loss(net({X}[start : start + 16]), {y}[start : start + 16])
    loss.backward()
    optimizer.step()"""
KINDS = (
    Kind(
        'net = SGDClassifier(learning_rate="constant", eta0=0.5)',
        ("net.partial_fit({X}, {y}, classes=[0, 1])",),
        "net.predict({X})",
        "kept = copy.deepcopy(net)",
        "net = kept",
    ),
    Kind(
        """\
net = tinynet.Network(6)
optimizer = tinynet.Descent(net.parameters(), 30)
schedule = tinynet.Plateau(optimizer)""",
        (
            f"net.train()\n{_BATCHES}",
            "tinynet.squared_loss(net({X}), {y}).backward()\noptimizer.step()",
        ),
        "(net({X}) > 0.5)",
        "kept = net.state_dict()",
        "net.load_state_dict(kept)",
        "schedule.step(score)",
    ),
)

_HEAD = """\
import copy
import numpy as np
import tinynet
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split

X, y = np.load("features.npy"), np.load("labels.npy")
"""
SPLITS = (
    """\
X_rest, X_test, y_rest, y_test = train_test_split(X, y, random_state=0)
X_train, X_val, y_train, y_val = train_test_split(X_rest, y_rest, random_state=0)""",
    """\
X_train, X_val, X_test = X[:90], X[90:120], X[120:]
y_train, y_val, y_test = y[:90], y[90:120], y[120:]""",
)
# The body of `measure(net, rows, labels)`.
MEASURES = (
    "return accuracy_score(labels, {guess})",
    "return float(({guess} == labels).mean())",
    "return 1 - float(np.mean(np.abs({guess} - labels)))",
    """\
hits = 0
for guess, label in zip({guess}, labels):
    hits += int(guess == label)
return hits / len(labels)""",
)
_FINAL = "print(best_epoch, measure(net, X_test, y_test))"
_BETTER = "if score > best:\n    best, best_epoch = score, epoch\n"


def _acts(kind):
    """What is done with each epoch's score, and what follows the loop."""
    yield "scores.append(score)", _FINAL
    yield f"{_BETTER}    {kind.keep}", f"{kind.restore}\n{_FINAL}"
    yield f"{_BETTER}elif epoch - best_epoch > 2:\n    break", _FINAL
    yield f"{_BETTER}    result = measure(net, X_test, y_test)", "print(best_epoch, result)"
    yield (
        "scores.append(score)\nresults.append(measure(net, X_test, y_test))",
        "best_epoch = np.argmax(scores)\nprint(best_epoch, results[best_epoch])",
    )
    if kind.schedule:
        yield kind.schedule, _FINAL


def write_loop(random):
    kind = random.choice(KINDS)
    trained = random.choice(["_train"] * 5 + [""])
    watched = random.choice(["_train", "_val", "_test", "_test"])
    act, ending = random.choice(list(_acts(kind)))
    measure = random.choice(MEASURES).format(guess=kind.guess.format(X="rows"))
    epoch = [
        random.choice(kind.trains).format(X=f"X{trained}", y=f"y{trained}"),
        f"score = measure(net, X{watched}, y{watched})",
        act,
    ]
    body = "\n".join(
        [
            random.choice(SPLITS),
            kind.build,
            "best, best_epoch, scores, results = -1, 0, [], []",
            "for epoch in range(12):",
            _indented("\n".join(epoch)),
            ending,
        ]
    )
    if random.random() < 0.5:
        body = f"def main():\n{_indented(body)}\n\nmain()"
    return f"{_HEAD}\ndef measure(net, rows, labels):\n{_indented(measure)}\n\n{body}\n"


def _indented(code):
    return indent(code, "    ")
