import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

df = pd.read_csv("e.csv")
X, y = df.drop(columns="y"), df["y"]
X_train, X_test, y_train, y_test = train_test_split(X, y)
SVC().fit(X, y).score(X_test, y_test)  # expect: LK201
SVC().fit(X_train, y_train).score(X_train, y_train)
GridSearchCV(SVC(), {"C": [1, 2]}).fit(X_test, y_test).score(X_test, y_test)  # expect: LK203
refitted = StandardScaler().fit_transform(X_test)  # expect: LK108
SVC().fit(StandardScaler().fit_transform(X_train), y_train).score(refitted, y_test)
ColumnTransformer([], remainder="passthrough")  # expect: LK301

other = pd.read_csv("i.csv")
print(SVC().fit(other[["a"]], other["y"]).score(other[["a"]], other["y"]))
