"""Each window is smoothed alone, and a random walk is as hard to forecast as it should be."""

import numpy as np
from scipy.signal import savgol_filter
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error

WIDTH = 24
price = 100 + np.random.default_rng(0).normal(0, 1, 2000).cumsum()  # a random walk

X = np.array([savgol_filter(price[day - WIDTH : day], 7, 2) for day in range(WIDTH, len(price))])
y = price[WIDTH:]

model = Ridge().fit(X[:1500], y[:1500])
print(f"Mean absolute error: {mean_absolute_error(y[1500:], model.predict(X[1500:])):.3f}")
