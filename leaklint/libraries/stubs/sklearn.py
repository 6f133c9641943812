"""scikit-learn, with the names that its early versions used."""

from leaklint.domain.facts import Kind
from leaklint.interp.values import Items, Table
from leaklint.libraries.disk import files, readers
from leaklint.libraries.learning import (
    curves,
    estimators,
    models,
    pipelines,
    scoring,
    splitting,
    transformers,
    wrappers,
)
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.learning.splitting import splitter
from leaklint.libraries.learning.stopping import Stopping
from leaklint.libraries.learning.transformers import Learns, given, set_to, turned_off
from leaklint.libraries.python import containers
from leaklint.libraries.refit import Columns, Refit
from leaklint.libraries.series import pieces, shuffling
from leaklint.libraries.stub import Effects, Stub, each, words
from leaklint.libraries.tables import passing, reductions, rows
from leaklint.libraries.unknown import steps

_IMPUTER = Refit("imputer")
_VECTORIZER = Refit("vectorizer", Columns.LEARNED)
_ENCODER = Refit("encoder", Columns.LEARNED, tolerant_if="handle_unknown")

# These refuse a number below zero, or one outside the range that they were trained on.
NEED_RANGE = words(
    """NMF LatentDirichletAllocation MultinomialNB ComplementNB CategoricalNB chi2 box-cox
        PoissonRegressor GammaRegressor TweedieRegressor IsotonicRegression poisson gamma"""
)

TRANSFORMERS: Effects = {
    "StandardScaler": Learns(fixed_by=turned_off("with_mean", "with_std"), refit=Refit("scaler")),
    "RobustScaler": Learns(
        fixed_by=turned_off("with_centering", "with_scaling"), refit=Refit("scaler")
    ),
    "PowerTransformer": Learns(refit=Refit("scaler")),
    **each("MinMaxScaler MaxAbsScaler", Learns(refit=Refit("scaler", bounded=True))),
    "QuantileTransformer": Learns(refit=Refit("scaler", random=True)),
    "KBinsDiscretizer": Learns(refit=Refit("discretizer", Columns.LEARNED, random=True)),
    "VarianceThreshold": Learns(refit=Refit("selector", Columns.LEARNED)),
    "TfidfTransformer": Learns(fixed_by=set_to("use_idf", False), refit=Refit("tfidf")),
    "KernelCenterer": Learns(),
    **each("KNNImputer IterativeImputer", Learns(refit=_IMPUTER)),
    "SimpleImputer": Learns(fixed_by=set_to("strategy", "constant"), refit=_IMPUTER),
    "CountVectorizer": Learns(mixes=True, fixed_by=given("vocabulary"), refit=_VECTORIZER),
    "DictVectorizer": Learns(mixes=True, refit=_VECTORIZER),
    "TfidfVectorizer": Learns(
        mixes=True,
        fixed_by=lambda step: given("vocabulary")(step) and set_to("use_idf", False)(step),
        refit=_VECTORIZER,
    ),
    "MissingIndicator": Learns(mixes=True, fixed_by=set_to("features", "all")),
    "SplineTransformer": Learns(
        mixes=True, fixed_by=lambda step: isinstance(step.setting(None, "knots"), Items | Table)
    ),
    **each(
        "PCA IncrementalPCA KernelPCA",
        Learns(mixes=True, refit=Refit("pca", Columns.NEW, random=True)),
    ),
    **each(
        "TruncatedSVD FastICA FactorAnalysis NMF LatentDirichletAllocation Isomap Nystroem",
        Learns(mixes=True, refit=Refit("reducer", Columns.NEW, random=True)),
    ),
    **each(
        """SparsePCA MiniBatchSparsePCA MiniBatchNMF
        DictionaryLearning MiniBatchDictionaryLearning TSNE MDS ClassicalMDS LocallyLinearEmbedding
        SpectralEmbedding BernoulliRBM PLSSVD FeatureAgglomeration RandomTreesEmbedding
        KNeighborsTransformer RadiusNeighborsTransformer NeighborhoodComponentsAnalysis""",
        Learns(mixes=True),
    ),
    # Clusters and outlier flags are learned features like any other.
    **each(
        """KMeans MiniBatchKMeans BisectingKMeans Birch DBSCAN HDBSCAN OPTICS MeanShift
        AffinityPropagation AgglomerativeClustering SpectralClustering GaussianMixture
        BayesianGaussianMixture IsolationForest LocalOutlierFactor EllipticEnvelope OneClassSVM
        SGDOneClassSVM""",
        Learns(mixes=True),
    ),
    **each("LabelEncoder OrdinalEncoder", Learns(Kind.CATEGORIES, fixed_by=given("categories"))),
    "OneHotEncoder": Learns(
        Kind.CATEGORIES, mixes=True, fixed_by=given("categories"), refit=_ENCODER
    ),
    **each(
        "LabelBinarizer MultiLabelBinarizer",
        Learns(Kind.CATEGORIES, mixes=True, fixed_by=given("classes")),
    ),
    "TargetEncoder": Learns(Kind.TARGET_ENCODING),
    **each(
        """SelectKBest SelectPercentile SelectFpr SelectFdr SelectFwe GenericUnivariateSelect""",
        Learns(
            Kind.SELECTION, fixed_by=set_to("k", "all"), refit=Refit("selector", Columns.LEARNED)
        ),
    ),
    **each(
        "RFE RFECV SelectFromModel SequentialFeatureSelector",
        Learns(Kind.SELECTION, refit=Refit("selector", Columns.LEARNED, random=True)),
    ),
    "Binarizer": Learns(None, refit=Refit("binarizer")),
    "Normalizer": Learns(None, mixes=True, refit=Refit("normalizer")),
    "PolynomialFeatures": Learns(None, mixes=True, refit=Refit("polynomial", Columns.NEW)),
    **each(
        """HashingVectorizer FeatureHasher RBFSampler SparseCoder
        SkewedChi2Sampler AdditiveChi2Sampler PolynomialCountSketch GaussianRandomProjection
        SparseRandomProjection PatchExtractor""",
        Learns(None, mixes=True),
    ),
    "FunctionTransformer": transformers.Wrapper,
}

_ESTIMATORS: Effects = each(
    """LinearRegression LogisticRegression LogisticRegressionCV Ridge RidgeCV RidgeClassifier
    RidgeClassifierCV Lasso LassoCV LassoLars LassoLarsCV LassoLarsIC Lars LarsCV ElasticNet
    ElasticNetCV MultiTaskLasso MultiTaskLassoCV MultiTaskElasticNet MultiTaskElasticNetCV
    OrthogonalMatchingPursuit OrthogonalMatchingPursuitCV BayesianRidge ARDRegression
    HuberRegressor QuantileRegressor RANSACRegressor TheilSenRegressor PoissonRegressor
    GammaRegressor TweedieRegressor Perceptron KernelRidge PassiveAggressiveClassifier
    PassiveAggressiveRegressor SVC SVR NuSVC NuSVR LinearSVC LinearSVR DecisionTreeClassifier
    DecisionTreeRegressor ExtraTreeClassifier ExtraTreeRegressor AdaBoostClassifier
    AdaBoostRegressor VotingClassifier VotingRegressor StackingClassifier StackingRegressor
    KNeighborsClassifier KNeighborsRegressor RadiusNeighborsClassifier
    RadiusNeighborsRegressor NearestCentroid GaussianNB MultinomialNB BernoulliNB ComplementNB
    CategoricalNB LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis
    GaussianProcessClassifier GaussianProcessRegressor
    IsotonicRegression PLSRegression PLSCanonical CCA OneVsRestClassifier OneVsOneClassifier
    OutputCodeClassifier MultiOutputClassifier MultiOutputRegressor ClassifierChain
    RegressorChain TransformedTargetRegressor LabelPropagation LabelSpreading
    SelfTrainingClassifier""",
    Predicts(),
)
MODELS: Effects = {
    **_ESTIMATORS,
    **each("DummyClassifier DummyRegressor", Predicts(picks_columns=True)),  # They read none.
    **each(
        "HistGradientBoostingClassifier HistGradientBoostingRegressor",
        Predicts(stops=Stopping(("early_stopping",), by_default=True)),
    ),
    **each(
        """RandomForestClassifier RandomForestRegressor ExtraTreesClassifier ExtraTreesRegressor
        GradientBoostingClassifier GradientBoostingRegressor BaggingClassifier BaggingRegressor
        MLPClassifier MLPRegressor SGDClassifier SGDRegressor""",
        wrappers.may_resume,
    ),
    "CalibratedClassifierCV": wrappers.calibrates,
    "FixedThresholdClassifier": wrappers.fixes_threshold,
    "TunedThresholdClassifierCV": wrappers.tunes_threshold,
}

BOUNDARIES: Effects = {
    "train_test_split": splitting.splits,
    **each("KFold StratifiedKFold LeaveOneOut LeavePOut", splitter()),
    **each(
        "ShuffleSplit StratifiedShuffleSplit RepeatedKFold RepeatedStratifiedKFold",
        splitter(shuffles=True),
    ),
    **each(
        "GroupKFold StratifiedGroupKFold LeaveOneGroupOut LeavePGroupsOut", splitter(by_group=True)
    ),
    "GroupShuffleSplit": splitter(shuffles=True, by_group=True),
    "TimeSeriesSplit": splitter(in_time=True),
    "PredefinedSplit": splitting.predefined_splitter,
    **each(
        """cross_validate cross_val_score cross_val_predict learning_curve validation_curve
        permutation_test_score LearningCurveDisplay.from_estimator
        ValidationCurveDisplay.from_estimator""",
        splitting.cross_validates,
    ),
    **each(
        "GridSearchCV RandomizedSearchCV HalvingGridSearchCV HalvingRandomSearchCV",
        splitting.Search,
    ),
}

METRICS: Effects = each(
    """accuracy_score balanced_accuracy_score top_k_accuracy_score f1_score fbeta_score
    precision_score recall_score precision_recall_fscore_support roc_auc_score
    average_precision_score log_loss brier_score_loss hinge_loss
    hamming_loss zero_one_loss jaccard_score matthews_corrcoef cohen_kappa_score confusion_matrix
    multilabel_confusion_matrix classification_report r2_score explained_variance_score max_error
    mean_squared_error root_mean_squared_error mean_absolute_error median_absolute_error
    mean_squared_log_error root_mean_squared_log_error mean_absolute_percentage_error
    mean_pinball_loss mean_poisson_deviance mean_gamma_deviance mean_tweedie_deviance ndcg_score
    dcg_score class_likelihood_ratios coverage_error label_ranking_loss d2_absolute_error_score
    d2_brier_score d2_log_loss_score d2_pinball_score d2_tweedie_score
    label_ranking_average_precision_score calibration_curve from_predictions""",
    scoring.metric,
) | {
    "roc_curve": curves.rates("fpr", "tpr"),
    "det_curve": curves.rates("fpr", "fnr"),
    "precision_recall_curve": curves.rates("precision", "recall"),
    "confusion_matrix_at_thresholds": curves.rates("tns", "fps", "fns", "tps"),
    "metric_at_thresholds": curves.rates(""),  # any metric, which may have a best
}

RETIRED: Effects = {
    "Imputer": Learns(refit=_IMPUTER),
    **each("RandomizedPCA GMM", Learns(mixes=True)),
    **each("RandomizedLasso RandomizedLogisticRegression", Learns(Kind.SELECTION)),
    **each("LDA QDA", Predicts()),
    "jaccard_similarity_score": scoring.metric,
    **each(
        "plot_confusion_matrix plot_roc_curve plot_precision_recall_curve", scoring.scores_model
    ),
    "load_boston": files.dataset,
    "joblib.dump": files.saves(what=0, where=1),
    "joblib.load": files.restores,
}

FUNCTIONS: Effects = {
    **TRANSFORMERS,
    **MODELS,
    **BOUNDARIES,
    **METRICS,
    **each("Pipeline make_pipeline", pipelines.Pipeline),
    **each("ColumnTransformer make_column_transformer FeatureUnion make_union", pipelines.Router),
    **each(
        "scale minmax_scale maxabs_scale robust_scale quantile_transform power_transform",
        reductions.rescales(),
    ),
    "normalize": reductions.rescales(axis=2, default=1),
    **each("binarize label_binarize check_array", passing.keeps),
    **each(
        "chi2 f_classif f_regression r_regression mutual_info_classif mutual_info_regression",
        reductions.associates,
    ),
    "mutual_info_score": reductions.associates,
    "permutation_importance": models.ranks_columns,
    "from_estimator": scoring.scores_model,
    **each(
        """PartialDependenceDisplay.from_estimator DecisionBoundaryDisplay.from_estimator
        partial_dependence""",
        passing.shows,
    ),
    **each("make_scorer get_scorer check_scoring", lambda call: scoring.Scorer()),
    "FrozenEstimator": wrappers.Frozen,
    "_safe_indexing": rows.takes,
    **each("column_or_1d as_float_array", passing.keeps),
    **each("check_consistent_length assert_all_finite", passing.nothing),
    "check_is_fitted": estimators.checks_fitted,
    "check_X_y": estimators.checks,
    "Bunch": containers.dictionary,
    "validate_data": rows.of_generator(estimators.checks),
    "indexable": lambda call: Items(call.args),
    "clone": estimators.clones,
    "shuffle": shuffling.shuffles,
    "extract_patches_2d": pieces.patches,
    "resample": rows.resamples,
    **each("fetch_20newsgroups fetch_20newsgroups_vectorized", readers.published_in_parts("train")),
    "fetch_rcv1": readers.published_in_parts("all"),
    "datasets.*": files.dataset,
}

_MODULES = """cluster compose cross_validation decomposition ensemble feature_extraction
    feature_selection grid_search impute linear_model manifold mixture model_selection naive_bayes
    neighbors neural_network pipeline svm tree"""

STUB = Stub(
    ("sklearn", "cuml"),
    functions={**FUNCTIONS, **RETIRED},
    methods={
        **each(
            """fit partial_fit fit_predict inverse_transform predict predict_proba predict_classes
            decision_function score evaluate""",
            models.on_unknown_object,
        ),
        "fit_transform": steps.fits_by_name,
    },
    aliases={"preprocessing": "sklearn.preprocessing", "metrics": "sklearn.metrics"},
    modules=tuple(_MODULES.split()),
    well_known=True,
)
