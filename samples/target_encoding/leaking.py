"""Each postcode is replaced by its claim rate over all rows, so a row sees its own label."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(0)
postcode = rng.integers(0, 300, 2000)  # about seven policies for each
age = rng.uniform(18, 80, 2000)
risk = rng.normal(0, 0.7, 300)[postcode] - age / 40
policies = pd.DataFrame({"postcode": postcode, "age": age})
policies["claimed"] = (risk + rng.logistic(size=2000) > 0).astype(int)

rates = policies.groupby("postcode")["claimed"].mean()  # LK106: averages the test labels too
policies["postcode_rate"] = policies["postcode"].map(rates)

X = policies[["postcode_rate", "age"]]
y = policies["claimed"]
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

model = LogisticRegression().fit(X_train, y_train)
print(f"ROC AUC: {roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]):.3f}")
