"""Keras and TensorFlow."""

from functools import partial

from leaklint.domain.data import Shape
from leaklint.domain.facts import Kind
from leaklint.interp.values import NONE, Table
from leaklint.libraries.disk import files
from leaklint.libraries.learning import models, scoring, splitting
from leaklint.libraries.learning.models import Predicts
from leaklint.libraries.learning.transformers import Batcher, Learns, given
from leaklint.libraries.series import pieces, shuffling
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import passing, reductions, rows
from leaklint.libraries.tables.reductions import STATISTIC
from leaklint.libraries.training import (
    backpropagation,
    epochs,
    folders,
    keras,
    loaders,
    monitoring,
    networks,
    sessions,
    streams,
)

KERAS = Stub(
    ("keras", "tensorflow", "tf_keras", "scikeras", "keras_preprocessing"),
    functions={
        **each("Sequential Model", networks.network),
        "load_data": loaders.pairs,
        "losses.*": scoring.loss_or_criterion,
        "metrics.*": scoring.loss_or_criterion,
        **each("KerasClassifier KerasRegressor", Predicts()),
        **each("Session InteractiveSession", sessions.Session),
        "placeholder": sessions.placeholder,
        "Saver": lambda call: sessions.Saver(),
        **each(
            "global_variables_initializer initialize_all_variables",
            lambda call: sessions.Initializer(),
        ),
        **each(
            """image_dataset_from_directory text_dataset_from_directory
            audio_dataset_from_directory""",
            streams.opens(folders.from_directory),
        ),
        "clone_model": keras.fresh_network,
        "multi_gpu_model": passing.same,
        "EarlyStopping": keras.stops,
        "ReduceLROnPlateau": keras.schedules,
        "ModelCheckpoint": keras.keeps_best,
        **each("Callback LambdaCallback", monitoring.Hooks),
        "ImageDataGenerator": partial(
            Batcher, flags="featurewise_center featurewise_std_normalization zca_whitening"
        ),
        "Normalization": models.normalization,
        "Discretization": Learns(),
        "FeatureSpace": Learns(mixes=True),
        **each("Tokenizer TextVectorization", Learns(mixes=True, fixed_by=given("vocabulary"))),
        **each("StringLookup IntegerLookup", Learns(Kind.CATEGORIES, fixed_by=given("vocabulary"))),
        **each("to_categorical pad_sequences one_hot cast", passing.keeps),
        "utils.normalize": reductions.rescales(axis=1, default=-1),
        **each("convert_to_tensor constant", passing.becomes(Shape.ARRAY)),
        **each("reduce_mean reduce_std reduce_min reduce_max nn.moments", STATISTIC),
        "from_tensor_slices": streams.opens(files.bundles),
        "from_generator": streams.opens(streams.generated),
        "Dataset.zip": streams.opens(streams.zips),
        **each(
            "TFRecordDataset TextLineDataset list_files make_csv_dataset Dataset.load",
            streams.opens(lambda call: Table(folders.examples(call, call.first or NONE))),
        ),
        "read_data_sets": streams.digits,
        "TimeseriesGenerator": pieces.Slides((2, "length"), (4, "stride"), labels=(1, "targets")),
        "timeseries_dataset_from_array": pieces.Slides(
            (2, "sequence_length"), (3, "sequence_stride"), labels=(1, "targets")
        ),
        **each(
            """flip_left_right flip_up_down rot90 random_flip_left_right random_brightness
            random_rotation random_shift random_zoom""",
            pieces.alters,
        ),
        **each("Lambda Rescaling numeric_column DenseFeatures", models.layer),
        "split_dataset": splitting.splits,
        **each("set_seed set_random_seed", splitting.seeds),
        "save_model": files.saves(what=0, where=1),
        "load_model": keras.loads_model,
    },
    methods={
        **each("batch padded_batch prefetch next_batch", passing.keeps),
        **each("stream.repeat stream.unbatch stream.with_options", passing.keeps),
        "stream.take": streams.takes,
        "stream.shuffle": streams.shuffles,
        "stream.cache": streams.caches,
        "stream.map": streams.maps,
        **each("stream.filter stream.shard", streams.filters),
        "stream.concatenate": streams.concatenates,
        "stream.as_numpy_iterator": streams.collects,
        "shuffle": shuffling.shuffles_itself,
        "skip": rows.skips,
        "window": pieces.Slides((1, "size"), (2, "shift"), step=None),
        "random_transform": rows.of_generator(pieces.alters),
        "gradient": backpropagation.backpropagates_argument,
        "load_weights": networks.as_network,
        "get_shape": rows.shape,
        **each("flow flow_from_directory flow_from_dataframe", folders.flows),
    },
    inherited={
        "EarlyStopping.__init__": epochs.configures(keras.stops),
        "ReduceLROnPlateau.__init__": epochs.configures(keras.schedules),
        "ModelCheckpoint.__init__": epochs.configures(keras.keeps_best),
    },
    aliases={"tf": "tensorflow", "keras": "keras"},
)

# It goes first, to tell a tensor's `eval` from that of a table or a network.
SESSIONS = Stub(
    (),
    methods={
        "eval": sessions.evaluates,
        "run": sessions.runs,
        **each("minimize apply_gradients", sessions.minimizes),
    },
)

STUBS = (
    KERAS,
    Stub(("tensorflow_datasets",), {"load": streams.published, "as_numpy": passing.same}),
    Stub(
        ("keras_tuner", "kerastuner"),
        {
            **each("RandomSearch GridSearch Hyperband BayesianOptimization", keras.Tuner),
            "Objective": passing.same,
        },
    ),
)
