"""Dummies made before the split give a column to cities that only the test rows have.

The score hardly moves. The harm is that the test never meets an unknown city, and serving will.
"""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(0)
city = rng.geometric(0.1, 1000)  # a few large cities and a long tail
plan = rng.choice(["basic", "plus", "pro"], 1000)
risk = rng.normal(size=200)[city] + (plan == "basic")
customers = pd.DataFrame({"city": [f"city_{number}" for number in city], "plan": plan})
customers["churned"] = risk + rng.logistic(size=1000) > 1

X = pd.get_dummies(customers[["city", "plan"]])  # LK107: lists the cities of both sides
y = customers["churned"]
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

model = LogisticRegression().fit(X_train, y_train)
print(f"ROC AUC: {roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]):.3f}")
