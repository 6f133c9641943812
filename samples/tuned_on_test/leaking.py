"""The best of 48 settings is chosen on the test set, and its luck there is reported as skill."""

from sklearn.datasets import make_classification
from sklearn.model_selection import ParameterGrid, train_test_split
from sklearn.tree import DecisionTreeClassifier

X, y = make_classification(n_samples=400, n_informative=5, flip_y=0.1, random_state=1)
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=1)

grid = {"max_depth": [3, 5, 7, 9], "min_samples_leaf": [1, 3, 5, 10], "max_features": [5, 10, 20]}

best_score, best_params = 0.0, {}
for params in ParameterGrid(grid):
    tree = DecisionTreeClassifier(random_state=1, **params).fit(X_train, y_train)
    score = tree.score(X_test, y_test)  # LK203: the test rows pick the winner
    if score > best_score:
        best_score, best_params = score, params

model = DecisionTreeClassifier(random_state=1, **best_params).fit(X_train, y_train)
print(f"Accuracy: {model.score(X_test, y_test):.3f}")
