"""SMOTE before cross-validation: the model trains on blends of the rows that it is scored on."""

from imblearn.over_sampling import SMOTE
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

# About one row in ten is positive, and a few labels are wrong.
X, y = make_classification(
    n_samples=600, n_informative=5, weights=[0.92], flip_y=0.05, random_state=0
)
forest = RandomForestClassifier(n_estimators=50, random_state=0)
folds = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)

smote = SMOTE(random_state=0)
X_balanced, y_balanced = smote.fit_resample(X, y)  # LK104: blends rows of every fold

scores = cross_val_score(forest, X_balanced, y_balanced, cv=folds, scoring="roc_auc")
print(f"ROC AUC: {scores.mean():.3f}")
