"""statsmodels, whose models get their rows when they are built."""

from leaklint.libraries.effects import models, passing, scoring
from leaklint.libraries.stub import Stub, each

STUB = Stub(
    ("statsmodels",),
    functions={
        **each(
            "OLS WLS GLS GLM RLM Logit Probit MNLogit Poisson NegativeBinomial QuantReg",
            models.holds_rows(features=1, labels=0),
        ),
        **each("ols wls glm logit probit poisson", models.holds_rows(features=1, labels=None)),
        **each(
            "ARIMA SARIMAX AutoReg VAR ExponentialSmoothing SimpleExpSmoothing Holt",
            models.holds_rows(features=0, labels=None),
        ),
        "add_constant": passing.keeps,
        **each("rmse mse meanabs", scoring.metric),
    },
    aliases={"sm": "statsmodels.api"},
)
