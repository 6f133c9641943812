"""Writes 5,000 columns of pure noise, and labels that have nothing to do with them."""

import sys

import numpy as np
import pandas as pd

rng = np.random.default_rng(0)
table = pd.DataFrame(rng.normal(size=(100, 5000))).add_prefix("gene_")
table["relapse"] = rng.integers(0, 2, len(table))
table.to_csv(sys.argv[1], index=False)
