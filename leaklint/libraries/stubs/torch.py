"""PyTorch, and the libraries of data sets and metrics around it."""

from leaklint.domain.data import Shape
from leaklint.domain.siblings import Piece
from leaklint.libraries.disk import files
from leaklint.libraries.language import fields
from leaklint.libraries.learning import scoring, splitting, transformers
from leaklint.libraries.series import pieces
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.tables import in_place, joining, passing, reductions, rows
from leaklint.libraries.tables.reductions import STATISTIC, Reduces
from leaklint.libraries.training import backpropagation, loaders, networks
from leaklint.libraries.training.lightning.callbacks import Plateau

_CRITERIA = """BCELoss BCEWithLogitsLoss CTCLoss CosineEmbeddingLoss CrossEntropyLoss
    GaussianNLLLoss HingeEmbeddingLoss HuberLoss KLDivLoss L1Loss MSELoss MarginRankingLoss
    MultiLabelMarginLoss MultiLabelSoftMarginLoss MultiMarginLoss NLLLoss PoissonNLLLoss
    SmoothL1Loss SoftMarginLoss TripletMarginLoss"""
_LOSSES = """binary_cross_entropy binary_cross_entropy_with_logits cosine_embedding_loss
    cross_entropy ctc_loss gaussian_nll_loss huber_loss kl_div l1_loss margin_ranking_loss mse_loss
    multilabel_soft_margin_loss nll_loss poisson_nll_loss smooth_l1_loss triplet_margin_loss"""

TORCH = Stub(
    ("torch",),
    functions={
        **each("mean median std var min max amin amax sum nanmean argmax std_mean", STATISTIC),
        **each("aminmax var_mean nanmedian", STATISTIC),
        **each("quantile nanquantile", Reduces(axis=2)),
        **each("svd svd_lowrank pca_lowrank", reductions.decomposes),
        "cov": reductions.associates,
        "functional.normalize": reductions.rescales(axis=2, default=1),
        **each(
            """tensor as_tensor from_numpy Tensor FloatTensor LongTensor DoubleTensor Variable
            Parameter""",
            passing.becomes(Shape.ARRAY),
        ),
        **each("log log1p sqrt abs sigmoid tanh", passing.entrywise),
        "exp": passing.exponential,
        **each("clamp nan_to_num", passing.edits),
        **each("reshape flatten squeeze unsqueeze softmax log_softmax one_hot topk", passing.keeps),
        "bincount": scoring.tallies,
        **each("isnan isinf", passing.is_missing),
        "isfinite": passing.is_present,
        "eq": passing.compares("Equal"),
        **each("zeros ones empty full zeros_like ones_like empty_like full_like", passing.blank),
        **each("rand randn randint", passing.generated),
        "arange": rows.counts_up,
        "randperm": rows.permutes,
        **each("flip fliplr flipud rot90", pieces.alters),
        **each("cat concat", joining.concatenates),
        "stack": joining.layers,
        "DataLoader": loaders.batches,
        "ConcatDataset": loaders.concatenates,
        "TensorDataset": files.bundles,
        "Subset": loaders.subset,
        **each("SubsetRandomSampler BatchSampler", passing.same),
        **each(
            "RandomSampler SequentialSampler WeightedRandomSampler DistributedSampler",
            passing.nothing,
        ),
        "random_split": splitting.splits_by_shares,
        "manual_seed": splitting.seeds,
        **each("nn.Module nn.Sequential nn.Linear", networks.network),
        **each(
            "DataParallel DistributedDataParallel AveragedModel torch.compile jit.script",
            passing.same,
        ),
        **each(_CRITERIA, scoring.Criterion),
        **each(_LOSSES, scoring.loss),
        "optim.*": backpropagation.optimiser,
        "ReduceLROnPlateau": lambda call: Plateau(),
        "Generator": lambda call: loaders.Generator(),
        "autograd.backward": backpropagation.backpropagates,
        "torch.save": files.saves(what=0, where=1),
        "torch.load": files.restores,
    },
    methods={
        **each("to cuda cpu half", networks.moves),
        **each("new_zeros new_ones new_empty new_full", passing.blank),
        **each(
            """float double long int detach numpy unsqueeze permute contiguous t type type_as
            view_as expand_as topk softmax log_softmax sigmoid""",
            passing.keeps,
        ),
        "chunk": loaders.chunks,
        "item": passing.number,
        **each("amin amax aminmax nanmean nanmedian", STATISTIC),
        "clamp": passing.edits,
        **each("add_ sub_ mul_ div_ clamp_ clip_ masked_fill_ nan_to_num_", in_place.edits),
        "unfold": pieces.unfolds,
        "flip": pieces.alters,
        "backward": backpropagation.backpropagates_argument,
        "step": backpropagation.steps,
        **each(
            "train eval parameters named_parameters state_dict load_state_dict", networks.as_network
        ),
        "__call__": networks.is_called,
        **each("data= samples= imgs= indices= mode= split=", loaders.sets_examples),
        "__iter__": passing.same,
        **each("next __next__", loaders.next_batch),
    },
    attributes={"loss": networks.own_loss, "dataset": loaders.dataset, "indices": loaders.indices},
    inherited={"DataLoader.__init__": loaders.extended},
)

STUBS = (
    TORCH,
    Stub(
        ("torchtext",),
        {
            **each("Field LabelField", fields.Field),
            **each("Iterator BucketIterator BPTTIterator", loaders.batches),
            "splits": fields.splits,
            "TabularDataset": files.loads(Shape.UNKNOWN),
            "build_vocab_from_iterator": transformers.trains_at_once,
            "datasets.*": loaders.published,
        },
    ),
    Stub(
        ("torchvision", "torchaudio", "medmnist"),
        {
            **each(
                "ImageFolder DatasetFolder CocoDetection",
                loaders.transformed(files.loads(Shape.UNKNOWN)),
            ),
            **each("datasets.* medmnist.*", loaders.transformed(loaders.published)),
            **each(
                """hflip vflip RandomHorizontalFlip RandomVerticalFlip RandomRotation RandomAffine
                ColorJitter RandAugment AutoAugment""",
                pieces.augmenter,
            ),
            "read_video": pieces.loads_whole(Piece.FRAME),
            **each("models.* detection.* segmentation.*", networks.network),
        },
    ),
    Stub(("timm",), {"create_model": networks.network}),
    Stub(("torchmetrics",), {"torchmetrics.*": scoring.loss_or_criterion}),
)
