"""Writes the imports that a program needs."""

import re

_MODULES = {
    "sklearn.preprocessing": """StandardScaler MinMaxScaler RobustScaler MaxAbsScaler Normalizer
        LabelEncoder PolynomialFeatures""",
    "sklearn.impute": "SimpleImputer",
    "sklearn.decomposition": "PCA",
    "sklearn.feature_selection": "SelectKBest f_regression",
    "sklearn.model_selection": """train_test_split KFold cross_val_score cross_validate
        GridSearchCV""",
    "sklearn.pipeline": "Pipeline",
    "sklearn.linear_model": "LogisticRegression Ridge",
    "sklearn.svm": "SVR",
    "sklearn.metrics": "mean_squared_error",
    "imblearn.over_sampling": "RandomOverSampler",
    "imblearn.under_sampling": "RandomUnderSampler",
}


def with_imports(draft, statements):
    imports = ["import numpy as np", "import pandas as pd"]
    words = set(re.findall(r"(?<![.\w'])\w+", "\n".join(statements)))
    if "ImbPipeline" in words:
        imports.append("from imblearn.pipeline import Pipeline as ImbPipeline")
    for module, exported in _MODULES.items():
        if used := [name for name in exported.split() if name in words]:
            imports.append(f"from {module} import {', '.join(used)}")
    return ["\n".join(imports), *statements]
