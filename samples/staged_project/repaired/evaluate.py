"""Cross-validates the choice of columns together with the model."""

import sys
from pathlib import Path

import pandas as pd
import yaml
from sklearn import feature_selection
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

params = yaml.safe_load(Path("params.yaml").read_text())
genes = pd.read_csv(sys.argv[1])
labels = genes.pop(params["target"])
selector = getattr(feature_selection, params["selector"]["name"])(**params["selector"]["options"])
model = make_pipeline(selector, LogisticRegression())
scores = cross_val_score(model, genes, labels, scoring="roc_auc")
print(f"ROC AUC: {scores.mean():.3f}")
