"""A short, seeded run of the fuzzer."""

import pytest
from fuzzing import flaws, mutant


@pytest.mark.parametrize("first", range(0, 150, 50))
def test_mutated_cases_meet_no_bug(first):
    seeds = range(first, first + 50)
    assert [(seed, flaw) for seed in seeds for flaw in flaws(mutant(seed))] == []
