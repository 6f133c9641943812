"""The steps that programs are made of. Nothing here says whether a program leaks.

In the templates, `$d` and `$y` are the rows and labels that a step learns from, `$s` is what it has
learned, `$t` is the table that it is applied to, and `$o` is the name of the result.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    apply: str
    state: str = ""  # the expression for `$s`; a fixed step has none
    fit: str = ""  # if the state is an estimator: the arguments of its `fit`
    adds: tuple[str, ...] | None = ()  # new columns; None if their names depend on the data
    removes: tuple[str, ...] = ()
    labelled: bool = False  # needs the table to hold the label still
    filters: bool = False  # removes rows
    linear: bool = False  # leaves no mark once a scaler has run after it
    selects: bool = False  # may leave out the very column that an earlier step has marked


def _assigned(column, value, state="", **traits):
    """`$t[column] = value`, in which `$c` is that column and `$k` is the one learned from."""
    value, state = value.replace("$c", f"$t['{column}']"), state.replace("$k", f"$d['{column}']")
    return Step(f"$t['{column}'] = {value}", state, **traits)


def _transformed(columns, estimator, **traits):
    columns = repr(columns)
    return Step(
        f"$t[{columns}] = $s.transform($t[{columns}])", estimator, f"$d[{columns}]", **traits
    )


def _matrix(estimator, fit="$d", **traits):
    return Step("$o = $s.transform($t)", estimator, fit, **traits)


SCALERS = ["StandardScaler()", "MinMaxScaler()", "RobustScaler()", "MaxAbsScaler()"]

AGE = [
    _assigned("age", "$c.fillna(0)"),
    _assigned("age", "$c.fillna($s)", "$k.median()"),
    _assigned("age", "$c.fillna($s)", "$k.mean()"),
    _transformed(["age"], "SimpleImputer()"),
]
INCOME = [
    _assigned("income", "np.log1p($c)"),
    _assigned("income", "$c / 1000"),
    _assigned("income", "$c - $s", "$k.mean()", linear=True),
    _assigned("income", "$c / $s", "$k.max()", linear=True),
    _assigned("income", "$c.clip(upper=$s)", "$k.quantile(0.8)"),
    *(_transformed(["income"], scaler, linear=True) for scaler in SCALERS),
]
CITY = [
    _assigned("city", "$c.map({'b': 0, 'c': 1, 'd': 2, 'e': 3}).fillna(-1)"),
    _assigned("city", "$c.map($s).fillna(0)", "$k.value_counts()"),
    _assigned("city", "$c.map($s).fillna(0)", "$d.groupby('city')['label'].mean()", labelled=True),
    _transformed("city", "LabelEncoder()"),
]
COLUMNS = {"age": AGE, "income": INCOME, "city": CITY}

IMPUTING = [_matrix("SimpleImputer()"), _matrix("SimpleImputer(strategy='median')")]
SCALING = [*(_matrix(scaler, linear=True) for scaler in SCALERS), _matrix("Normalizer()")]
REDUCING = [
    _matrix("PCA(n_components=2)", linear=True),
    _matrix("PolynomialFeatures(2)"),
    _matrix("SelectKBest(f_regression, k=2)", "$d, $y", selects=True),
]
SAMPLERS = ["RandomOverSampler(random_state=0)", "RandomUnderSampler(random_state=0)"]
