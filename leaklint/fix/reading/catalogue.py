"""The steps that a repair may move: each can be fitted on some rows and then applied to others.

Not here are those with no `transform` (TSNE), those that refuse a value which they have not met
(LabelEncoder), and the user's own classes.
"""

from dataclasses import dataclass
from enum import IntEnum, auto

from leaklint.libraries.stub import each


class Columns(IntEnum):
    SAME = auto()
    NEW = auto()  # others than it was given, but the same ones for any rows
    LEARNED = auto()


@dataclass(frozen=True)
class Traits:
    noun: str  # what a variable for it would be called
    columns: Columns = Columns.SAME
    learns: bool = True
    random: bool = False  # without a seed, two fits on the same rows differ
    resamples: bool = False


TEXT = Traits("vectorizer", Columns.LEARNED)
ENCODER = Traits("encoder", Columns.LEARNED)
COMPOSITE = Traits("preprocessor", Columns.LEARNED, random=True)

# These refuse to transform a negative number.
NEED_POSITIVES = ("NMF", "LatentDirichletAllocation", "AdditiveChi2Sampler")

STEPS = {
    **each(
        "StandardScaler MinMaxScaler MaxAbsScaler RobustScaler PowerTransformer", Traits("scaler")
    ),
    "QuantileTransformer": Traits("scaler", random=True),
    **each("SimpleImputer Imputer KNNImputer IterativeImputer", Traits("imputer")),
    "TfidfTransformer": Traits("tfidf"),
    **each("CountVectorizer TfidfVectorizer DictVectorizer", TEXT),
    **each("OneHotEncoder OrdinalEncoder", ENCODER),
    "KBinsDiscretizer": Traits("discretizer", Columns.LEARNED, random=True),
    **each("PCA IncrementalPCA KernelPCA", Traits("pca", Columns.NEW, random=True)),
    **each(
        "TruncatedSVD FastICA FactorAnalysis NMF LatentDirichletAllocation Nystroem Isomap",
        Traits("reducer", Columns.NEW, random=True),
    ),
    "LinearDiscriminantAnalysis": Traits("lda", Columns.NEW),
    **each(
        """VarianceThreshold SelectKBest SelectPercentile SelectFpr SelectFdr SelectFwe
        GenericUnivariateSelect""",
        Traits("selector", Columns.LEARNED),
    ),
    **each(
        "RFE RFECV SelectFromModel SequentialFeatureSelector",
        Traits("selector", Columns.LEARNED, random=True),
    ),
    **each("Normalizer Binarizer", Traits("normalizer", learns=False)),
    "PolynomialFeatures": Traits("polynomial", Columns.NEW, learns=False),
    **each(
        "Pipeline make_pipeline ColumnTransformer make_column_transformer FeatureUnion make_union",
        COMPOSITE,
    ),
    **each(
        """SMOTE SMOTENC SMOTEN ADASYN BorderlineSMOTE KMeansSMOTE SVMSMOTE RandomOverSampler
        RandomUnderSampler NearMiss TomekLinks ClusterCentroids EditedNearestNeighbours
        RepeatedEditedNearestNeighbours AllKNN CondensedNearestNeighbour OneSidedSelection
        NeighbourhoodCleaningRule InstanceHardnessThreshold SMOTEENN SMOTETomek""",
        Traits("sampler", random=True, resamples=True),
    ),
}
