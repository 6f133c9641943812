"""A trailing window holds only the prices that are known on the day of the forecast."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(0)
price = 100 + rng.normal(size=1000).cumsum()  # a random walk: no forecast beats today's price
days = pd.DataFrame({"price": price}, index=pd.date_range("2022-01-01", periods=1000, name="date"))

days["trend"] = days["price"].rolling(5).mean()
days["price_tomorrow"] = days["price"].shift(-1)  # the label may look ahead
days = days.dropna()

X = days[["price", "trend"]]
y = days["price_tomorrow"]
X_train, X_test, y_train, y_test = train_test_split(X, y, shuffle=False)

model = LinearRegression().fit(X_train, y_train)
print(f"Mean absolute error: {mean_absolute_error(y_test, model.predict(X_test)):.3f}")
