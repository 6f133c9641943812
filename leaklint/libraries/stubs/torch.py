"""PyTorch."""

from leaklint.domain.data import Shape
from leaklint.libraries.effects import files, joining, models, passing, rows, splitting
from leaklint.libraries.effects.models import Predicts
from leaklint.libraries.effects.reductions import STATISTIC, Reduces
from leaklint.libraries.stub import Stub, each

STUB = Stub(
    ("torch",),
    functions={
        **each("mean median std var min max amin amax sum nanmean argmax std_mean", STATISTIC),
        "quantile": Reduces(axis=2),
        **each(
            "tensor as_tensor from_numpy Tensor FloatTensor LongTensor DoubleTensor Variable",
            passing.becomes(Shape.ARRAY),
        ),
        **each("log log1p exp sqrt abs sigmoid tanh", passing.entrywise),
        **each("clamp nan_to_num", passing.edits),
        **each("reshape flatten squeeze unsqueeze softmax one_hot DataLoader", passing.keeps),
        **each("zeros ones empty zeros_like ones_like", passing.blank),
        **each("rand randn randint", passing.generated),
        "randperm": rows.permutes,
        **each("cat concat", joining.concatenates),
        "stack": joining.layers,
        "ConcatDataset": joining.stacks,
        "TensorDataset": files.bundles,
        "Subset": rows.takes,
        "random_split": splitting.splits_by_shares,
        "manual_seed": splitting.seeds,
        **each("nn.Module nn.Sequential nn.Linear", Predicts(resumes=True)),
        "torch.save": files.saves(what=0, where=1),
        "torch.load": files.restores,
    },
    methods={
        **each(
            "float double long int to cuda cpu detach numpy unsqueeze permute contiguous",
            passing.keeps,
        ),
        **each("amin amax", STATISTIC),
        "clamp": passing.edits,
        "backward": models.backpropagates,
    },
)
