import pandas as pd
from prepare import scaled
from sklearn.model_selection import train_test_split

train, test = train_test_split(scaled(pd.read_csv("daily.csv")))
