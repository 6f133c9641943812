"""Validation rows pick the epoch, and the test set is used once."""

import copy

from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

X, y = make_classification(n_samples=400, n_informative=5, flip_y=0.2, random_state=0)
X_rest, X_test, y_rest, y_test = train_test_split(X, y, test_size=60, stratify=y, random_state=0)
X_train, X_val, y_train, y_val = train_test_split(X_rest, y_rest, stratify=y_rest, random_state=0)

network = MLPClassifier((32,), batch_size=32, learning_rate_init=0.02, random_state=0)
best_accuracy, checkpoint = 0.0, None
for _ in range(40):
    network.partial_fit(X_train, y_train, classes=[0, 1])
    accuracy = network.score(X_val, y_val)
    if accuracy > best_accuracy:
        best_accuracy, checkpoint = accuracy, copy.deepcopy(network)

print(f"Accuracy: {checkpoint.score(X_test, y_test):.3f}")
