"""Each fold picks its own columns, and pure noise scores what it should: about 0.5."""

import numpy as np
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.pipeline import make_pipeline

rng = np.random.default_rng(20260909)
X = rng.normal(size=(200, 5000))
y = np.array([0, 1] * 100)
rng.shuffle(y)

model = make_pipeline(SelectKBest(f_classif, k=20), LogisticRegression(C=0.5))

folds = StratifiedKFold(n_splits=5, shuffle=True, random_state=20260908)
scores = cross_validate(model, X, y, cv=folds, scoring="roc_auc")
print(f"ROC AUC: {scores['test_score'].mean():.3f}")
