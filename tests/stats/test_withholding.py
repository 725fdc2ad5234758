"""Figures that would mislead are withheld or flagged, always with a reason."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.stats.boards import block, make_board, notes, rows, stack, statuses, timestamps


@pytest.mark.parametrize(
    ("a", "b", "points", "reason"),
    [
        ([5, 5, 5, -1], [2], 0.75, "can be negative"),
        ([0], [0], 0, "baseline is 0"),
        ([1] + [0] * 39, [0], 0.0125, "sparse"),
        ([4001] + [1] * 399, [1], 5, "too uncertain"),
    ],
)
def test_nir_is_withheld_but_points_are_shown(a, b, points, reason):
    row = rows(make_board(stack(block("a", 400, y=a), block("b", 400, y=b)), ["y"]))["a"]
    assert (row.nir, row.nir_low, row.nir_high, row.nir_se) == (None,) * 4
    assert (row.status, row.points) == ("ranked", pytest.approx(points))
    assert reason in row.note


def test_three_sessions_against_a_zero_control_give_no_lift():
    board = make_board(stack(block("a", 3, rate=0), block("b", 3, success=[0, 1, 0])))
    assert [(row.value, row.nir) for row in board.rows] == [(0, None), (pytest.approx(1 / 3), None)]
    assert all(row.note and row.value_low < row.value_high for row in board.rows)


def test_an_interval_of_no_width_says_so_and_decides_nothing():
    board = make_board(stack(block("a", 200, rate=1), block("b", 200, rate=0)))
    (pair,) = board.pairs
    assert all("not certainty" in row.note for row in board.rows)
    assert [(r.rank, r.rank_best, r.rank_worst) for r in board.rows] == [(1, 1, 2), (2, 1, 2)]
    assert (pair.difference, pair.low, pair.p_adjusted, pair.significant) == (1, None, 1, False)


def test_rounding_is_never_taken_for_a_difference():
    chances = np.random.default_rng(0).uniform(0.1, 1, (2, 700))
    table = stack(block("a", 300, y=0.1, p=chances[0]), block("b", 700, y=0.1, p=chances[1]))
    board = make_board(table, ["y"], probability="p")
    assert [(row.rank, row.points) for row in board.rows] == [(1, 0), (1, 0)]
    assert not board.pairs[0].significant


def test_a_rates_interval_stays_between_0_and_1():
    found = rows(make_board(stack(block("a", 200, rate=0.995), block("b", 200, rate=0.005))))
    assert (found["a"].value_high, found["b"].value_low) == (1, 0)
    assert type(found["b"].value_low) is float  # Spark refuses an int in a double column


def test_no_sessions_is_a_result():
    board = make_board(block("a", 5)[:0])
    assert (board.sessions, board.rows, board.pairs) == (0, [], [])
    assert "No data" in notes(board)


def test_a_column_of_nulls_is_no_data():
    table = stack(block("a", 200), block("b", 200)).append_column("y", pa.nulls(400))
    board = make_board(table, ["y", "success"])
    assert [(row.status, row.raw) for row in rows(board, "y").values()] == [("no_data", None)] * 2
    assert set(statuses(board, "success").values()) == {"ranked"}


def test_a_dominant_user_widens_the_interval_and_is_flagged():
    table = stack(
        block("a", 900, rate=1, user=0),
        block("a", 100, user=np.arange(1, 101)),
        block("b", 1000, user=np.arange(1000, 2000)),
    )
    by_user, by_session = make_board(table, user="user"), make_board(table)
    assert by_session.pairs[0].significant
    assert not by_user.pairs[0].significant
    assert "concentrated" in rows(by_user)["a"].note
    assert "concentrated" not in (rows(by_user)["b"].note or "")


def test_one_session_with_most_of_the_turns_is_one_observation():
    table = stack(
        block("a", 1, corrections=450, turns=900),
        block("a", 100, corrections=[1] + [0] * 9, turns=1),
        block("b", 100, corrections=[0, 2], turns=10),
    )
    board = make_board(table, ["corrections/turns:lower"])
    a = rows(board)["a"]
    assert (a.raw, a.value, a.rank, board.pairs) == (0.46, None, None, [])
    assert "rests on too few sessions" in a.note


@pytest.mark.parametrize(
    ("ids", "cluster", "own_only"),
    [
        ({"user": np.arange(30), "task": np.arange(200)}, "user", False),
        ({"task": np.arange(200)}, "task", False),
        ({}, "session", False),
        ({"user": np.arange(29)}, "user", False),
        ({"user": 1, "task": np.arange(200)}, "task", True),
    ],
)
def test_the_cluster_is_the_user_else_the_task_else_the_session(ids, cluster, own_only):
    table = stack(block("a", 200, **ids), block("b", 200, **ids))
    board = make_board(table, **{name: name for name in ids})
    assert board.cluster == cluster
    assert ("these users only" in notes(board)) == own_only


def test_the_cluster_is_chosen_row_by_row():
    table = stack(
        block("users", 200, user=np.arange(200), task=0),
        block("one task", 200, task=0),
        block("neither", 200),
    )
    board = make_board(table, user="user", task="task")
    assert statuses(board) == {"users": "ranked", "neither": "ranked", "one task": "unranked"}
    assert "200 of 600 sessions name no user or task" in notes(board)


def test_shared_tasks_cancel_out_of_a_comparison():
    tasks = {"task": np.arange(400)}
    table = stack(block("a", 400, **tasks), block("b", 400, success=[0, 1] * 19 + [0, 0], **tasks))
    paired, independent = make_board(table, task="task"), make_board(table)
    assert paired.rows[0].nir_se < independent.rows[0].nir_se / 3


@given(st.integers(0, 2**32), st.integers(1, 120), st.booleans())
@settings(max_examples=80, deadline=None, derandomize=True, database=None)
@pytest.mark.filterwarnings("error")
def test_any_table_gives_every_model_a_finite_row(seed, size, weighted):
    rng = np.random.default_rng(seed)

    def lopsided(values):
        return rng.choice(values, size, p=rng.dirichlet(np.ones(len(values))))

    model = lopsided([0, 1, 2, 3])
    table = pa.table(
        {
            "model": model,
            "kind": lopsided(["x", "y", "z"]),
            "user": lopsided(np.arange(40)),
            "time": timestamps(rng.uniform(0, 10, size) + model * rng.uniform(0, 3)),
            "y": lopsided([0, 1, 1e-9, 1e6]),
            "d": lopsided([0, 1, 1e6]),
            "p": lopsided([1e-6, 0.5, 1]),
        }
    )
    lenient = {"min_sessions": 4, "min_buckets": 2, "min_cell_buckets": 2, "min_event_buckets": 0}
    board = make_board(
        table,
        ["y", "y/d:lower"],
        strata=("kind",),
        user="user",
        time="time",
        probability="p" if weighted else None,
        settings=lenient
        | {"min_slice_users": 1, "replicates": 100, "half_life_days": 0.1 if weighted else None},
    )
    assert sum(row.sessions for row in board.rows) == 4 * size
    assert all(row.note for row in board.rows if row.nir is None)
    assert all(r.rank_best <= r.rank <= r.rank_worst for r in board.rows if r.status == "ranked")
