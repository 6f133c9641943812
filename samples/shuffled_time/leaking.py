"""A shuffled split lets a four-week forecast train on the days around each test day."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(0)
days = pd.DataFrame({"date": pd.date_range("2022-01-01", periods=730), "day": range(730)})
days["weekday"] = days["date"].dt.day_of_week
level = 200 + rng.normal(0, 3, 730).cumsum()
days["sales"] = level + 20 * (days["weekday"] >= 5) + rng.normal(0, 5, 730)

days["sales_4_weeks_ago"] = days["sales"].shift(28)
days = days.dropna()
features = ["day", "weekday", "sales_4_weeks_ago"]

train, test = train_test_split(days, test_size=28, random_state=0)  # LK401: shuffles the days
X_train, y_train = train[features], train["sales"]
X_test, y_test = test[features], test["sales"]

model = RandomForestRegressor(n_estimators=50, random_state=0).fit(X_train, y_train)
print(f"Mean absolute error: {mean_absolute_error(y_test, model.predict(X_test)):.3f}")
