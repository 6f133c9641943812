"""Libraries of encoders: transformers that take frames and give frames."""

from leaklint.domain.facts import Kind
from leaklint.interp.library import Call
from leaklint.interp.values import Value
from leaklint.libraries.learning import pipelines
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.learning.transformers import Learns, given, unless
from leaklint.libraries.series import lags
from leaklint.libraries.stub import Stub, each

CATEGORY_ENCODERS = Stub(
    ("category_encoders",),
    functions={
        **each(
            """TargetEncoder LeaveOneOutEncoder CatBoostEncoder WOEEncoder JamesSteinEncoder
            MEstimateEncoder GLMMEncoder QuantileEncoder SummaryEncoder CountTargetEncoder""",
            Learns(Kind.TARGET_ENCODING, frames=True),
        ),
        **each(
            """OneHotEncoder BinaryEncoder BaseNEncoder GrayEncoder HelmertEncoder SumEncoder
            BackwardDifferenceEncoder PolynomialEncoder RankHotEncoder MultiHotEncoder""",
            Learns(Kind.CATEGORIES, mixes=True, frames=True),
        ),
        "OrdinalEncoder": Learns(Kind.CATEGORIES, frames=True, fixed_by=given("mapping")),
        "PolynomialWrapper": Learns(Kind.TARGET_ENCODING, frames=True),
        "CountEncoder": Learns(frames=True),
        "HashingEncoder": Learns(None, mixes=True, frames=True),
    },
    aliases={"ce": "category_encoders"},
)


def _ordinal(call: Call) -> Value:
    """By default, feature-engine numbers the categories in the order of their mean target."""
    is_arbitrary = call.literal(0, "encoding_method") not in (None, "ordered")
    return Learns(Kind.CATEGORIES if is_arbitrary else Kind.TARGET_ENCODING, frames=True)(call)


FEATURE_ENGINE = Stub(
    ("feature_engine",),
    functions={
        **each(
            """MeanMedianImputer EndTailImputer RandomSampleImputer Winsorizer OutlierTrimmer
            EqualFrequencyDiscretiser EqualWidthDiscretiser GeometricWidthDiscretiser
            CountFrequencyEncoder RareLabelEncoder BoxCoxTransformer YeoJohnsonTransformer
            MeanNormalizationScaler SklearnTransformerWrapper DropConstantFeatures
            DropDuplicateFeatures DropCorrelatedFeatures SmartCorrelatedSelection
            DropHighPSIFeatures""",
            Learns(frames=True),
        ),
        "CategoricalImputer": Learns(frames=True, fixed_by=unless("imputation_method", "frequent")),
        **each("OneHotEncoder StringSimilarityEncoder", Learns(Kind.CATEGORIES, True, True)),
        "OrdinalEncoder": _ordinal,
        **each("LagFeatures WindowFeatures ExpandingWindowFeatures", lags.Lagger),
        "MatchCategories": Learns(Kind.CATEGORIES, frames=True),
        **each("Pipeline make_pipeline", pipelines.Pipeline),
        **each(
            """MeanEncoder WoEEncoder DecisionTreeEncoder DecisionTreeDiscretiser
            DecisionTreeFeatures""",
            Learns(Kind.TARGET_ENCODING, frames=True),
        ),
        **each(
            """SelectByShuffling SelectBySingleFeaturePerformance SelectByTargetMeanPerformance
            SelectByInformationValue RecursiveFeatureElimination RecursiveFeatureAddition
            ProbeFeatureSelection MRMR""",
            Learns(Kind.SELECTION, frames=True),
        ),
        **each(
            """ArbitraryNumberImputer ArbitraryDiscretiser ArbitraryOutlierCapper DropMissingData
            AddMissingIndicator LogTransformer ReciprocalTransformer PowerTransformer DropFeatures
            ArcsinTransformer MathFeatures RelativeFeatures DatetimeFeatures
            ArcSinhTransformer DatetimeSubtraction DatetimeOrdinal GeoDistanceFeatures TextFeatures
            MatchVariables""",
            Learns(None, frames=True),
        ),
    },
)

OPTBINNING = Stub(
    ("optbinning",),
    functions={
        **each(
            """BinningProcess OptimalBinning ContinuousOptimalBinning MulticlassOptimalBinning
            OptimalPWBinning ContinuousOptimalPWBinning""",
            Learns(Kind.TARGET_ENCODING, frames=True),
        ),
        "Scorecard": Predicts(),
    },
)

SKRUB = Stub(
    ("skrub",),
    functions={
        **each("GapEncoder StringEncoder SimilarityEncoder", Learns(mixes=True, frames=True)),
        **each("TableVectorizer SquashingScaler", Learns(frames=True)),
        "AggTarget": Learns(Kind.TARGET_ENCODING, frames=True),
        **each("MinHashEncoder DatetimeEncoder", Learns(None, mixes=True, frames=True)),
        "tabular_pipeline": Predicts(),
    },
)

STUBS = (CATEGORY_ENCODERS, FEATURE_ENGINE, OPTBINNING, SKRUB)
