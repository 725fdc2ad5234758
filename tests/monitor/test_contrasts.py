import numpy as np
import pytest
from scipy.stats import norm

from nirboard.monitor.explain.decomposition import Decomposition
from nirboard.monitor.measure.contrasts import (
    change_of_rate,
    change_of_size,
    critical_value,
    rate_against,
)
from nirboard.monitor.measure.tallies import Counts
from nirboard.monitor.scope import Scope

BUCKETS = 256


def counts(rng, rates, sizes=(20, 20)):
    bottom = rng.poisson(np.array(sizes)[:, None], (2, BUCKETS))
    top = rng.binomial(bottom, np.array(rates)[:, None])
    return Counts(top.astype(float), bottom.astype(float), bottom > 0)


def exactly(rates, sizes):
    bottom = np.outer(sizes, np.ones(BUCKETS))
    return Counts(np.array(rates)[:, None] * bottom, bottom, bottom > 0)


def change(*strata):
    return change_of_rate(strata, 10, is_share=True)


def test_with_independent_calls_the_standard_error_is_the_textbook_one():
    found = change(counts(np.random.default_rng(0), (0.1, 0.3)))
    assert found.se == pytest.approx(np.sqrt((0.09 + 0.21) / (20 * BUCKETS)), rel=0.12)


def test_intervals_cover_the_true_change_when_users_differ_and_some_are_heavy():
    rng, covered = np.random.default_rng(0), []
    for _ in range(400):
        bottom = rng.poisson(np.minimum(3 * (1 + rng.pareto(1.2, BUCKETS)), 500), (2, BUCKETS))
        top = rng.binomial(bottom, rng.uniform(0, 0.3, (2, BUCKETS)) + np.array([[0], [0.1]]))
        found = change(Counts(top.astype(float), bottom.astype(float), bottom > 0))
        covered.append(abs(found.value - found.reference - 0.1) < 1.96 * found.se)
    assert 0.92 < np.mean(covered) < 0.99


def test_one_user_is_no_evidence_however_many_calls_they_fail():
    cell = counts(np.random.default_rng(0), (0.05, 0.05))
    cell.top[1, 7] += 1e6
    cell.bottom[1, 7] += 1e6
    assert change(cell).value > 0.9
    assert change(cell).breadth < 2
    assert rate_against(cell, 0.06, 10, is_share=True).breadth < 2
    assert change_of_size(cell).breadth < 2


def test_a_shift_between_strata_is_no_change():
    found = change(exactly((0.1, 0.1), (90, 10)), exactly((0.5, 0.5), (10, 90)))
    assert found.value == pytest.approx(found.reference)
    assert found.level == pytest.approx(0.46)


def test_a_short_stretch_without_a_rare_event_is_no_fall():
    cell = counts(np.random.default_rng(0), (0.01, 0), sizes=(100, 0.5))
    assert change(cell).breadth > -2


def test_nothing_is_said_of_too_few_users_or_of_one_stretch():
    few = exactly((0, 1), (5, 5))
    few.bottom[1, 9:] = few.top[1, 9:] = 0
    assert change(few) is None
    assert rate_against(few, 0.1, 10, is_share=True) is None
    assert change(exactly((0, 1), (0, 5))) is None


def test_more_tests_need_more_evidence():
    assert critical_value(0.01, 500, BUCKETS) == pytest.approx(norm.isf(0.01 / 500), rel=0.03)


def test_rates_and_mix_add_up_to_the_change():
    easy, hard, new = Scope("a", "easy"), Scope("a", "hard"), Scope("b", "easy")
    split = Decomposition.of(
        {
            easy: exactly((0.1, 0.2), (80, 40)),
            hard: exactly((0.5, 0.5), (20, 40)),
            new: exactly((0, 0.9), (0, 20)),
        }
    )
    assert (split.before, split.recent) == pytest.approx((0.18, 0.46))
    assert split.rate_effects == pytest.approx({easy: 0.06, hard: 0, new: 0})
    assert split.of_mix(Scope()) == pytest.approx(0.22)
