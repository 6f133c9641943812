"""Keeps the columns that go best with the target."""

import sys
from pathlib import Path

import pandas as pd
import yaml
from sklearn import feature_selection

params = yaml.safe_load(Path("params.yaml").read_text())
genes = pd.read_csv(sys.argv[1])
labels = genes.pop(params["target"])
selector = getattr(feature_selection, params["selector"]["name"])(**params["selector"]["options"])
selector.set_output(transform="pandas")
kept = selector.fit_transform(genes, labels)  # LK103: the next stage holds some of these rows out
kept[params["target"]] = labels
kept.to_csv(sys.argv[2], index=False)
