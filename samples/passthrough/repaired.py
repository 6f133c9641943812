"""Only the listed columns reach the model, whatever else the table holds."""

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

rng = np.random.default_rng(0)
income = rng.normal(50, 12, 1000)
debt = rng.gamma(4, 5, 1000)
defaulted = (debt - income) / 12 + rng.logistic(size=1000) > -1.5
loans = pd.DataFrame({"income": income, "debt": debt, "defaulted": defaulted})
# The export lists the repaid loans first, then the defaults, and numbers its rows.
loans = loans.sort_values("defaulted", kind="stable", ignore_index=True)
loans["record_id"] = range(1000)

features = ["income", "debt"]
X = loans[features]
y = loans["defaulted"]
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

steps = [("numbers", StandardScaler(), features)]
prepare = ColumnTransformer(steps, remainder="drop")
model = make_pipeline(prepare, RandomForestClassifier(n_estimators=50, random_state=0))
model.fit(X_train, y_train)
print(f"ROC AUC: {roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]):.3f}")
