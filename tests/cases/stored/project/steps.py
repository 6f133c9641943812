import pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder
from sklearn.svm import SVC

df = pd.read_csv("a.csv")
df["age"] = df["age"].fillna(df["age"].mean())  # expect: LK105
df["income"] = df["income"].fillna(df["income"].mean())  # expect: LK105
df["town_rate"] = df.groupby("town")["y"].transform("mean")  # expect: LK106
X, y = df.drop(columns="y"), df["y"]
X = SelectKBest(k=3).fit_transform(X, y)  # expect: LK103
X, y = SMOTE().fit_resample(X, y)  # expect: LK104
X_train, X_test, y_train, y_test = train_test_split(X, y)
SVC().fit(X_train, y_train).score(X_test, y_test)

A = pd.read_csv("b.csv")
A = MinMaxScaler().fit_transform(A)  # expect: LK102
cross_val_score(SVC(), A, pd.read_csv("b_labels.csv"))

A = pd.read_csv("c.csv")
A = MinMaxScaler().fit_transform(A)  # expect: LK102
cross_val_score(SVC(), A, pd.read_csv("c_labels.csv"))

B = OneHotEncoder().fit_transform(pd.read_csv("d.csv"))  # expect: LK107
B_train, B_test = train_test_split(B)
