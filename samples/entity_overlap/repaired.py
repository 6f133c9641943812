"""All of a patient's visits stay on one side, so the score is for patients never seen."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupShuffleSplit

rng = np.random.default_rng(0)
features = ["pulse", "pressure", "glucose", "cholesterol", "weight"]
usual = rng.normal(size=(200, 5))
ill = usual[:, 1] + usual[:, 2] + rng.logistic(size=200) > 0
# Six visits for each patient, with readings that vary around the patient's usual ones.
patient = np.arange(1200) // 6
visits = pd.DataFrame(usual[patient] + rng.normal(0, 0.3, (1200, 5)), columns=features)
visits["patient_id"] = patient
visits["ill"] = ill[patient]

splitter = GroupShuffleSplit(n_splits=1, test_size=0.25, random_state=0)
train_rows, test_rows = next(splitter.split(visits, groups=visits["patient_id"]))
train, test = visits.iloc[train_rows], visits.iloc[test_rows]
X_train, y_train = train[features], train["ill"]
X_test, y_test = test[features], test["ill"]

model = RandomForestClassifier(n_estimators=50, random_state=0).fit(X_train, y_train)
print(f"ROC AUC: {roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]):.3f}")
