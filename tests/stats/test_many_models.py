"""Memory must not grow with the pairs of models times the replicates."""

import tracemalloc

import numpy as np
import pytest

from nirboard.stats.estimates.bootstrap import noise_of
from nirboard.stats.estimates.pairs import all_at_once, compare


def test_300_models_are_compared_in_a_fraction_of_their_pairs_replicates():
    replicates = np.random.default_rng(1).normal(size=(300, 1001))
    tracemalloc.start()
    _, gaps = compare(replicates)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(gaps) == 300 * 299 // 2
    assert peak < len(gaps) * replicates[0].nbytes / 8


def test_pairs_taken_leader_by_leader_are_still_tested_all_at_once():
    replicates = np.random.default_rng(2).normal(np.arange(6)[:, None], size=(6, 1001))
    _, gaps = compare(replicates)
    differences = np.array([replicates[gap.leader] - replicates[gap.follower] for gap in gaps])
    for gap, test in zip(gaps, all_at_once(differences, noise_of(replicates)), strict=True):
        assert (gap.margin, gap.p_adjusted) == pytest.approx((test.margin, test.p_adjusted))
