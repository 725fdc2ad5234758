import numpy as np
import pytest

from nirboard.stats.estimates.bootstrap import draws
from nirboard.stats.estimates.pairs import compare


def test_draws_are_the_same_in_every_release():
    counts = draws(0, 1000, 1024) + 1
    assert counts[0, :8].tolist() == [1, 0, 1, 1, 2, 0, 2, 0]
    assert counts.sum() == 1_024_546


def test_another_seed_gives_other_poisson_draws():
    extra = draws(2**70 + 1, 1000, 1024)
    assert not np.array_equal(extra, draws(0, 1000, 1024))
    assert (extra.mean(), extra.var()) == pytest.approx((0, 1), abs=0.01)


def replicates(values, se, count=4000):
    noise = np.random.default_rng(0).normal(0, se, (len(values), count))
    return np.column_stack([values, np.array(values)[:, None] + noise])


def test_the_margin_for_all_pairs_is_tukeys():
    from scipy.stats import studentized_range

    _, gaps = compare(replicates([1, 2, 3, 4, 5], se=1))
    tukey = studentized_range.ppf(0.95, 5, np.inf)
    assert [gap.margin for gap in gaps] == pytest.approx([tukey] * 10, rel=0.05)


def test_a_rank_range_excludes_only_what_a_pair_test_does():
    ranks, _ = compare(replicates([10.5, 20, 10, 1], se=1))
    assert ranks == [(2, 2, 3), (1, 1, 1), (3, 2, 3), (4, 4, 4)]


def test_an_interval_excludes_zero_exactly_when_its_pair_is_significant():
    _, gaps = compare(replicates(np.linspace(1, 9, 40), se=1, count=1000))
    assert {gap.significant for gap in gaps} == {True, False}
    assert all(gap.significant == (gap.difference > gap.margin) for gap in gaps)
    assert min(gap.p_adjusted for gap in gaps) == 1 / 1001
