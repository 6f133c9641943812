"""leaklint agrees with the experiment on generated programs. See tests/generated."""

import pytest
from generated.agreement import compare
from generated.programs import programs
from hypothesis import HealthCheck, Phase, given, settings

# In an empty folder, no file of the checkout is taken for a writer of the data.
pytestmark = pytest.mark.usefixtures("write")


@settings(
    max_examples=40,
    derandomize=True,
    phases=[Phase.generate],  # the programs are short, and shrinking one takes minutes
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(programs)
def test_leaklint_agrees_with_the_experiment(program):
    _, fault = compare(program)
    assert fault is None
