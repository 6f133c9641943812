"""In an imbalanced-learn pipeline, SMOTE runs on each fold's training rows alone."""

from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

# About one row in ten is positive, and a few labels are wrong.
X, y = make_classification(
    n_samples=600, n_informative=5, weights=[0.92], flip_y=0.05, random_state=0
)
forest = RandomForestClassifier(n_estimators=50, random_state=0)
folds = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)

model = make_pipeline(SMOTE(random_state=0), forest)

scores = cross_val_score(model, X, y, cv=folds, scoring="roc_auc")
print(f"ROC AUC: {scores.mean():.3f}")
