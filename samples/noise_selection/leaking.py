"""Pure noise scores far above chance when the columns are picked before cross-validation."""

import numpy as np
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_validate

rng = np.random.default_rng(20260909)
X = rng.normal(size=(200, 5000))
y = np.array([0, 1] * 100)
rng.shuffle(y)

selector = SelectKBest(f_classif, k=20)
X_selected = selector.fit_transform(X, y)  # LK103: picks columns with every label

folds = StratifiedKFold(n_splits=5, shuffle=True, random_state=20260908)
scores = cross_validate(LogisticRegression(C=0.5), X_selected, y, cv=folds, scoring="roc_auc")
print(f"ROC AUC: {scores['test_score'].mean():.3f}")
