"""TargetEncoder learns from the training rows, and encodes each of those out of fold."""

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder

rng = np.random.default_rng(0)
postcode = rng.integers(0, 300, 2000)  # about seven policies for each
age = rng.uniform(18, 80, 2000)
risk = rng.normal(0, 0.7, 300)[postcode] - age / 40
policies = pd.DataFrame({"postcode": postcode, "age": age})
policies["claimed"] = (risk + rng.logistic(size=2000) > 0).astype(int)

X = policies[["postcode", "age"]]
y = policies["claimed"]
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

np.random.seed(0)  # TargetEncoder shuffles its inner folds
prepare = ColumnTransformer(
    [("rate", TargetEncoder(), ["postcode"]), ("age", "passthrough", ["age"])]
)
model = make_pipeline(prepare, LogisticRegression())
model.fit(X_train, y_train)
print(f"ROC AUC: {roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]):.3f}")
