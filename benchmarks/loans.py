"""A made-up notebook of 100 cells, with the usual share of plots, cleaning and models."""

OPENING = [
    """import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn import ensemble, linear_model, neighbors, svm, tree
from sklearn.metrics import classification_report, confusion_matrix, roc_auc_score
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.preprocessing import StandardScaler""",
    'df = pd.read_csv("loans.csv")\nprint(df.shape)\ndf.head()',
    "df.info()\ndf.describe().T",
    """def plot_against_target(frame, column):
    figure, axes = plt.subplots(1, 2, figsize=(12, 4))
    sns.histplot(frame[column], ax=axes[0], kde=True)
    sns.boxplot(x="default", y=column, data=frame, ax=axes[1])
    figure.suptitle(f"{column} by outcome")
    plt.show()""",
]
COLUMNS = "age income debt tenure balance rate term amount score cards late limit rent savings"
PER_COLUMN = [
    'print(df["{0}"].isna().sum(), "missing")\ndf["{0}"].describe()',
    'plot_against_target(df, "{0}")',
    """plt.figure(figsize=(8, 4))
df.groupby("region")["{0}"].mean().sort_values().plot(kind="barh", color="teal")
plt.xlabel("mean {0}")
plt.title("{0} by region", fontsize=14)
plt.show()""",
    'df["{0}"] = df["{0}"].fillna(0)\ndf["log_{0}"] = np.log1p(df["{0}"].clip(lower=0))',
    'pd.crosstab(df["{0}"] > 0, df["default"], normalize="index").round(2)',
]
SPLITTING = [
    'df["income"] = df["income"].replace(0, df["income"].median())',
    'X = df.drop(columns=["default", "region"])\ny = df["default"]',
    "scaler = StandardScaler()\nX = scaler.fit_transform(X)",
    "X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0)",
    "results = {}",
]
MODELS = (
    "linear_model.LogisticRegression tree.DecisionTreeClassifier neighbors.KNeighborsClassifier "
    "svm.SVC ensemble.RandomForestClassifier ensemble.ExtraTreesClassifier "
    "ensemble.GradientBoostingClassifier"
)
PER_MODEL = [
    """model = {0}()
scores = cross_val_score(model, X_train, y_train, cv=5, scoring="roc_auc")
print(f"{{scores.mean():.3f}} +/- {{scores.std():.3f}}")""",
    """model.fit(X_train, y_train)
predicted = model.predict(X_test)
results["{0}"] = roc_auc_score(y_test, predicted)
print(classification_report(y_test, predicted))""",
    'sns.heatmap(confusion_matrix(y_test, predicted), annot=True, fmt="d")\nplt.show()',
]
CELLS = [
    *OPENING,
    *(cell.format(column) for column in COLUMNS.split() for cell in PER_COLUMN),
    *SPLITTING,
    *(cell.format(model) for model in MODELS.split() for cell in PER_MODEL),
]
