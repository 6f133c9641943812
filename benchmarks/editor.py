"""From a keystroke to diagnostics, against a cold libcst parse of the same notebook.

    python benchmarks/editor.py [NOTEBOOK...]

This types into the middle cell of a notebook that is open in a real `leaklint --lsp`, and waits for
the answer. The debounce is taken off. Without an argument the notebook is the one made below.
"""

import asyncio
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import libcst
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from leaklint.lsp.server import DEBOUNCE_SECONDS
from leaklint.source import read_document

KEYSTROKES = 31
TARGET = 0.5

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


class Notebook:
    """An open notebook, with as little of an editor as it takes."""

    def __init__(self, path, cells):
        self.uri, self.cells = path.as_uri(), cells
        self.client = LanguageClient("benchmark", "1")
        self.answers = asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.answers.put_nowait(params)
        )

    async def open(self):
        await self.client.start_io(sys.executable, "-m", "leaklint", "--lsp")
        await self.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        texts = [
            types.TextDocumentItem(f"cell:{index}", "python", 0, source)
            for index, source in enumerate(self.cells)
        ]
        cells = [types.NotebookCell(types.NotebookCellKind.Code, text.uri) for text in texts]
        notebook = types.NotebookDocument(self.uri, "jupyter-notebook", 0, cells)
        self.client.notebook_document_did_open(types.DidOpenNotebookDocumentParams(notebook, texts))
        for _ in texts:
            await self.answers.get()

    async def type(self, version):
        """Seconds until the server has answered for the edited cell."""
        index = len(self.cells) // 2
        cell = types.VersionedTextDocumentIdentifier(version, f"cell:{index}")
        text = types.TextDocumentContentChangeWholeDocument(f"{self.cells[index]}\nn = {version}")
        cells = types.NotebookDocumentCellChanges(
            text_content=[types.NotebookDocumentCellContentChanges(cell, [text])]
        )
        params = types.DidChangeNotebookDocumentParams(
            types.VersionedNotebookDocumentIdentifier(version, self.uri),
            types.NotebookDocumentChangeEvent(cells=cells),
        )
        start = time.perf_counter()
        self.client.notebook_document_did_change(params)
        while (await self.answers.get()).version != version:
            pass
        return time.perf_counter() - start - DEBOUNCE_SECONDS

    async def close(self):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()


def cold_parse(code):
    start = time.perf_counter()
    libcst.parse_module(code)
    return time.perf_counter() - start


async def measure(path, cells):
    code = "\n".join(cells)
    notebook = Notebook(path, cells)
    await notebook.open()
    # In turns, so that a busy machine slows both alike.
    times = [(await notebook.type(n + 1), cold_parse(code)) for n in range(KEYSTROKES)]
    await notebook.close()
    keystroke, parse = map(median, zip(*times, strict=True))
    print(
        f"{path.name}: {len(cells)} cells, {code.count(chr(10)) + 1} lines: "
        f"keystroke {keystroke * 1000:.1f} ms, cold parse {parse * 1000:.1f} ms, "
        f"ratio {keystroke / parse:.2f} (target {TARGET})"
    )


def python_cells(path):
    cells = read_document(path, path.read_bytes()).cells
    return [cell.parsed.masked.text for cell in cells if not cell.parsed.fault]


async def main(paths):
    for path in paths:
        await measure(path, python_cells(path))
    if not paths:
        with TemporaryDirectory() as folder:
            await measure(Path(folder, "loans.ipynb"), CELLS)


if __name__ == "__main__":
    asyncio.run(main([Path(name).absolute() for name in sys.argv[1:]]))
