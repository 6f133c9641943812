"""The encoder learns its cities from the training rows, and has a policy for the others."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

rng = np.random.default_rng(0)
city = rng.geometric(0.1, 1000)  # a few large cities and a long tail
plan = rng.choice(["basic", "plus", "pro"], 1000)
risk = rng.normal(size=200)[city] + (plan == "basic")
customers = pd.DataFrame({"city": [f"city_{number}" for number in city], "plan": plan})
customers["churned"] = risk + rng.logistic(size=1000) > 1

X = customers[["city", "plan"]]
y = customers["churned"]
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression())
model.fit(X_train, y_train)
print(f"ROC AUC: {roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]):.3f}")
