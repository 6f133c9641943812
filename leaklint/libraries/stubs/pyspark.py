"""PySpark's DataFrames and its ML package."""

from leaklint.domain.data import Shape
from leaklint.domain.facts import Kind
from leaklint.libraries.effects import (
    columns,
    expressions,
    files,
    joining,
    models,
    passing,
    pipelines,
    reductions,
    rows,
    scoring,
    splitting,
)
from leaklint.libraries.effects.models import Predicts
from leaklint.libraries.effects.reductions import Reduces
from leaklint.libraries.effects.transformers import Learns
from leaklint.libraries.stub import Stub, each

_AGGREGATES = {
    **each("mean avg", "mean"),
    **each("stddev stddev_pop stddev_samp", "std"),
    **each("median percentile_approx", "median"),
    **{name: name for name in ("min", "max", "sum", "count", "mode")},
    "lag": "shift",
}

STUB = Stub(
    ("pyspark",),
    functions={
        **each(
            """StandardScaler MinMaxScaler MaxAbsScaler RobustScaler Imputer PCA IDF CountVectorizer
            Word2Vec QuantileDiscretizer VarianceThresholdSelector VectorIndexer RFormula""",
            Learns(frames=True),
        ),
        **each("KMeans BisectingKMeans GaussianMixture", Learns(frames=True)),
        **each(
            "StringIndexer OneHotEncoder OneHotEncoderEstimator",
            Learns(Kind.CATEGORIES, frames=True),
        ),
        "TargetEncoder": Learns(Kind.TARGET_ENCODING, frames=True),
        **each("ChiSqSelector UnivariateFeatureSelector", Learns(Kind.SELECTION, frames=True)),
        **each(
            """VectorAssembler Tokenizer RegexTokenizer StopWordsRemover NGram HashingTF Normalizer
            Binarizer Bucketizer PolynomialExpansion FeatureHasher Interaction VectorSlicer""",
            Learns(None, frames=True),
        ),
        **each(
            """LogisticRegression LinearRegression GeneralizedLinearRegression LinearSVC NaiveBayes
            DecisionTreeClassifier DecisionTreeRegressor RandomForestClassifier GBTClassifier
            RandomForestRegressor GBTRegressor MultilayerPerceptronClassifier FMClassifier
            FMRegressor OneVsRest""",
            Predicts(by_column=models.named_columns),
        ),
        "Pipeline": pipelines.Pipeline,
        "CrossValidator": splitting.Search,
        "TrainValidationSplit": splitting.Search,
        **each(
            "BinaryClassificationEvaluator MulticlassClassificationEvaluator RegressionEvaluator",
            lambda call: scoring.Evaluator(),
        ),
        "functions.col": expressions.column(),
        **{f"functions.{name}": expressions.column(how) for name, how in _AGGREGATES.items()},
        "functions.lit": passing.same,
        **each("functions.when functions.coalesce", passing.entrywise),
    },
    methods={
        **each("csv parquet orc", files.reads_or_writes(Shape.FRAME)),
        "createDataFrame": rows.of_generator(columns.frame),
        "randomSplit": splitting.splits_by_shares,
        "withColumn": expressions.adds_column,
        "withColumnRenamed": columns.renames,
        "groupBy": reductions.groups,
        **each("avg approxQuantile", Reduces(axis=None)),
        **each("unionAll unionByName", joining.appends),
        **each("exceptAll", columns.difference),
        "sampleBy": rows.samples_by_class,
        "isNull": passing.is_missing,
        "isNotNull": passing.is_present,
        "fill": passing.edits,
        "orderBy": passing.reorders,
        **each("cache persist repartition toPandas distinct dropDuplicates", passing.keeps),
        **each("show printSchema", passing.shows),
    },
    attributes=each("na write", passing.same),
)
