"""JAX, and the libraries of networks and optimisers around it."""

from leaklint.libraries.learning import scoring
from leaklint.libraries.stub import Stub, each
from leaklint.libraries.stubs import numpy
from leaklint.libraries.tables import passing
from leaklint.libraries.training import gradients, networks

_TRANSFORMS = {
    **each("grad value_and_grad filter_grad filter_value_and_grad", gradients.Gradient),
    **each("jit vmap pmap filter_jit filter_vmap", gradients.transforms),
}
_LOSSES = """softmax_cross_entropy softmax_cross_entropy_with_integer_labels l2_loss huber_loss
    sigmoid_binary_cross_entropy squared_error log_cosh hinge_loss"""

STUBS = (
    Stub(
        ("jax",),
        {
            **numpy.FUNCTIONS,
            **_TRANSFORMS,
            **each("one_hot softmax log_softmax sigmoid relu", passing.keeps),
            **each("device_get device_put pmean", passing.same),
        },
        constants=numpy.STUB.constants,
    ),
    Stub(
        ("flax", "equinox"),
        {
            **_TRANSFORMS,
            **each("linen.Module linen.Sequential linen.Dense", gradients.Module),
            "Module": networks.network,
            "TrainState.create": gradients.train_state,
        },
        inherited={"TrainState.create": gradients.train_state},
    ),
    Stub(("optax",), each(_LOSSES, scoring.loss)),
)
