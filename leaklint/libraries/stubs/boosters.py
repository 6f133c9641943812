"""XGBoost, LightGBM and CatBoost."""

from leaklint.libraries.disk import files
from leaklint.libraries.learning import boosting, models, splitting, stopping
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import rows

XGBOOST = Stub(
    ("xgboost",),
    functions={
        **each(
            "XGBModel XGBClassifier XGBRegressor XGBRanker XGBRFClassifier XGBRFRegressor Booster",
            boosting.XGBoost,
        ),
        **each(
            "SparkXGBClassifier SparkXGBRegressor SparkXGBRanker",
            Predicts(by_column=models.named_columns),
        ),
        **each("DMatrix QuantileDMatrix", files.bundles),
        "train": boosting.trains(boosting.XGBoost, watched="evals"),
        "cv": splitting.cross_validates_bundle(rows=1),
        "EarlyStopping": stopping.stops,
    },
    aliases={"xgb": "xgboost"},
    well_known=True,
)

LIGHTGBM = Stub(
    ("lightgbm",),
    functions={
        **each("LGBMModel LGBMClassifier LGBMRegressor LGBMRanker Booster", boosting.LightGBM),
        "Dataset": files.bundles,
        "train": boosting.trains(boosting.LightGBM, watched="valid_sets"),
        "cv": splitting.cross_validates_bundle(rows=1),
        "early_stopping": stopping.stops,
    },
    methods={
        "create_valid": rows.of_generator(files.bundles),
        "set_label": boosting.sets_label,
        "subset": rows.takes,
    },
    aliases={"lgb": "lightgbm"},
)

CATBOOST = Stub(
    ("catboost",),
    functions={
        **each("CatBoost CatBoostClassifier CatBoostRegressor CatBoostRanker", boosting.CatBoost),
        "Pool": files.bundles,
        "train": boosting.trains(boosting.CatBoost, rows=0),
        "cv": boosting.cross_validates_pool,
    },
)

STUBS = (XGBOOST, LIGHTGBM, CATBOOST)
