"""statsmodels, whose models get their rows when they are built, and patsy's formulas."""

from leaklint.libraries.learning import formulas, scoring, transformers
from leaklint.libraries.series import signals
from leaklint.libraries.series.forecasting import Forecasts
from leaklint.libraries.series.signals import Smooths
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import passing

STUB = Stub(
    ("statsmodels", "patsy"),
    functions={
        **each(
            """OLS WLS GLS GLSAR GLM GEE RLM MixedLM Logit Probit MNLogit OrderedModel Poisson
            NegativeBinomial NegativeBinomialP GeneralizedPoisson ZeroInflatedPoisson QuantReg
            ZeroInflatedNegativeBinomialP BetaModel PHReg""",
            formulas.regression,
        ),
        **each(
            """ols wls gls glsar glm rlm mixedlm logit probit mnlogit poisson negativebinomial
            quantreg phreg from_formula""",
            formulas.by_formula,
        ),
        **each(
            """ARIMA SARIMAX AutoReg ARDL VAR VARMAX VECM ExponentialSmoothing SimpleExpSmoothing
            Holt ETSModel ThetaModel UnobservedComponents""",
            Forecasts(built_on_series=True),
        ),
        **each("seasonal_decompose STL MSTL", signals.decomposes),
        **each("hpfilter cffilter", Smooths(parts=2)),
        **each("bkfilter lowess", Smooths()),
        "dmatrices": formulas.matrices(labels_first=True),
        "dmatrix": formulas.matrices(labels_first=False),
        **each("add_constant add_trend", passing.keeps),
        "ECDF": transformers.trains_at_once,
        **each("rmse mse rmspe meanabs medianabs maxabs", scoring.metric),
    },
    aliases={"sm": "statsmodels.api", "smf": "statsmodels.formula.api"},
)
