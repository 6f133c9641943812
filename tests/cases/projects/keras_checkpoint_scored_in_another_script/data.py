import numpy as np
from sklearn.model_selection import train_test_split


def load():
    a, b, c, d = train_test_split(np.load("x.npy"), np.load("y.npy"), random_state=1)
    return (a, c), (b, d)
