"""The findings that each baseline beside this file accepts. Neither may be changed."""

import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

X = pd.read_csv("data.csv")
X["größe"] = X["größe"].fillna(X["größe"].median())  # expect: LK105
X = StandardScaler().fit_transform(  # expect: LK101
    X,
)
X_train, X_test = train_test_split(X)
