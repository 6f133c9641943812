"""Split first, keep all that learns in one pipeline, open the test set once, save it whole."""

import joblib
import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_validate, train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

# Stands in for pd.read_csv: one row for each customer, with some values missing.
rng = np.random.default_rng(0)
tenure = rng.uniform(1, 72, 2000)
spend = rng.normal(60, 20, 2000)
plan = rng.choice(["monthly", "annual"], 2000)
risk = spend / 30 - tenure / 24 + (plan == "monthly")
customers = pd.DataFrame(
    {
        "customer_id": range(2000),
        "tenure": tenure,
        "spend": spend,
        "plan": plan,
        "region": rng.choice(["north", "south", "east", "west"], 2000),
        "churned": risk + rng.logistic(size=2000) > 2,
    }
)
customers.loc[rng.random(2000) < 0.05, "spend"] = np.nan
customers.loc[rng.random(2000) < 0.05, "region"] = np.nan

# Listed by name, so that an identifier or a new column cannot slip in.
numeric = ["tenure", "spend"]
categorical = ["plan", "region"]

X = customers[numeric + categorical]
y = customers["churned"]
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

numbers = Pipeline([("impute", SimpleImputer(strategy="median")), ("scale", StandardScaler())])
categories = Pipeline(
    [
        ("impute", SimpleImputer(strategy="most_frequent")),
        ("encode", OneHotEncoder(handle_unknown="ignore")),
    ]
)
prepare = ColumnTransformer(
    [("numbers", numbers, numeric), ("categories", categories, categorical)], remainder="drop"
)
model = Pipeline([("prepare", prepare), ("classify", LogisticRegression())])

# Each fold fits the whole pipeline again, on its own training rows.
folds = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)
baseline = cross_validate(DummyClassifier(), X_train, y_train, cv=folds, scoring="roc_auc")
scores = cross_validate(model, X_train, y_train, cv=folds, scoring="roc_auc")
print(f"Baseline ROC AUC: {baseline['test_score'].mean():.3f}")
print(f"CV ROC AUC: {scores['test_score'].mean():.3f}")
print(f"CV standard deviation: {scores['test_score'].std():.3f}")

# Every choice is made by now, so the test set can be opened.
model.fit(X_train, y_train)
print(f"Test ROC AUC: {roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]):.3f}")

# Serving gets the same imputers, scaler and encoder that training had.
joblib.dump(model, "churn_pipeline.joblib")
