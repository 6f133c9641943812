"""One table for each library. Where two give a method the same name, the earlier one holds."""

from leaklint.libraries.tables import (
    boosters,
    encoders,
    huggingface,
    imblearn,
    keras,
    numpy,
    others,
    pandas,
    polars,
    pyspark,
    python,
    scipy,
    sklearn,
    statsmodels,
    torch,
)

TABLES = (
    pandas.TABLE,
    numpy.TABLE,
    sklearn.TABLE,
    imblearn.TABLE,
    scipy.TABLE,
    polars.TABLE,
    pyspark.TABLE,
    torch.TABLE,
    keras.TABLE,
    statsmodels.TABLE,
    huggingface.TABLE,
    *boosters.TABLES,
    *encoders.TABLES,
    *python.TABLES,
    *others.TABLES,
)
