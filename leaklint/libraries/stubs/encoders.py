"""category_encoders and feature-engine: transformers that take frames and give frames."""

from leaklint.domain.facts import Kind
from leaklint.libraries.effects.transformers import Learns, given, unless
from leaklint.libraries.stub import Stub, each

CATEGORY_ENCODERS = Stub(
    ("category_encoders",),
    functions={
        **each(
            """TargetEncoder LeaveOneOutEncoder CatBoostEncoder WOEEncoder JamesSteinEncoder
            MEstimateEncoder GLMMEncoder QuantileEncoder SummaryEncoder""",
            Learns(Kind.TARGET_ENCODING, frames=True),
        ),
        **each(
            """OneHotEncoder BinaryEncoder BaseNEncoder GrayEncoder HelmertEncoder SumEncoder
            BackwardDifferenceEncoder PolynomialEncoder RankHotEncoder""",
            Learns(Kind.CATEGORIES, mixes=True, frames=True),
        ),
        "OrdinalEncoder": Learns(Kind.CATEGORIES, frames=True, fixed_by=given("mapping")),
        "CountEncoder": Learns(frames=True),
        "HashingEncoder": Learns(None, mixes=True, frames=True),
    },
    aliases={"ce": "category_encoders"},
)

FEATURE_ENGINE = Stub(
    ("feature_engine",),
    functions={
        **each(
            """MeanMedianImputer EndTailImputer RandomSampleImputer Winsorizer OutlierTrimmer
            EqualFrequencyDiscretiser EqualWidthDiscretiser GeometricWidthDiscretiser
            CountFrequencyEncoder RareLabelEncoder BoxCoxTransformer YeoJohnsonTransformer
            MeanNormalizationScaler SklearnTransformerWrapper DropConstantFeatures
            DropDuplicateFeatures DropCorrelatedFeatures SmartCorrelatedSelection""",
            Learns(frames=True),
        ),
        "CategoricalImputer": Learns(frames=True, fixed_by=unless("imputation_method", "frequent")),
        **each("OneHotEncoder StringSimilarityEncoder", Learns(Kind.CATEGORIES, True, True)),
        "OrdinalEncoder": Learns(Kind.CATEGORIES, frames=True),
        **each(
            "MeanEncoder WoEEncoder DecisionTreeEncoder DecisionTreeDiscretiser",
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
            ArcsinTransformer MathFeatures RelativeFeatures DatetimeFeatures""",
            Learns(None, frames=True),
        ),
    },
)

STUBS = (CATEGORY_ENCODERS, FEATURE_ENGINE)
