"""One table for each library. Where two give a method the same name, the earlier one holds."""

from leaklint.libraries.stubs import (
    automl,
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

STUBS = (
    pandas.STUB,
    numpy.STUB,
    sklearn.STUB,
    imblearn.STUB,
    scipy.STUB,
    polars.STUB,
    pyspark.STUB,
    *torch.STUBS,
    keras.STUB,
    statsmodels.STUB,
    huggingface.STUB,
    *boosters.STUBS,
    *automl.STUBS,
    *encoders.STUBS,
    *python.STUBS,
    *others.STUBS,
)
