"""Drill-downs, and the guards against a good figure that misleads."""

import numpy as np
import pytest

from tests.stats.boards import block, make_board, notes, randomised, rows, stack, study

LENGTHS = stack(*(block(m, 400, success=[1, 1, 1, 0], turns=[1, 1, 1, 12]) for m in "ab"))
BY_LENGTH = {"by": ("turns",), "bins": {"turns": [10]}}


def test_a_drill_down_is_the_board_of_its_own_sessions():
    table = stack(
        block("a", 900, rate=0.7, plan=["free", "paid", "paid"], user=np.arange(900)),
        block("b", 900, rate=0.4, plan=["free", "paid"], user=np.arange(900)),
    )
    found = rows(make_board(table, user="user", by=("plan",)), where="plan=paid")["a"]
    alone = rows(make_board(table.filter(np.array(table["plan"]) == "paid"), user="user"))["a"]
    assert (found.rank, found.nir, found.nir_se) == pytest.approx((1, alone.nir, alone.nir_se))


def test_session_length_is_described_and_never_ranked():
    long = rows(make_board(LENGTHS, **BY_LENGTH), where="turns=10 or more")["a"]
    assert (long.sessions, long.value, long.rank, long.nir) == (100, 0, None, None)
    assert long.note.startswith("Descriptive")


def test_long_sessions_can_weigh_more_beside_the_board():
    options = {"study": study(comparisons={"long_weight": 3})}
    board = make_board(LENGTHS, options=options, **BY_LENGTH)
    weighted = rows(board, where="turns=10 or more, counted 3 times")["a"]
    assert (weighted.sessions, weighted.value, rows(board)["a"].value) == (400, 0.5, 0.75)


@pytest.mark.parametrize("role", ["by", "strata", "balance"])
def test_a_slice_of_few_users_is_named_nowhere(role):
    table = stack(
        *(block(m, 400, team="large", user=np.arange(400)) for m in "ab"),
        *(block(m, 20, team="secret", user=np.arange(4)) for m in "ab"),
    )
    board = make_board(table, user="user", **{role: ("team",)})
    assert "secret" not in str(board)
    assert rows(board)["a"].sessions == 420
    assert role == "balance" or "40 sessions in all are not shown" in notes(board)


def test_a_field_of_unique_values_gives_few_slices():
    table = stack(*(block(model, 300, id=np.arange(300)) for model in "ab"))
    board = make_board(table, by=("id",), settings={"max_slices": 3})
    assert len({row.slice for row in board.rows}) == 1 + 3


def test_open_weights_are_ranked_again_on_the_same_baseline():
    table = stack(block("a", 900, rate=0.8), block("b", 900, rate=0.5), block("c", 900, rate=0.2))
    found = rows(make_board(table, options={"study": study(open_weights={"b", "c"})})).values()
    assert [(r.rank, r.open_rank, r.open_rank_worst) for r in found] == [
        (1, None, None),
        (2, 1, 1),
        (3, 2, 2),
    ]
    assert [row.nir for row in found] == pytest.approx([0.6, 0, -0.6])


@pytest.mark.parametrize(
    ("rates", "pattern", "where"),
    [
        ((0.6, 0.6, 0.6), "holds", None),
        ((0.5, 0.8, 0.5), "one_slice", "kind=y"),
        ((0.8, 0.8, 0.3), "reverses", "kind=z"),
        ((0.6, 0.6, 0.49), "unclear", "kind=z"),
    ],
)
def test_a_gain_is_traced_to_its_slices(rates, pattern, where):
    table = stack(
        *(block("a", 1000, rate=rate, kind=kind) for kind, rate in zip("xyz", rates, strict=True)),
        *(block("b", 1000, kind=kind) for kind in "xyz"),
    )
    board = make_board(table, strata=("kind",))
    assert [(c.model, c.pattern, c.slice) for c in board.consistency] == [("a", pattern, where)]
    assert board.mix == pytest.approx({f"kind={kind}": 1 / 3 for kind in "xyz"})


@pytest.mark.parametrize(
    ("size", "choice", "undecided"), [(20_000, "fair", []), (2000, "best", ["fair"])]
)
def test_no_worse_must_be_shown_and_not_just_unrefuted(size, choice, undecided):
    models = {"best": (0.6, 1), "fair": (0.595 if size > 2000 else 0.58, 0.5), "poor": (0.4, 0.01)}
    table = stack(*(block(m, size, rate=rate, cost=cost) for m, (rate, cost) in models.items()))
    metrics = ["success", "cost_per_success=cost/success:lower"]
    options = randomised(routing={"periods": [{"shares": dict.fromkeys(models, 1 / 3)}]})
    assert not make_board(table, metrics).bargains
    (found,) = make_board(table, metrics, options=options).bargains
    rate, cost = models[choice]
    assert (found.model, found.undecided) == (choice, undecided)
    assert found.cost_low < found.cost == pytest.approx(cost / rate)


@pytest.mark.parametrize(
    ("commands", "rate", "flagged"),
    [([1, 2], 0.5, True), ([4, 6], 0.5, False), ([1, 2], 0.7, False)],
)
@pytest.mark.parametrize("outcome", ["success", "delivered_rate=success"])
def test_fewer_errors_from_fewer_attempts_are_flagged(commands, rate, flagged, outcome):
    table = stack(
        block("a", 1000, rate=rate, errors=[1] + [0] * 19, commands=commands),
        block("b", 1000, errors=[1, 2], commands=[4, 6]),
    )
    metrics = [outcome, "shell_error_rate=errors/commands:lower", "commands=commands:lower"]
    flags = [(flag.model, flag.fell) for flag in make_board(table, metrics).gaming]
    assert flags == ([("a", ["commands"])] if flagged else [])


@pytest.mark.parametrize(("b_verdicts", "turned"), [(4, [("a", "b")]), (9, [])])
def test_an_order_that_rests_on_silence_is_exposed(b_verdicts, turned):
    tenth = np.arange(10)
    table = stack(
        block("a", 2000, success=tenth < 5, said=tenth < 9),
        block("b", 2000, success=tenth < 3, said=tenth < b_verdicts),
    )
    board = make_board(table, ["success=success/said", "feedback_rate=said"])
    assert {r.name: r.reversed for r in board.silence} == {"failure": turned, "success": []}
