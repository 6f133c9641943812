import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

df = pd.read_csv("g.csv")
train, test = train_test_split(df)  # expect: LK401, LK402
SVC().fit(train[["dose"]], train["y"]).score(test[["dose"]], test["y"])
