from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest

from nirboard.stats.sums.groups import Groups


def test_null_is_a_group_and_chunks_share_their_codes():
    groups = Groups.of(pa.chunked_array([["b", None], ["a", "b", None]]))
    assert groups.values.take(groups.codes).to_pylist() == ["b", None, "a", "b", None]
    assert groups.sizes.tolist() == [2, 2, 1]


def test_many_wide_keys_do_not_overflow():
    keys = np.random.default_rng(0).integers(-1, 2**20, size=(8, 50)).repeat(2, axis=1)
    groups = Groups.crossing(keys)
    assert groups.sizes.tolist() == [2] * 50
    assert (keys[:, np.asarray(groups.values)[groups.codes]] == keys).all()


@pytest.mark.parametrize(
    ("terms", "total"),
    [([0, 0, 0], "0"), ([1, -4, 2], "-1"), ([0.1, 0.1, 0.1], "0.3"), ([2**53, 1, 1], 2**53 + 2)],
)
def test_sums_are_exact(terms, total):
    sums = Groups.of(pa.array(["a"] * 3)).sums(np.array(terms, dtype=float))
    assert sums.to_pylist() == [Decimal(total)]
