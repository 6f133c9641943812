"""The settings are chosen by cross-validation on the training rows, and the test is used once."""

from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.tree import DecisionTreeClassifier

X, y = make_classification(n_samples=400, n_informative=5, flip_y=0.1, random_state=1)
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=1)

grid = {"max_depth": [3, 5, 7, 9], "min_samples_leaf": [1, 3, 5, 10], "max_features": [5, 10, 20]}

model = GridSearchCV(DecisionTreeClassifier(random_state=1), grid, cv=5)
model.fit(X_train, y_train)
print(f"Accuracy: {model.score(X_test, y_test):.3f}")
