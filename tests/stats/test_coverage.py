"""Do 95% intervals hold the truth 95% of the time? Rows of benchmarks/README.md, with limits."""

import numpy as np
import pytest

from benchmarks import coverage
from benchmarks import coverage_traffic as kinds

# A short run is allowed two of its own simulation errors beyond the limits of the full one.
RUNS = pytest.mark.parametrize(
    ("trials", "slack"), [(20, 2), pytest.param(500, 0, marks=pytest.mark.thorough)]
)
SOUND = [make for make in coverage.COVERAGE.values() if make is not kinds.unlogged_drift]


def run(make, trials):
    return coverage.summarise([coverage.coverage_trial(make, seed) for seed in range(trials)])


@RUNS
@pytest.mark.parametrize("make", SOUND)
def test_intervals_hold_the_truth(make, trials, slack):
    found, error = run(make, trials), slack * np.sqrt(0.95 * 0.05 / trials)
    intervals = 1 if make is kinds.late_entrant else kinds.MODELS
    assert found["coverage"] == pytest.approx(0.95, abs=0.02 + error / np.sqrt(intervals))
    assert found["pairs"] >= 0.92 - error or found["concentrated"] > 0.5
    assert found["ranks"] >= 0.95 - error
    assert found["bias"] < 0.2 + 1.5 * slack / np.sqrt(trials)
    assert found["refused"] <= 0.02 + error
    if make in (kinds.simpson, kinds.drift):
        assert found["naive"] < 0.6


def test_unlogged_drift_is_wrong_and_always_refused():
    found = run(kinds.unlogged_drift, 5)
    assert (found["refused"], found["coverage"] < 0.6) == (1, True)


@RUNS
@pytest.mark.parametrize(
    "trial", [coverage.any_pair_differs, coverage.unchanged_weeks, coverage.randomisation_alarm]
)
def test_false_alarms_are_rare(trial, trials, slack):
    alarms = np.mean([trial(np.random.default_rng(seed), seed)[1] for seed in range(trials)])
    assert alarms <= 0.08 + slack * np.sqrt(0.95 * 0.05 / trials)
