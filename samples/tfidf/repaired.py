"""The vocabulary and its weights come from the training texts alone."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

rng = np.random.default_rng(0)
# As in real text, a few words are common and most are rare. Each leans good or bad.
words = rng.zipf(1.3, size=(1000, 40)) % 5000
tone = rng.normal(size=5000)
reviews = [" ".join(f"word{number}" for number in review) for review in words]
y = tone[words].sum(axis=1) + rng.normal(0, 4, 1000) > 0

X_train, X_test, y_train, y_test = train_test_split(reviews, y, stratify=y, random_state=0)

model = make_pipeline(TfidfVectorizer(), LogisticRegression())
model.fit(X_train, y_train)
print(f"ROC AUC: {roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]):.3f}")
