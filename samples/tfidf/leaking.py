"""TF-IDF fitted on the whole corpus takes its vocabulary and weights from the test texts too."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(0)
# As in real text, a few words are common and most are rare. Each leans good or bad.
words = rng.zipf(1.3, size=(1000, 40)) % 5000
tone = rng.normal(size=5000)
reviews = [" ".join(f"word{number}" for number in review) for review in words]
y = tone[words].sum(axis=1) + rng.normal(0, 4, 1000) > 0

X = TfidfVectorizer().fit_transform(reviews)  # LK101: counts the words of every review
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

model = LogisticRegression().fit(X_train, y_train)
print(f"ROC AUC: {roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]):.3f}")
