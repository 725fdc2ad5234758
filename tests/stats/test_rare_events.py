"""A model with few events is not ranked with certainty, and no other figure changes for it."""

import numpy as np
import pyarrow as pa
import pytest

from tests.stats.boards import block, make_board, mixed_traffic, rows, stack

UNWIDENED = {"min_event_buckets": 0}


@pytest.mark.parametrize(("thin", "usual"), [(0, 50 / 3800), (1, 3750 / 3800)])
def test_no_events_in_a_small_arm_prove_nothing(thin, usual):
    board = make_board(stack(block("a", 200, rate=thin), block("b", 3800, rate=usual)))
    a = rows(board)["a"]
    assert (a.value, a.rank_best, a.rank_worst) == (thin, 1, 2)


def test_no_events_in_a_large_arm_are_a_finding_with_an_interval():
    board = make_board(stack(block("a", 3000, rate=0), block("b", 3000, rate=0.05)))
    a = rows(board)["a"]
    assert board.pairs[0].significant
    assert a.nir_high - a.nir_low > 0.01


@pytest.mark.parametrize(
    "table",
    [stack(block("a", 136, rate=2 / 136), block("b", 136, rate=77 / 136)), mixed_traffic(2000)],
    ids=["a large gap", "ordinary"],
)
def test_other_boards_do_not_change(table):
    board, plain = make_board(table), make_board(table, settings=UNWIDENED)
    assert (board.rows, board.pairs) == (plain.rows, plain.pairs)


def test_identical_models_of_unequal_size_seldom_differ():
    rng = np.random.default_rng(0)
    tables = (
        pa.table({"model": rng.random(4000) < 0.05, "success": rng.random(4000) < 0.005})
        for _ in range(30)
    )
    assert sum(make_board(table).pairs[0].significant for table in tables) <= 3
