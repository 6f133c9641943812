"""AutoGluon, FLAML, H2O, PyCaret, and the tools that look like any estimator."""

from leaklint.domain.data import Shape
from leaklint.libraries.disk import files
from leaklint.libraries.learning import automl, splitting
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import passing

STUBS = (
    Stub(
        ("autogluon",),
        {
            "TabularDataset": automl.table,
            **each("TabularPredictor MultiModalPredictor", automl.AutoGluon),
            "TabularPredictor.load": files.restores,
        },
    ),
    Stub(("flaml",), {"AutoML": automl.Flaml}),
    Stub(
        ("h2o",),
        {
            **each("import_file upload_file", files.loads(Shape.FRAME)),
            "H2OFrame": automl.table,
            "H2OTargetEncoderEstimator": automl.H2OEncoder,
            "H2OGridSearch": automl.grid,
            **each("H2OAutoML estimators.* get_model", automl.H2O),
            "save_model": files.saves(what=0, where=1),
            "load_model": files.restores,
        },
        methods={
            "impute": automl.imputes,
            "split_frame": splitting.splits_by_shares,
            **each("asfactor as_data_frame", passing.keeps),
        },
    ),
    Stub(
        ("pycaret",),
        {
            **dict.fromkeys(
                (
                    f"{task}.{name}"
                    for task in ("classification", "regression")
                    for name in automl.EXPERIMENT_CALLS
                ),
                automl.on_current_experiment,
            ),
            **each("ClassificationExperiment RegressionExperiment", automl.Experiment),
            "get_data": files.loads(Shape.FRAME),
        },
    ),
    Stub(("tpot",), each("TPOTClassifier TPOTRegressor TPOTEstimator", Predicts())),
    Stub(("autosklearn",), each("AutoSklearnClassifier AutoSklearnRegressor", Predicts())),
)
