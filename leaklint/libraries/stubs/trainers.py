"""Libraries that train PyTorch's networks."""

from leaklint.interp.values import Table
from leaklint.libraries.disk import files
from leaklint.libraries.learning import scoring, splitting
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.training import epochs, fastai, ignite, skorch
from leaklint.libraries.training.lightning import callbacks, modules
from leaklint.libraries.training.lightning.fabric import Fabric
from leaklint.libraries.training.lightning.trainer import Trainer

STUBS = (
    Stub(
        ("lightning", "pytorch_lightning", "lightning_fabric"),
        {
            "LightningModule": modules.Module,
            "LightningDataModule": modules.DataModule,
            **each("Trainer Trainer.from_argparse_args", Trainer),
            "EarlyStopping": callbacks.stops,
            "ModelCheckpoint": callbacks.keeps_best,
            "Fabric": lambda call: Fabric(),
            "seed_everything": splitting.seeds,
        },
        inherited={
            "LightningModule.load_from_checkpoint": modules.loads_module,
            "EarlyStopping.__init__": epochs.configures(callbacks.stops),
            "ModelCheckpoint.__init__": epochs.configures(callbacks.keeps_best),
        },
    ),
    Stub(
        ("fastai",),
        {
            **each("DataLoaders from_dsets", fastai.pairs),
            **each("from_df TabularPandas", fastai.from_table),
            **each("from_folder from_csv from_name_func from_name_re", fastai.from_folder),
            "DataBlock": fastai.Block,
            "GrandparentSplitter": fastai.by_folder,
            **each(
                """Learner vision_learner cnn_learner unet_learner tabular_learner collab_learner
                text_classifier_learner""",
                fastai.Learner,
            ),
            "EarlyStoppingCallback": fastai.stops,
            "ReduceLROnPlateau": fastai.schedules,
            "SaveModelCallback": fastai.keeps_best,
            **each("accuracy error_rate accuracy_multi", scoring.loss),
        },
        modules=("ImageDataLoaders", "TabularDataLoaders", "TextDataLoaders"),
    ),
    Stub(
        ("skorch",),
        {
            **each(
                "NeuralNet NeuralNetClassifier NeuralNetBinaryClassifier NeuralNetRegressor",
                skorch.Net,
            ),
            "Dataset": files.bundles,
            "predefined_split": lambda call: Table(call.input),
            "EarlyStopping": skorch.stops,
            "LRScheduler": skorch.schedules,
            "Checkpoint": skorch.keeps_best,
        },
    ),
    Stub(
        ("ignite",),
        {
            **each("Engine create_supervised_trainer create_supervised_evaluator", ignite.Engine),
            **each("EarlyStopping Checkpoint ModelCheckpoint", ignite.Handler),
        },
    ),
)
