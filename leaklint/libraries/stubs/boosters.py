"""XGBoost, LightGBM and CatBoost."""

from leaklint.libraries.effects import files, models, splitting
from leaklint.libraries.effects.models import Predicts
from leaklint.libraries.stub import Stub, each

XGBOOST = Stub(
    ("xgboost",),
    functions={
        **each("XGBClassifier XGBRegressor XGBRanker XGBRFClassifier XGBRFRegressor", Predicts()),
        **each("DMatrix QuantileDMatrix", files.bundles),
        "train": models.trains,
        "cv": splitting.cross_validates_bundle(rows=1),
        "EarlyStopping": lambda call: models.EarlyStopping(),
    },
    aliases={"xgb": "xgboost"},
    well_known=True,
)

LIGHTGBM = Stub(
    ("lightgbm",),
    functions={
        **each("LGBMClassifier LGBMRegressor LGBMRanker", Predicts()),
        "Dataset": files.bundles,
        "train": models.trains,
        "cv": splitting.cross_validates_bundle(rows=1),
        "early_stopping": lambda call: models.EarlyStopping(),
    },
    aliases={"lgb": "lightgbm"},
)

CATBOOST = Stub(
    ("catboost",),
    functions={
        **each("CatBoost CatBoostClassifier CatBoostRegressor CatBoostRanker", Predicts()),
        "Pool": files.bundles,
        "cv": splitting.cross_validates_bundle(rows=0),
    },
)

STUBS = (XGBOOST, LIGHTGBM, CATBOOST)
