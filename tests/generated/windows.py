"""Programs that forecast a series from its windows, and the experiment that judges them.

The series is `0, 1, 2, ...` plus a little noise, so a first run shows which steps each side holds.
They leak if a step is in the windows of both sides, beyond the seam of a cut in time order, or if
the training windows change when only the later, held-out steps do.
"""

from textwrap import dedent

import numpy as np
import pandas as pd

from .recording import run

LENGTH = 400
SERIES = pd.DataFrame({"load": np.arange(LENGTH) + np.random.default_rng(0).random(LENGTH) / 4})

_IMPORTS = """
import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage, signal
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, train_test_split
from sklearn.utils import shuffle
"""

_BUILDERS = [
    "return np.array([s[i : i + WIDTH] for i in range(0, len(s) - WIDTH, STRIDE)])",
    "return np.stack([s[t - WIDTH : t] for t in range(WIDTH, len(s), STRIDE)])",
    "return sliding_window_view(s, WIDTH)[::STRIDE].copy()",
    """
    found = []
    for k in range((len(s) - WIDTH) // STRIDE):
        start = k * STRIDE
        found.append(s[start : start + WIDTH])
    return np.asarray(found)
    """,
    """
    found, start, end = [], 0, WIDTH
    while end < len(s):
        found.append(s[start:end])
        start += STRIDE
        end += STRIDE
    return np.array(found)
    """,
    """
    found = np.zeros(((len(s) - WIDTH) // STRIDE, WIDTH))
    for k in range(len(found)):
        found[k] = s[k * STRIDE : k * STRIDE + WIDTH]
    return found
    """,
    """
    def slide():
        at = 0
        while at + WIDTH < len(s):
            yield s[at : at + WIDTH]
            at = at + STRIDE
    return np.vstack(list(slide()))
    """,
    """
    found = np.empty((0, WIDTH))
    for i in range(0, len(s) - WIDTH, STRIDE):
        found = np.vstack([found, s[i : i + WIDTH]])
    return found
    """,
]

# Each keeps a straight line as it is, so that a value still tells its step.
_FILTERS = [
    "series",
    "series",
    "signal.savgol_filter(series, 41, 1)",
    "ndimage.uniform_filter1d(series, 41)",
    "signal.lfilter([0.9, 0.1], [1], series)",
]

_SHUFFLED = [
    "train, test = train_test_split(windows(series), random_state=0)",
    "rows = shuffle(windows(series), random_state=0)\ntrain, test = rows[:-9], rows[-9:]",
    "rows = windows(series)\nnp.random.shuffle(rows)\ntrain, test = rows[:-9], rows[-9:]",
    """
    rows = windows(series)
    order = np.random.permutation(len(rows))
    train, test = rows[order[:-9]], rows[order[-9:]]
    """,
    """
    rows = windows(series)
    kept, held = next(KFold(4, shuffle=True, random_state=0).split(rows))
    train, test = rows[kept], rows[held]
    """,
]
_IN_ORDER = [
    "train, test = train_test_split(windows(series), shuffle=False)",
    "rows = windows(series)\ntrain, test = rows[:-9], rows[-9:]",
    "rows = windows(series)\ntrain, test = shuffle(rows[:-9], random_state=0), rows[-9:]",
    "train, test = windows(series[:300]), windows(series[300:])",
    "train, test = windows(series[:300]), windows(series[300:])\nnp.random.shuffle(train)",
]


def write_program(random):
    width = random.choice([8, 12, 16])
    stride = random.choice([1, 2, width // 2, width, width + 3])
    cut = random.choice(_SHUFFLED + _IN_ORDER)
    # Only overlapping windows show time order, and a filter is judged where the future is held out.
    series = random.choice(_FILTERS) if stride < width and cut in _IN_ORDER else "series"
    body = dedent(random.choice(_BUILDERS)).strip().replace("\n", "\n    ")
    lines = [
        _IMPORTS,
        f"WIDTH, STRIDE = {width}, {stride}",
        f"def windows(s):\n    {body}",
        'series = pd.read_csv("load.csv")["load"].to_numpy()',
        f"series = {series}",
        dedent(cut),
        "Ridge().fit(train[:, :-1], train[:, -1]).score(test[:, :-1], test[:, -1])",
    ]
    return "\n".join(lines)


def judge(script):
    """The codes that the experiment calls for."""
    code = compile(script, "<program>", "exec")
    (trial,) = run(code, SERIES)
    trained, held = (np.rint(side.astype(float)) for side in (trial.training, trial.shown))
    if trained[:, 0].max() > held[:, 0].min():
        return {"LK401"} if np.isin(held, trained).any() else set()
    changed = SERIES.copy()
    changed.loc[int(trained.max()) + 3 :, "load"] += 1000
    (after,) = run(code, changed)
    is_same = np.allclose(trial.training.astype(float), after.training.astype(float))
    return set() if is_same else {"LK304"}
