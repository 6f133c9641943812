"""How far a score falls when a leak is repaired: python benchmarks/impact [SEEDS]"""

import sys
import warnings

import data
import numpy as np
import pairs as p
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

PAIRS = (
    ("LK101", "a scaler before the split", data.table, p.scaler_first, p.plain),
    ("LK101", "PCA before the split", data.table, p.pca_first, p.pca_within),
    ("LK102", "a scaler before the CV", data.table, p.scaler_before_cv, p.scaler_within_cv),
    ("LK105", "gaps filled with the mean", data.with_gaps, p.filled_first, p.filled_after),
    ("LK107", "dummies before the split", data.with_category, p.dummies_first, p.dummies_within),
    ("LK101", "a scaler on a series", data.series, p.series_scaled_first, p.in_order),
    ("LK101", "a range on a series, in R²", data.levels, p.range_first, p.range_within),
    ("LK108", "a scaler fitted again on the test rows", data.table, p.scaler_refitted, p.plain),
    ("LK103", "5 of the table's columns chosen", data.table, p.selection_first, p.selection_within),
    ("LK103", "5 of 2,000 chosen on 120 rows", data.wide, p.selection_first, p.selection_within),
    ("LK104", "SMOTE before the split", data.imbalanced, p.smote_first, p.smote_after),
    ("LK104", "rows repeated before the split", data.imbalanced, p.copies_first, p.copies_after),
    ("LK106", "the target's means", data.with_category, p.target_mean_first, p.target_mean_after),
    ("LK201", "trained on all rows", data.table, p.trained_on_all, p.plain),
    ("LK202", "scored on the training rows", data.table, p.scored_on_training, p.plain),
    ("LK203", "the best of ten on the test rows", data.table, p.best_on_test, p.best_on_validation),
    ("LK304", "a centred window", data.series, p.centred_window, p.trailing_window),
    ("LK401", "a series shuffled", data.series, p.shuffled, p.in_order),
    ("LK402", "a firm on both sides", data.firms, p.rows_at_random, p.firms_kept_whole),
)  # fmt: skip
MODELS = {
    "linear": lambda seed: LogisticRegression(max_iter=1000),
    "neighbours": lambda seed: KNeighborsClassifier(),
    "forest": lambda seed: RandomForestClassifier(25, random_state=seed),
}


def falls(draw, leaking, repaired, seeds):
    names = {data.series: data.all_series(), data.levels: data.all_series(), data.firms: ["firms"]}
    for name in names.get(draw, data.tables()):
        for seed in range(seeds):
            X, y = draw(name, np.random.default_rng(seed))
            np.random.seed(seed)  # for the folds of `TargetEncoder`
            kind, model = list(MODELS.items())[seed % len(MODELS)]
            fall = leaking(X, y, model(seed), seed) - repaired(X, y, model(seed), seed)
            yield {"data": name, "model": kind, "fall": fall}


def main(seeds=30):
    warnings.simplefilter("ignore")  # of constant columns, and of held-out rows of one class
    print("| rule | leak | runs | mean ± s.e. | median | 5% to 95% | by data set | by model |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for code, title, *pair in PAIRS:
        runs = pd.DataFrame(falls(*pair, int(seeds))).dropna()
        fall = runs["fall"]
        cells = [
            *(code, title, len(runs)),
            f"{fall.mean():z.3f} ± {fall.sem():.3f}",
            f"{fall.median():z.3f}",
            "{:z.3f} to {:z.3f}".format(*fall.quantile([0.05, 0.95])),
        ]
        for key in ("data", "model"):
            means = fall.groupby(runs[key]).mean()
            cells.append(f"{means.min():z.3f} to {means.max():z.3f}")
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
