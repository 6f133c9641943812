"""XGBoost, LightGBM and CatBoost."""

from leaklint.libraries.effects import boosting, files, models, rows, splitting, stopping
from leaklint.libraries.effects.models import Predicts
from leaklint.libraries.effects.stopping import Stopping
from leaklint.libraries.stub import Stub, each

_XGBOOST = Predicts(stops=Stopping(("early_stopping_rounds",)))
_LIGHTGBM = Predicts(
    stops=Stopping(
        ("early_stopping_round", "early_stopping_rounds", "early_stopping", "n_iter_no_change"),
        every=True,
    )
)

XGBOOST = Stub(
    ("xgboost",),
    functions={
        **each(
            "XGBModel XGBClassifier XGBRegressor XGBRanker XGBRFClassifier XGBRFRegressor Booster",
            _XGBOOST,
        ),
        **each(
            "SparkXGBClassifier SparkXGBRegressor SparkXGBRanker",
            Predicts(by_column=models.named_columns),
        ),
        **each("DMatrix QuantileDMatrix", files.bundles),
        "train": models.trains(_XGBOOST, watched=(3, "evals")),
        "cv": splitting.cross_validates_bundle(rows=1),
        "EarlyStopping": stopping.stops,
    },
    aliases={"xgb": "xgboost"},
    well_known=True,
)

LIGHTGBM = Stub(
    ("lightgbm",),
    functions={
        **each("LGBMModel LGBMClassifier LGBMRegressor LGBMRanker Booster", _LIGHTGBM),
        "Dataset": files.bundles,
        "train": models.trains(_LIGHTGBM, watched=(3, "valid_sets")),
        "cv": splitting.cross_validates_bundle(rows=1),
        "early_stopping": stopping.stops,
    },
    methods={
        "create_valid": rows.of_generator(files.bundles),
        "subset": rows.takes,
    },
    aliases={"lgb": "lightgbm"},
)

CATBOOST = Stub(
    ("catboost",),
    functions={
        **each("CatBoost CatBoostClassifier CatBoostRegressor CatBoostRanker", boosting.CatBoost),
        "Pool": files.bundles,
        "train": models.trains(boosting.CATBOOST, rows=0),
        "cv": splitting.cross_validates_bundle(rows=0),
    },
)

STUBS = (XGBOOST, LIGHTGBM, CATBOOST)
