"""Cross-validates a model on the shortlist."""

import sys
from pathlib import Path

import pandas as pd
import yaml
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

params = yaml.safe_load(Path("params.yaml").read_text())
genes = pd.read_csv(sys.argv[1])
labels = genes.pop(params["target"])
scores = cross_val_score(LogisticRegression(), genes, labels, scoring="roc_auc")
print(f"ROC AUC: {scores.mean():.3f}")
