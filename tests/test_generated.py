"""leaklint agrees with the experiment on generated programs. See tests/generated."""

from random import Random

import pytest
from generated import loop_judge, loops, windows
from generated.agreement import compare
from generated.programs import programs
from hypothesis import HealthCheck, Phase, given, settings

from leaklint import lint_source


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


@pytest.mark.parametrize("seed", range(60))
def test_leaklint_agrees_with_the_experiment_on_windows(seed):
    script = windows.write_program(Random(seed))
    assert {found.code for found in lint_source(script)} == windows.judge(script), script


@pytest.mark.parametrize("seed", range(40))
def test_leaklint_agrees_with_the_experiment_on_training_loops(seed):
    script = loops.write_loop(Random(seed))
    assert loop_judge.compare(script)[1] is None, script
