import numpy as np
import pyarrow as pa
import pytest
import tea_tasting

from nirboard.board.metric_specs import parse_metrics
from nirboard.errors import ConfigError, InputError
from nirboard.stats import ArrowSessions, Columns
from nirboard.stats.checks.selftest import self_test
from nirboard.stats.summed import sum_sessions
from tests.stats.boards import STATISTICS, block, make_board, notes, randomised, rows, stack, study

FIRST, SECOND = (0.01, 6.99), (7.01, 14)


def movements(board):
    return {movement.model: movement for movement in board.trend.movements}


def test_two_models_agree_with_tea_tasting():
    table = stack(block("a", 4000, rate=0.45), block("b", 6000))
    experiment = tea_tasting.Experiment({"y": tea_tasting.Mean("success")}, variant="model")
    theirs, ours = experiment.analyze(table)["y"], rows(make_board(table))["b"]
    width = theirs.effect_size_ci_upper - theirs.effect_size_ci_lower
    assert ours.points == pytest.approx(theirs.effect_size / 2)
    assert ours.points_high - ours.points_low == pytest.approx(width / 2, rel=0.1)


@pytest.mark.parametrize(("after", "real"), [(0.3, True), (0.49, False)])
def test_a_rank_change_is_real_only_beyond_noise(after, real):
    table = stack(
        block("a", 1000, rate=0.51, days=FIRST),
        block("a", 1000, rate=after, days=SECOND),
        block("b", 2000, days=(0.01, 14)),
        block("new", 500, rate=1, days=(11, 14)),
    )
    board = make_board(table, time="time")
    a, b = movements(board).values()
    assert (a.rank_before, a.rank_after, a.moved) == (1, 2, real)
    assert (b.overtook, a.overtaken_by) == ((["a"], ["b"]) if real else ([], []))
    assert a.after == pytest.approx((after - 0.5) / (after + 0.5), abs=0.002)
    assert "throughout both: new." in board.trend.notes[1]


def test_a_new_task_mix_moves_nobody():
    rates = {("a", "x"): 0.7, ("a", "y"): 0.3, ("b", "x"): 0.3, ("b", "y"): 0.7}
    table = stack(
        *(
            block(
                model,
                1600 if (kind == "x") == (week == FIRST) else 400,
                rate=rate,
                days=week,
                kind=kind,
            )
            for (model, kind), rate in rates.items()
            for week in (FIRST, SECOND)
        )
    )
    found = movements(make_board(table, time="time", strata=("kind",))).values()
    assert [(m.change, m.moved) for m in found] == [(pytest.approx(0), False)] * 2


def test_reference_models_keep_a_figure_still_when_the_roster_changes():
    old = stack(block("a", 500, rate=0.6), block("b", 500, rate=0.4), block("c", 500, rate=0.55))
    options = {"study": study(comparisons={"reference": ["a", "b"]})}
    before, after = (
        rows(make_board(table, options=options))["c"]
        for table in (old, stack(old, block("d", 500, rate=0.9)))
    )
    assert before.nir > 0 > after.nir
    assert (before.anchored, after.anchored) == pytest.approx((0.1, 0.1))
    without = make_board(old[500:], options=options)
    assert rows(without)["c"].anchored is None
    assert "a has no rank" in notes(without)


@pytest.mark.parametrize(("old_days", "indirect"), [((0, 28), False), ((0, 13.99), True)])
def test_a_generation_is_compared_on_a_common_footing(old_days, indirect):
    halves = {(0, 13.99): 0.4, (14, 28): 0.8}
    table = stack(
        *(block(m, 400, rate=rate, days=days) for m in "ab" for days, rate in halves.items()),
        *(
            block("old", 400, rate=r, days=days)
            for days, r in halves.items()
            if days[1] <= old_days[1]
        ),
        block("new", 400, rate=0.88, days=(14, 28)),
    )
    options = {"study": study(predecessors={"new": "old", "a": "absent"})}
    (step,) = make_board(table, time="time", options=options).generations
    assert (step.model, step.gain, step.indirect) == ("new", pytest.approx(0.1), indirect)
    assert step.low < step.gain < step.high


def test_the_randomisation_test_agrees_with_the_normal_approximation():
    table = stack(block("a", 1000, rate=0.53, p=0.5), block("b", 1000, p=0.5))
    board = make_board(table, probability="p", options=randomised(test=("a", "b")))
    assert board.randomisation.p == pytest.approx(0.18, abs=0.04)  # z is 1.34


@pytest.mark.parametrize(("unit", "rejects"), [("user", False), ("session", True)])
def test_the_randomisation_test_redraws_what_was_routed(unit, rejects):
    users = np.arange(100)
    table = stack(
        block("a", 2000, success=users < 55, user=users, p=0.5),
        block("b", 2000, success=users < 45, user=users + 100, p=0.5),
    )
    options = randomised(routing={"unit": unit}, test=("a", "b"))
    user = "user" if unit == "user" else None
    test = make_board(table, user=user, probability="p", options=options).randomisation
    assert (test.p < 0.05) == rejects


def test_the_randomisation_test_needs_random_routing_and_known_models():
    table = stack(block("a", 200), block("b", 200))
    test = make_board(table, options={"study": study(test=("a", "b"))}).randomisation
    assert (test.p, "needs random routing" in test.note) == (None, True)
    with pytest.raises(ConfigError, match="two of these: a, b"):
        make_board(table, options={"study": study(test=("a", "z"))})


def sample_of(table):
    sessions, metrics = ArrowSessions(table, Columns()), parse_metrics(["success"])
    return sum_sessions(sessions, metrics, STATISTICS, "observational", study())


def test_the_self_test_matches_the_textbook_whatever_the_real_gap():
    rng = np.random.default_rng(0)
    model = rng.integers(2, size=10_000)
    table = pa.table({"model": model, "success": rng.random(10_000) < 0.4 + 0.2 * model})
    test = self_test(sample_of(table), "success", trials=400, planted=0.02)
    textbook = 2.8 * np.sqrt(0.24 / 10_000) / 0.5
    assert test.false_alarms_low < test.false_alarms == pytest.approx(0.05, abs=0.03)
    assert [m.detectable for m in test.models] == pytest.approx([textbook] * 2, rel=0.12)
    assert [m.found for m in test.models] == pytest.approx([0.53] * 2, abs=0.1)


def test_the_self_test_needs_a_ranking():
    with pytest.raises(InputError, match="two models that can be ranked"):
        self_test(sample_of(block("a", 500)), "success", trials=20, planted=0.1)
