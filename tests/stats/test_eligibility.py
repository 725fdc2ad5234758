import numpy as np
import pytest

from tests.stats.boards import block, make_board, notes, rows, stack, statuses

MONTH = (0, 28)


def test_a_rank_needs_enough_sessions():
    board = make_board(stack(block("a", 200), block("b", 200, rate=0.3), block("c", 99, rate=1)))
    assert statuses(board) == {"a": "ranked", "b": "ranked", "c": "unranked"}
    assert rows(board)["a"].baseline == pytest.approx(0.4)
    assert "needs 1 more session." in rows(board)["c"].note


@pytest.mark.parametrize("size", [40, 90, 100, 150, 200])
def test_more_of_the_same_traffic_costs_no_model_its_rank(size):
    board = make_board(stack(block("a", size), block("b", size), block("c", size * 3 // 5)))
    assert set(statuses(board).values()) == {"ranked"}


def test_a_rank_needs_enough_users():
    many = np.arange(200)
    table = stack(block("a", 200, user=many), block("b", 200, user=many), block("c", 500, user=7))
    c = rows(make_board(table, user="user"))["c"]
    assert (c.status, c.value, c.value_low) == ("unranked", 0.5, None)
    assert "at least 4 more users" in c.note


def test_too_little_traffic_gives_raw_rates_and_what_is_missing():
    board = make_board(stack(block("a", 150), block("b", 16, rate=0.25), block("c", 10)))
    b = rows(board)["b"]
    assert set(statuses(board).values()) == {"unranked"}
    assert (b.value, b.points, b.nir, b.rank, board.pairs) == (0.25, None, None, None, [])
    assert (b.value_low, b.value_high) == pytest.approx(
        (0.102, 0.495), abs=0.04
    )  # Wilson's, 4 of 16
    assert "at least 4 more" in notes(board)


def test_a_few_people_who_agree_by_luck_give_no_narrow_interval():
    people = [
        block("a", n, success=np.arange(n) < good, user=n)
        for n, good in ((8, 5), (11, 7), (19, 12))
    ]
    a = rows(make_board(stack(*people), user="user"))["a"]
    assert (a.value_low, a.value_high) == pytest.approx((0.473, 0.766), abs=0.001)  # 24 of 38


def test_a_raw_mean_has_students_interval():
    a = rows(make_board(block("a", 5, cost=[8, 9, 10, 11, 12]), ["cost"]))["a"]
    assert (a.value_low, a.value_high) == pytest.approx((8.0368, 11.9632), abs=1e-4)


def test_a_few_successes_are_not_certain_success():
    a = rows(make_board(block("a", 10, rate=1)))["a"]
    assert (a.value, a.value_high) == (1, 1)
    assert a.value_low < 0.75


def test_a_single_model_is_not_ranked():
    board = make_board(block("a", 500))
    assert statuses(board) == {"a": "unranked"}
    assert "There is one model" in notes(board)


def test_one_session_has_no_interval_and_no_rank():
    c = rows(make_board(stack(block("a", 200), block("b", 200), block("c", 1, rate=1))))["c"]
    assert (c.raw, c.value_low, c.value_high, c.rank, c.nir) == (1, None, None, None, None)
    assert "no interval" in c.note


def test_a_small_stratum_that_one_model_lacks_is_dropped():
    table = stack(
        block("a", 460, rate=0.6, kind="x"),
        block("a", 76, rate=0, kind="y"),
        block("b", 460, rate=0.4, kind="x"),
        block("b", 4, rate=1, kind="y"),
    )
    board = make_board(table, strata=("kind",))
    assert [row.value for row in rows(board).values()] == pytest.approx([0.6, 0.4])
    assert "leaves out 8.0% of its traffic" in notes(board)
    assert statuses(board, where="kind=y") == {"a": "unranked", "b": "unranked"}


def test_a_model_that_lacks_a_large_stratum_is_compared_on_its_own():
    table = stack(
        block("a", 200, rate=0.8, kind="easy"),
        block("b", 200, rate=0.6, kind="easy"),
        block("c", 200, rate=0.75, kind="easy"),
        *(block(model, 300, rate=0.2, kind="hard") for model in "ab"),
    )
    board = make_board(table, strata=("kind",))
    a, c = rows(board)["a"], rows(board)["c"]
    assert (a.value, a.baseline) == pytest.approx((0.5, 0.45))  # c's sessions count in the task mix
    assert (c.status, c.rank) == ("provisional", None)
    assert (c.value, c.baseline, c.points) == pytest.approx((0.75, 0.7, 0.05))
    assert "50% of the traffic" in c.note
    assert statuses(board, where="kind=easy")["c"] == "ranked"
    assert "c" not in rows(board, where="kind=hard")


def test_of_two_narrow_models_the_one_with_fewer_sessions_goes_first():
    wide = [block(model, 1000, kind="x") for model in "abcd"]
    rare = [block(model, 80, kind="y") for model in "abc"]
    rare += [block(model, 80, kind="z") for model in "abd"]
    table = stack(*wide, *rare, block("d", 1, kind="x"))
    found = statuses(make_board(table, strata=("kind",)))
    assert (found["c"], found["d"]) == ("provisional", "ranked")


def test_models_that_share_no_stratum_are_not_compared():
    table = stack(block("a", 300, kind="x"), block("b", 300, kind="y"))
    board = make_board(table, strata=("kind",))
    assert set(statuses(board).values()) == {"unranked"}
    assert "same period and strata" in notes(board)


@pytest.mark.parametrize(("days", "baseline"), [((14, 28), 0.8), ((0, 13.99), 0.2)])
def test_a_late_or_retired_model_is_held_to_its_own_period(days, baseline):
    table = stack(
        *(block(model, 200, rate=0.2, days=(0, 13.99)) for model in "ab"),
        *(block(model, 200, rate=0.8, days=(14, 28)) for model in "ab"),
        block("c", 200, rate=0.7, days=days),
    )
    board = make_board(table, time="time")
    c = rows(board)["c"]
    assert (c.status, c.baseline, c.points) == (
        "provisional",
        baseline,
        pytest.approx(0.7 - baseline),
    )
    assert "served only from 1970-01-" in c.note
    assert rows(board)["a"].baseline == pytest.approx(0.5)
    assert {(pair.model, pair.other) for pair in board.pairs} == {("a", "b")}


@pytest.mark.parametrize(("start", "status"), [(3.5, "ranked"), (4.5, "provisional")])
def test_a_model_must_appear_in_the_first_tenth_of_sessions(start, status):
    steady = [block(model, 1000, days=MONTH) for model in "ab"]
    table = stack(*steady, block("c", 1000, days=(start, 28)))
    assert statuses(make_board(table, time="time"))["c"] == status


def test_the_window_shrinks_to_what_the_two_busiest_share():
    table = stack(
        block("a", 600, rate=0.1, days=(0, 13.99)),
        block("a", 300, rate=0.6, days=(14, 28)),
        block("b", 300, rate=0.5, days=(14, 28)),
        block("old", 200, days=(0, 5)),
    )
    board = make_board(table, time="time")
    assert statuses(board) == {"a": "ranked", "b": "ranked", "old": "unranked"}
    assert (rows(board)["a"].value, rows(board)["a"].rank) == (0.6, 1)
    assert "1970-01-15 00:00 to 1970-01-29 00:00 UTC, with 600 of 1,400" in notes(board)


ONE_AFTER_ANOTHER = stack(block("a", 300, days=(0, 10)), block("b", 300, days=(11, 20)))


def test_models_that_never_ran_together_are_not_compared():
    board = make_board(ONE_AFTER_ANOTHER, time="time")
    assert statuses(board) == {"a": "unranked", "b": "unranked"}
    assert "served only from" in rows(board)["b"].note


def test_paired_runs_may_follow_one_another():
    board = make_board(ONE_AFTER_ANOTHER, time="time", options={"design": "paired"})
    assert statuses(board) == {"a": "ranked", "b": "ranked"}


def test_a_model_with_no_times_is_ranked_with_a_warning():
    board = make_board(stack(block("a", 200, days=MONTH), block("b", 200)), time="time")
    assert statuses(board) == {"a": "ranked", "b": "ranked"}
    assert "sessions of b have no time" in notes(board)


def test_a_thin_denominator_leaves_that_metrics_baseline():
    table = stack(
        block("a", 200, errors=1, commands=2),
        block("b", 200, errors=1, commands=4),
        block("c", 200, errors=0, commands=[1] + [0] * 9),
    )
    board = make_board(table, ["success", "e=errors/commands:lower"])
    b, _, c = rows(board, "e").values()
    assert statuses(board)["c"] == "ranked"
    assert (c.status, c.raw, c.value) == ("unranked", 0, None)
    assert b.baseline == pytest.approx(0.375)
    assert "baseline is the mean of a, b." in b.note
