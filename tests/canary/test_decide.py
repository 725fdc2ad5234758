import math
from datetime import timedelta

import numpy as np
import pytest

from benchmarks.canary import ROWS, measure
from nirboard.canary.evidence import LateVerdicts
from tests.canary.looks import arm, look_at, pattern
from tests.logs import START, at
from tests.stats.boards import block, check, make_board, randomised, stack


def radius(variance, alpha):
    prior = 0.03**2
    logs = 2 * math.log(1 / alpha) + math.log(1 + prior / variance)
    return math.sqrt(variance * (variance + prior) / prior * logs)


def talk(sessions, reworked, turns=2):
    """The columns of sessions that have one task and no verdict."""
    objections = pattern(sessions, reworked)
    return {
        "rated": 0,
        "attended_tasks": 1,
        "attended_first_time": 1 - objections,
        "objections": objections,
        "reactions": turns,
        "readable_follow_ups": turns,
    }


def errors(share):
    return {"api_errors": pattern(1000, share), "model_calls": 1}


def test_promotion_spends_all_of_alpha_and_roll_backs_share_it():
    look = look_at(arm("a", 4000, **errors(0.2)), arm("b", 4000, 0.52, **errors(0.2)))
    success, variance = look.bounds[0], (0.25 + 0.52 * 0.48) / 4000
    assert success.difference == pytest.approx(0.02)
    assert 0.02 - success.low == pytest.approx(radius(variance, 0.05), rel=0.01)
    assert success.high - 0.02 == pytest.approx(radius(variance, 0.05 / 2), rel=0.01)
    assert (look.decision, look.holds, look.sessions) == ("continue", [], {"a": 4000, "b": 4000})


def test_the_gain_is_that_of_least_squares_with_an_effect_for_each_person():
    rng = np.random.default_rng(0)
    person, is_b = rng.integers(12, size=600), rng.random(600) < 0.3
    good = rng.random(600) < 0.1 + person / 15
    arms = [
        arm(name, own.sum(), success=good[own], user_id=person[own], p=p)
        for name, own, p in (("a", ~is_b, 0.7), ("b", is_b, 0.3))
    ]
    design = np.column_stack([is_b, np.eye(12)[person]])
    slope = np.linalg.lstsq(design, good.astype(float), rcond=None)[0][0]
    x, y = (v - (np.bincount(person, v) / np.bincount(person))[person] for v in (is_b, good))
    count = np.bincount(person)[person]
    variance = (count / (count - 1) * (x * (y - slope * x)) ** 2).sum() / (x @ x) ** 2

    [bound] = look_at(*arms).bounds

    assert bound.difference == pytest.approx(slope)
    assert bound.difference - bound.low == pytest.approx(radius(variance, 0.05))


def test_a_ramp_does_not_credit_the_candidate_with_a_good_week():
    bad_week = arm("a", 1900, 0.4, p=0.95), arm("b", 100, 0.4, p=0.05)
    good_week = arm("a", 1000, 0.8, day=7), arm("b", 1000, 0.8, day=7)
    assert look_at(*bad_week, *good_week).bounds[0].difference == pytest.approx(0, abs=1e-9)


def test_a_harsh_persons_favourite_is_not_rolled_back():
    harsh = [arm(m, n, 0.2, user_id="harsh", p=None) for m, n in (("a", 50), ("b", 950))]
    kind = [arm(m, n, 0.8, user_id="kind", p=None) for m, n in (("a", 950), ("b", 50))]
    assert look_at(*harsh, *kind, design="observational").decision == "continue"


def test_the_sessions_still_needed_are_about_enough():
    def after(sessions):
        return look_at(arm("a", sessions), arm("b", sessions, 0.53))

    needed = 1000 + after(1000).more_sessions // 2
    assert after(round(needed * 0.75)).decision == "continue"
    assert after(round(needed * 1.25)).decision == "promote"


def test_a_margin_promotes_an_equal_model_and_the_horizon_ends_the_wait():
    equal = arm("a", 3000), arm("b", 3000)
    assert look_at(*equal, margin=0.08, effect=0.08).decision == "promote"
    last = look_at(*equal, is_last=True)
    assert (last.decision, last.more_sessions) == ("inconclusive", None)


def test_a_guardrail_overrules_a_gain():
    look = look_at(arm("a", 1000, **errors(0.05)), arm("b", 1000, 0.8, **errors(0.3)))
    assert look.reasons == ["The candidate is worse on api_error_rate by more than the margin."]
    assert look.decision == "roll_back"


@pytest.mark.parametrize(("times", "decision"), [(1.1, "promote"), (5, "roll_back")])
@pytest.mark.parametrize("dollars", [0.001, 10])
def test_cost_is_guarded_at_any_scale_and_one_runaway_decides_nothing(dollars, times, decision):
    usual = dollars * np.random.default_rng(0).lognormal(0, 0.7, 1000)
    dearer = np.concatenate([[5000 * dollars], times * usual[1:]])
    look = look_at(
        arm("a", 1000, cost=usual, has_cost=1), arm("b", 1000, 0.8, cost=dearer, has_cost=1)
    )
    assert look.decision == decision


def test_a_guardrail_that_is_not_logged_or_never_varies_is_named_and_left_out():
    calm = {"commands": 1, "endangered": 0}
    look = look_at(arm("a", 500, **calm), arm("b", 500, 0.8, **calm))
    assert look.decision == "promote"
    assert look.left_out["hazard_rate"] == "It is the same in every session."
    assert "Log cost_usd" in look.left_out["cost"]


def test_a_broken_candidate_is_stopped_before_there_are_bounds_or_ripe_sessions():
    look = look_at(arm("a", 190, 0.7, p=0.95), arm("b", 10, 0, p=0.05), ripe=False)
    assert (look.decision, look.bounds) == ("roll_back", [])
    assert "in 10 of 10 sessions, against 57 of 190" in look.reasons[0]


@pytest.mark.parametrize(("sessions", "rate"), [(1, 0), (2, 0), (20, 0.65)])
def test_a_little_bad_luck_is_no_breakage(sessions, rate):
    assert look_at(arm("a", 190, 0.8, p=0.95), arm("b", sessions, rate, p=0.05)).holds
    assert look_at(arm("a", 190, 0.8), arm("b", sessions, rate)).decision == "continue"


def test_a_candidate_with_no_session_yet_is_held():
    look = look_at(arm("a", 15, p=0.95))
    assert (look.decision, look.sessions, look.bounds) == ("continue", {"b": 0, "a": 15}, [])
    assert look.holds


def test_objections_alone_lead_and_stop_a_broken_candidate():
    look = look_at(arm("a", 380, p=0.95, **talk(380, 0.2)), arm("b", 20, p=0.05, **talk(20, 0.8)))
    assert (look.decision, look.metric) == ("roll_back", "no_rework")
    better = look_at(arm("a", 900, **talk(900, 0.3)), arm("b", 900, **talk(900, 0.1)))
    assert better.decision == "promote"


def test_people_who_stay_longer_do_not_get_a_model_rolled_back():
    brief, long = talk(1000, 0.2, turns=2), talk(1000, 0.45, turns=9)
    assert look_at(arm("a", 1000, **brief), arm("b", 1000, **long)).decision == "continue"
    assert look_at(arm("a", 1000, **long), arm("b", 1000, **brief)).decision == "continue"


def test_a_good_past_does_not_hide_a_broken_step():
    past = arm("a", 3000, 0.6, p=0.75), arm("b", 1000, 0.8, p=0.25)
    step = START + timedelta(days=9)
    broken = look_at(*past, arm("a", 40, 0.6, day=9), arm("b", 40, 0, day=9), step=step)
    assert broken.decision == "roll_back"
    doubtful = look_at(*past, arm("a", 40, 0.6, day=9), arm("b", 40, 0.4, day=9), step=step)
    assert doubtful.holds == ["On the present step the candidate looks much worse on success."]
    unseen = look_at(*past, arm("a", 5, 0.6, day=9), arm("b", 5, 0.8, day=9), step=step)
    assert (unseen.decision, unseen.holds[0][:34]) == (
        "promote",
        "The present step has not been seen",
    )


def test_a_candidate_that_never_gets_its_verdict_is_rolled_back():
    assert look_at(arm("a", 300), arm("b", 300, rated=0)).decision == "roll_back"
    unproven = look_at(arm("a", 300, rated=0), arm("b", 300))
    assert (unproven.decision, unproven.bounds) == ("continue", [])


@pytest.mark.parametrize("louder", ["a", "b"])
def test_equal_models_whose_failures_are_rated_unevenly_get_no_decision(louder):
    def ratings(model):
        failures = 900 if model == louder else 300
        return arm(model, 700, 1), arm(model, failures, 0), arm(model, 5300 - failures, rated=0)

    look = look_at(*ratings("a"), *ratings("b"))
    assert abs(look.bounds[0].difference) > 0.2
    assert look.decision == "continue"


def test_a_gain_that_another_model_earned_is_not_promoted():
    rescued = arm("b", 450, 1, model_switches=1)
    look = look_at(arm("a", 5000, 0.7), arm("b", 4550, 0.72), rescued)
    assert (look.decision, look.bounds[0].is_clear) == ("continue", True)
    assert "another model took over" in look.reasons[0]


def test_late_verdicts_hold_a_promotion_and_name_the_follow_up():
    late = LateVerdicts.among(np.array([60.0] * 80 + [47.5 * 3600] * 15 + [1e7] * 5), 24)
    look = look_at(arm("a", 500), arm("b", 500, 0.8), late=late)
    assert look.decision == "continue"
    assert "20 of 100 verdicts" in look.holds[0]
    assert "follow_up_hours to 48" in look.holds[0]
    assert not LateVerdicts.among(np.array([60.0] * 95 + [1e7] * 5), 24).are_too_many


def test_late_verdicts_count_against_the_candidate():
    late = LateVerdicts.among(np.full(3000, 48 * 3600.0), 24)
    look = look_at(arm("a", 1500, 0.75), arm("b", 1500, 0.6), late=late, ripe=False)
    assert (look.decision, look.bounds[0].is_breached) == ("roll_back", True)


def test_a_flawless_run_of_both_proves_no_gain():
    [bound] = look_at(arm("a", 500, 1), arm("b", 500, 1)).bounds
    assert bound.low < bound.difference == 0 < bound.high


@pytest.mark.parametrize("how", [{"design": "observational"}, {}])
def test_data_that_are_not_known_to_be_random_roll_back_and_never_promote(how):
    def look(rate):
        return look_at(arm("a", 500, p=None), arm("b", 500, rate, p=None), **how)

    assert (look(0.9).decision, look(0.9).more_sessions) == ("continue", None)
    assert look(0.9).holds
    assert look(0.1).decision == "roll_back"


def test_a_candidate_that_loses_its_failures_is_not_promoted():
    look = look_at(arm("a", 2000), arm("b", 1400, 0.71))
    assert (look.decision, look.bounds[0].is_clear) == ("continue", True)
    assert any("Sample-ratio mismatch" in reason for reason in look.reasons)


def test_the_split_is_checked_between_the_two_beside_a_third_model():
    arms = arm("a", 3000, p=0.6, odds=None), arm("b", 500, 0.8, p=0.1, odds=None)
    assert look_at(*arms).decision == "promote"


def test_where_users_keep_a_model_they_are_the_units():
    def look(people, rate):
        users = {name: [f"{name}{n // 50}" for n in range(50 * people)] for name in "ab"}
        old = arm("a", 50 * people, 0.8, user_id=users["a"])
        return look_at(old, arm("b", 50 * people, rate, user_id=users["b"]), unit="user")

    assert (look(2, 0).decision, look(8, 0).decision) == ("continue", "roll_back")
    assert "it takes 30 users" in look(8, 1).reasons[0]


def test_a_paired_run_compares_each_task_with_itself():
    tasks, passes = np.arange(300), np.arange(300) % 2 == 0
    old = arm("a", 300, success=passes, task_id=tasks, p=None)
    new = arm("b", 300, success=passes | (tasks % 10 < 4), task_id=tasks, p=None)
    look = look_at(old, new, design="paired")
    assert (look.decision, look.bounds[0].difference) == ("promote", pytest.approx(0.2))
    assert 0.2 - look.bounds[0].low == pytest.approx(radius(0.16 / 300, 0.05), rel=0.01)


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


def assert_as_published(row, trials):
    name, found = row[0], measure(row, trials)
    if name.startswith("Equal"):
        assert found["promote"] + found["roll_back"] <= 0.05
    elif name.startswith("Breaks"):
        assert found["promote"] == 0
    else:
        assert found["promote" if "better" in name else "roll_back"] >= 0.8


@pytest.mark.parametrize("row", [row for row in ROWS if "points" not in row[0]], ids=repr)
def test_a_few_simulated_canaries(row):
    assert_as_published(row, 5 if row[0].startswith("Broken") else 1)


@pytest.mark.thorough
@pytest.mark.parametrize("row", ROWS, ids=repr)
def test_many_simulated_canaries(row):
    assert_as_published(row, 100)
