"""Each leak beside its repair. Both give the score that their author would report."""

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE, RandomOverSampler
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupShuffleSplit, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler, TargetEncoder
from sklearn.svm import SVR


def auc(model, X_train, X_test, y_train, y_test):
    return roc_auc_score(y_test, model.fit(X_train, y_train).predict_proba(X_test)[:, 1])


def split(X, y, seed):
    return train_test_split(X, y, stratify=y, random_state=seed)


def scaled(model):
    return make_pipeline(StandardScaler(), model)


def lags(frame):
    lagged = {f"lag {n}": frame["value"].shift(n).fillna(frame["value"]) for n in range(1, 5)}
    return frame.assign(**lagged)


def plain(X, y, model, seed):
    return auc(scaled(model), *split(X, y, seed))


def in_order(X, y, model, seed):
    return auc(scaled(model), *train_test_split(lags(X), y, shuffle=False))


def scaler_first(X, y, model, seed):
    return auc(model, *split(StandardScaler().fit_transform(X), y, seed))


def pca_first(X, y, model, seed):
    return plain(PCA(4).fit_transform(X), y, model, seed)


def pca_within(X, y, model, seed):
    return auc(make_pipeline(PCA(4), scaled(model)), *split(X, y, seed))


def scaler_before_cv(X, y, model, seed):
    return cross_val_score(
        model, StandardScaler().fit_transform(X), y, cv=3, scoring="roc_auc"
    ).mean()


def scaler_within_cv(X, y, model, seed):
    return cross_val_score(scaled(model), X, y, cv=3, scoring="roc_auc").mean()


def selection_first(X, y, model, seed):
    return plain(SelectKBest(k=5).fit_transform(X, y), y, model, seed)


def selection_within(X, y, model, seed):
    return auc(make_pipeline(SelectKBest(k=5), scaled(model)), *split(X, y, seed))


def smote_first(X, y, model, seed):
    return plain(*SMOTE(random_state=seed).fit_resample(X, y), model, seed)


def smote_after(X, y, model, seed):
    X_train, X_test, y_train, y_test = split(X, y, seed)
    X_train, y_train = SMOTE(random_state=seed).fit_resample(X_train, y_train)
    return auc(scaled(model), X_train, X_test, y_train, y_test)


def copies_first(X, y, model, seed):
    return plain(*RandomOverSampler(random_state=seed).fit_resample(X, y), model, seed)


def copies_after(X, y, model, seed):
    X_train, X_test, y_train, y_test = split(X, y, seed)
    X_train, y_train = RandomOverSampler(random_state=seed).fit_resample(X_train, y_train)
    return auc(scaled(model), X_train, X_test, y_train, y_test)


def filled_first(X, y, model, seed):
    return plain(X.fillna(X.mean()), y, model, seed)


def filled_after(X, y, model, seed):
    X_train, X_test, y_train, y_test = split(X, y, seed)
    usual = X_train.mean()
    return auc(scaled(model), X_train.fillna(usual), X_test.fillna(usual), y_train, y_test)


def target_mean_first(X, y, model, seed):
    return plain(X.assign(kind=y.groupby(X["kind"]).transform("mean")), y, model, seed)


def target_mean_after(X, y, model, seed):
    X_train, X_test, y_train, y_test = split(X, y, seed)
    encoder = TargetEncoder()
    X_train = X_train.assign(kind=encoder.fit_transform(X_train[["kind"]], y_train))
    X_test = X_test.assign(kind=encoder.transform(X_test[["kind"]]))
    return auc(scaled(model), X_train, X_test, y_train, y_test)


def dummies_first(X, y, model, seed):
    return auc(model, *split(pd.get_dummies(X[["kind"]], dtype=float), y, seed))


def dummies_within(X, y, model, seed):
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return auc(make_pipeline(encoder, model), *split(X[["kind"]], y, seed))


def scaler_refitted(X, y, model, seed):
    X_train, X_test, y_train, y_test = split(X, y, seed)
    X_train = StandardScaler().fit_transform(X_train)
    return auc(model, X_train, StandardScaler().fit_transform(X_test), y_train, y_test)


def trained_on_all(X, y, model, seed):
    _, X_test, _, y_test = split(X, y, seed)
    return roc_auc_score(y_test, scaled(model).fit(X, y).predict_proba(X_test)[:, 1])


def scored_on_training(X, y, model, seed):
    return roc_auc_score(y, scaled(model).fit(X, y).predict_proba(X)[:, 1])


def subsets(X, seed):
    random = np.random.default_rng(seed)
    return [random.permutation(X.shape[1])[: X.shape[1] * 2 // 3] for _ in range(10)]


def best_on_test(X, y, model, seed):
    X_train, X_test, y_train, y_test = split(X, y, seed)
    best = 0
    for kept in subsets(X, seed):
        fitted = scaled(clone(model)).fit(X_train.iloc[:, kept], y_train)
        score = roc_auc_score(y_test, fitted.predict_proba(X_test.iloc[:, kept])[:, 1])
        if score > best:
            best = score
    return best


def best_on_validation(X, y, model, seed):
    X_train, X_test, y_train, y_test = split(X, y, seed)
    kept = max(subsets(X, seed), key=lambda c: plain(X_train.iloc[:, c], y_train, model, seed))
    return auc(scaled(model), X_train.iloc[:, kept], X_test.iloc[:, kept], y_train, y_test)


def centred_window(X, y, model, seed):
    X = X.assign(trend=X["value"].rolling(7, center=True, min_periods=1).mean() - X["value"])
    return in_order(X, y, model, seed)


def trailing_window(X, y, model, seed):
    X = X.assign(trend=X["value"].rolling(7, min_periods=1).mean() - X["value"])
    return in_order(X, y, model, seed)


def shuffled(X, y, model, seed):
    return auc(scaled(model), *train_test_split(lags(X), y, random_state=seed))


def rows_at_random(X, y, model, seed):
    return plain(X.drop(columns="firm"), y, model, seed)


def firms_kept_whole(X, y, model, seed):
    train, test = next(GroupShuffleSplit(test_size=3, random_state=seed).split(X, y, X["firm"]))
    X = X.drop(columns="firm")
    return auc(scaled(model), X.iloc[train], X.iloc[test], y.iloc[train], y.iloc[test])


def series_scaled_first(X, y, model, seed):
    return auc(model, *train_test_split(StandardScaler().fit_transform(lags(X)), y, shuffle=False))


def range_first(X, y, model, seed):
    X = MinMaxScaler().fit_transform(lags(X))
    X_train, X_test, y_train, y_test = train_test_split(X, y, shuffle=False)
    return SVR(C=100, gamma=1).fit(X_train, y_train).score(X_test, y_test)


def range_within(X, y, model, seed):
    X_train, X_test, y_train, y_test = train_test_split(lags(X), y, shuffle=False)
    model = make_pipeline(MinMaxScaler(), SVR(C=100, gamma=1))
    return model.fit(X_train, y_train).score(X_test, y_test)
