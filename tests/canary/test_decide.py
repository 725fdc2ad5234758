import math

import numpy as np
import pyarrow as pa
import pytest

from benchmarks.canary import WORLDS, measure
from nirboard.board.metric_specs import parse_metrics
from nirboard.canary.bounds import Watch
from nirboard.canary.decide import Canary
from nirboard.canary.sizing import size_trial
from nirboard.config import ConfigFiles
from nirboard.stats import ArrowSessions, Columns, Metrics
from nirboard.stats.summed import sum_sessions
from tests.logs import START, at
from tests.stats.boards import STATISTICS, block, check, make_board, randomised, stack, study

RULES = ConfigFiles().settings().canary


def arm(model, sessions, *, p=0.5, **columns):
    return block(model, sessions, probability=p, **columns)


def look_at(
    *blocks, errors=None, design="randomised", is_last=False, columns=None, metrics=None, **rules
):
    """`errors` is the margin of a guardrail on that column."""
    metrics = metrics or parse_metrics(["success", *(["errors=errors:lower"] if errors else [])])
    rules = RULES.model_copy(update={"guardrails": {"errors": errors}, **rules})
    sessions = ArrowSessions(stack(*blocks), Columns(probability="probability", **columns or {}))
    sample = sum_sessions(sessions, metrics, STATISTICS, design, study(among=("b", "a")))
    return Canary("b", "a", rules, Watch.all_of(rules, metrics)).look(
        sample, START, is_last=is_last
    )


def test_the_bounds_follow_the_formula_and_share_alpha():
    flawed = {"errors": [1, 0, 0, 0, 0]}
    look = look_at(arm("a", 4000, **flawed), arm("b", 4000, rate=0.52, **flawed), errors=0.05)
    variance, prior = (0.25 + 0.52 * 0.48) / 4000, 0.03**2
    logs = 2 * math.log(2 / 0.05) + math.log(1 + prior / variance)
    success = look.bounds[0]
    assert success.difference == pytest.approx(0.02)
    assert success.high - 0.02 == pytest.approx(
        math.sqrt(variance * (variance + prior) / prior * logs), rel=0.07
    )
    assert (look.decision, look.holds, look.sessions) == ("continue", [], {"a": 4000, "b": 4000})


def test_the_sessions_still_needed_are_about_enough():
    def after(sessions):
        return look_at(arm("a", sessions), arm("b", sessions, rate=0.53))

    needed = 1000 + after(1000).more_sessions // 2
    assert after(round(needed * 0.75)).decision == "continue"
    assert after(round(needed * 1.25)).decision == "promote"


def test_a_margin_promotes_an_equal_model_and_the_horizon_ends_the_wait():
    equal = arm("a", 3000), arm("b", 3000)
    assert look_at(*equal, margin=0.08, effect=0.08).decision == "promote"
    last = look_at(*equal, is_last=True)
    assert (last.decision, last.more_sessions) == ("inconclusive", None)


def test_a_guardrail_overrules_a_gain():
    look = look_at(
        arm("a", 1000, errors=[1] + [0] * 19),
        arm("b", 1000, rate=0.8, errors=[1, 0, 0]),
        errors=0.05,
    )
    assert look.reasons == ["The candidate is worse on errors by more than the margin."]
    assert look.decision == "roll_back"


def test_a_guardrail_that_never_varies_is_left_out_and_total_failure_is_not():
    fine = look_at(arm("a", 500, errors=0), arm("b", 500, rate=0.8, errors=0), errors=0.02)
    assert (fine.decision, list(fine.left_out)) == ("promote", ["errors"])
    broken = look_at(arm("a", 500, errors=0), arm("b", 500, rate=0.8, errors=1), errors=0.02)
    assert broken.decision == "roll_back"


def test_a_candidate_with_no_verdict_is_rolled_back_and_an_incumbent_with_none_is_not_beaten():
    metrics = ConfigFiles().load(Metrics, "metrics.yaml").only(["success"])
    heard = {"rate": 0.4, "has_verdict": 1, "has_grade": 1}
    silent = {"rate": 0, "has_verdict": 0, "has_grade": 1}  # trials, which fail without a verdict
    assert (
        look_at(arm("a", 300, **heard), arm("b", 300, **silent), metrics=metrics).bounds[0].high < 0
    )
    unproven = look_at(arm("a", 300, **silent), arm("b", 300, **heard), metrics=metrics)
    assert (unproven.decision, list(unproven.left_out)) == ("continue", ["success"])


def test_a_flawless_run_of_both_proves_no_gain():
    [bound] = look_at(arm("a", 500, rate=1), arm("b", 500, rate=1)).bounds
    assert bound.low < bound.difference == 0 < bound.high


def test_data_that_are_not_randomised_roll_back_and_never_promote():
    better = look_at(arm("a", 500), arm("b", 500, rate=0.9), design="observational")
    assert (better.decision, better.more_sessions) == ("continue", None)
    assert better.holds
    worse = look_at(arm("a", 500), arm("b", 500, rate=0.1), design="observational")
    assert worse.decision == "roll_back"


def test_unknown_shares_roll_back_and_never_promote():
    def decision(rate):
        return look_at(arm("a", 500, p=None), arm("b", 500, p=None, rate=rate)).decision

    assert (decision(0.9), decision(0.1)) == ("continue", "roll_back")


def test_a_candidate_that_loses_its_failures_is_not_promoted():
    look = look_at(arm("a", 2000), arm("b", 1400, rate=0.71))
    assert (look.decision, look.bounds[0].is_clear) == ("continue", True)
    assert any("Sample-ratio mismatch" in reason for reason in look.reasons)


def test_the_split_is_checked_between_the_two_beside_a_third_model():
    assert look_at(arm("a", 3000, p=0.6), arm("b", 500, p=0.1, rate=0.8)).decision == "promote"


def test_there_are_no_bounds_on_few_users():
    users = {name: [f"{name}{n}" for n in range(60)] for name in "ab"}
    look = look_at(
        arm("a", 3000, user=users["a"]),
        arm("b", 3000, rate=0.1, user=users["b"]),
        columns={"user": "user"},
    )
    assert (look.decision, look.bounds) == ("continue", [])
    assert "over 100 users" in look.reasons[0]
    assert look.more_sessions > 0


def test_a_board_checks_each_stratum_against_its_own_shares():
    period = {"start": at(days=-90_000), "shares": {"a": 0.5, "b": 0.5}}
    sizes = {("a", "chat"): 1000, ("b", "chat"): 1000, ("a", "code"): 1800, ("b", "code"): 200}
    table = stack(*(block(m, n, kind=kind, days=(0, 9)) for (m, kind), n in sizes.items()))

    def split(**own):
        routing = {"stratum": "kind", "periods": [period | {"strata": own}]}
        board = make_board(
            table, strata=("kind",), time="time", options=randomised(routing=routing)
        )
        return check(board, "sample_ratio").passed, board.verdict

    assert split(code={"a": 0.9, "b": 0.1}) == (True, "randomised")
    assert split() == split(chat={"a": 0.9, "b": 0.1}) == (False, "descriptive")


def test_a_trial_is_sized_as_the_textbook_has_it_and_more_for_returning_users():
    outcomes = np.random.default_rng(0).random(4000) < 0.5
    user = np.repeat(np.arange(4000), 3)
    table = pa.table({"model": ["all"] * len(user), "user": user, "success": outcomes[user]})
    by_user, alone = (
        sum_sessions(
            ArrowSessions(table, columns),
            parse_metrics(["success"]),
            STATISTICS,
            "observational",
            study(),
        )
        for columns in (Columns(user="user"), Columns())
    )

    def size(sample, share=0.5):
        return size_trial(
            sample, alone, [Watch("success", 0, 0.03)], share=share, alpha=0.05
        ).sizes[0]

    plain = size(alone)
    assert plain.one_look == pytest.approx(2 * 4360, rel=0.15)
    assert plain.canary == pytest.approx(1.75 * plain.one_look, rel=0.01)
    assert size(by_user).design_effect == pytest.approx(3, rel=0.2)
    assert size(alone, 0.1).canary == pytest.approx(plain.canary * 0.25 / 0.09, rel=0.01)


def assert_error_rates(name, trials, *, false_at_most, right_at_least):
    world = WORLDS[name]
    found = measure(world, trials)
    if world.gain:
        assert found["promote" if world.gain > 0 else "roll_back"] >= right_at_least
    else:
        assert found["promote"] + found["roll_back"] <= false_at_most


@pytest.mark.parametrize("name", ["Identical, ramp with drift", "+3 points", "-3 points"])
def test_a_few_simulated_canaries(name):
    assert_error_rates(name, 6, false_at_most=0.2, right_at_least=0.8)


@pytest.mark.thorough
@pytest.mark.parametrize("name", WORLDS)
def test_error_rates_over_28_daily_looks(name):
    assert_error_rates(name, 300, false_at_most=0.05, right_at_least=0.9)
