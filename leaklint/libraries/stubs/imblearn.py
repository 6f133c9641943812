"""imbalanced-learn."""

from leaklint.domain.facts import Kind
from leaklint.interp.values import Entries
from leaklint.libraries.disk import files
from leaklint.libraries.learning import pipelines, scoring
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.learning.transformers import Learns
from leaklint.libraries.refit import Refit
from leaklint.libraries.stub import Stub, each

STUB = Stub(
    ("imblearn",),
    functions={
        **each(
            """SMOTE SMOTENC SMOTEN ADASYN BorderlineSMOTE KMeansSMOTE SVMSMOTE RandomOverSampler
            RandomUnderSampler NearMiss TomekLinks ClusterCentroids EditedNearestNeighbours
            RepeatedEditedNearestNeighbours AllKNN CondensedNearestNeighbour OneSidedSelection
            NeighbourhoodCleaningRule InstanceHardnessThreshold SMOTEENN SMOTETomek""",
            Learns(Kind.SAMPLER, refit=Refit("sampler", random=True)),
        ),
        "fetch_datasets": lambda call: Entries(more=files.dataset(call)),
        "FunctionSampler": Learns(Kind.SAMPLER),
        **each("Pipeline make_pipeline", pipelines.Pipeline),
        **each(
            """BalancedBaggingClassifier BalancedRandomForestClassifier EasyEnsembleClassifier
            RUSBoostClassifier""",
            Predicts(),
        ),
        **each("classification_report_imbalanced geometric_mean_score", scoring.metric),
    },
    well_known=True,
)
