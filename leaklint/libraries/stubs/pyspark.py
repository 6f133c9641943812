"""PySpark's DataFrames and its ML package."""

from leaklint.domain.data import Shape
from leaklint.domain.facts import Kind
from leaklint.interp.values import External
from leaklint.libraries.disk import files, readers
from leaklint.libraries.learning import models, pipelines, scoring, splitting
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.learning.transformers import Learns
from leaklint.libraries.series import time
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import (
    columns,
    expressions,
    grouping,
    joining,
    ordering,
    passing,
    rows,
    windows,
)
from leaklint.libraries.tables.reductions import Reduces

_AGGREGATES = {
    **each("mean avg", "mean"),
    **each("std stddev stddev_pop stddev_samp", "std"),
    **each("variance var_pop var_samp", "var"),
    **each("median percentile percentile_approx approx_percentile", "median"),
    **each("countDistinct count_distinct approx_count_distinct", "nunique"),
    **each("first first_value last last_value collect_list collect_set", "first"),
    **{name: name for name in ("min", "max", "sum", "count", "mode", "kurtosis", "lead")},
    "skewness": "skew",
    "lag": "shift",
}
_NUMBERING = """row_number rank dense_rank percent_rank cume_dist ntile rand randn
    monotonically_increasing_id"""
_OF_SEVERAL = "coalesce greatest least concat array struct nanvl datediff date_diff months_between"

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
            Binarizer Bucketizer PolynomialExpansion FeatureHasher Interaction VectorSlicer
            ElementwiseProduct DCT IndexToString""",
            Learns(None, frames=True),
        ),
        **each(
            """LogisticRegression LinearRegression GeneralizedLinearRegression LinearSVC NaiveBayes
            DecisionTreeClassifier DecisionTreeRegressor RandomForestClassifier GBTClassifier
            RandomForestRegressor GBTRegressor MultilayerPerceptronClassifier FMClassifier
            FMRegressor OneVsRest IsotonicRegression AFTSurvivalRegression""",
            Predicts(by_column=models.named_columns),
        ),
        "Pipeline": pipelines.Pipeline,
        "CrossValidator": splitting.Search,
        "TrainValidationSplit": splitting.Search,
        **each(
            """BinaryClassificationEvaluator MulticlassClassificationEvaluator RegressionEvaluator
            MultilabelClassificationEvaluator RankingEvaluator""",
            lambda call: scoring.Evaluator(),
        ),
        "functions.col": expressions.column(),
        **{f"functions.{name}": expressions.column(how) for name, how in _AGGREGATES.items()},
        **each("functions.lit functions.broadcast functions.asc", passing.same),
        "functions.when": passing.entrywise,
        "functions.expr": expressions.in_sql,
        "functions.desc": windows.descends,
        **{f"functions.{name}": windows.numbers_rows for name in _NUMBERING.split()},
        **{f"functions.{name}": expressions.of_columns(None) for name in _OF_SEVERAL.split()},
        **each(
            "functions.udf functions.pandas_udf", lambda call: External("pyspark.functions.struct")
        ),
        "functions.*": expressions.of_columns(1),
        **each(
            "Window Window.partitionBy Window.orderBy Window.rowsBetween Window.rangeBetween",
            windows.specifies,
        ),
        **each("PipelineModel.load CrossValidatorModel.load", files.restores),
    },
    methods={
        **each("csv parquet orc", files.reads_or_writes(Shape.FRAME)),
        "createDataFrame": rows.of_generator(columns.frame),
        "randomSplit": splitting.splits_by_shares,
        "withColumn": expressions.adds_column,
        "withColumns": expressions.adds_named_columns,
        "selectExpr": expressions.in_sql,
        "table": readers.reads_table,
        "sql": readers.runs_query,
        "lead": time.leads,
        **each("desc expr.desc", windows.descends),
        **each("withColumnRenamed withColumnsRenamed", columns.renames),
        "groupBy": grouping.groups,
        **each("avg approxQuantile", Reduces(axis=None)),
        **each("unionAll unionByName", joining.appends),
        **each("exceptAll", columns.difference),
        "sampleBy": rows.samples_by_class,
        "isNull": passing.is_missing,
        "isNotNull": passing.is_present,
        "fill": passing.edits,
        "orderBy": ordering.sorts,
        **each("distinct dropDuplicates", rows.drops_duplicates),
        **each("cache persist repartition toPandas pandas_api to_spark asc", passing.keeps),
        **each("show printSchema", passing.shows),
    },
    attributes={
        **each("na stat", passing.same),
        "write": lambda call: readers.SparkWriter(call.args[0]),
        "read": lambda call: readers.SparkReader(),
    },
    constants={
        f"sql.{module}Window.{name}": bound
        for module in ("", "window.")
        for name, bound in windows.BOUNDS.items()
    },
)
