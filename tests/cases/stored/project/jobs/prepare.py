from sklearn.preprocessing import StandardScaler


def scaled(X):
    return StandardScaler().fit_transform(X)  # expect: LK101
