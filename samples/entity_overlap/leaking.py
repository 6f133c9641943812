"""With a patient's visits on both sides, the model can score by recognising the patient."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(0)
features = ["pulse", "pressure", "glucose", "cholesterol", "weight"]
usual = rng.normal(size=(200, 5))
ill = usual[:, 1] + usual[:, 2] + rng.logistic(size=200) > 0
# Six visits for each patient, with readings that vary around the patient's usual ones.
patient = np.arange(1200) // 6
visits = pd.DataFrame(usual[patient] + rng.normal(0, 0.3, (1200, 5)), columns=features)
visits["patient_id"] = patient
visits["ill"] = ill[patient]

train, test = train_test_split(visits, test_size=0.25, random_state=0)  # LK402: ignores patient_id
X_train, y_train = train[features], train["ill"]
X_test, y_test = test[features], test["ill"]

model = RandomForestClassifier(n_estimators=50, random_state=0).fit(X_train, y_train)
print(f"ROC AUC: {roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]):.3f}")
