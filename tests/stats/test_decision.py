import re
import shlex
from dataclasses import replace

import numpy as np
import pytest

from nirboard.experiment import load
from nirboard.stats import ArrowSessions
from nirboard.stats.witnesses import GUARDS, LEADS, WITNESSES
from tests.command import nirboard
from tests.stats.boards import block, make_board, rows, stack
from tests.stats.teams import COLUMNS, METRICS, Team, pair


def a_is_better(team, **columns):
    return team.play(team.happens(team.either(0.8, 0.6)), **columns)


def test_every_lead_and_witness_is_a_shipped_metric():
    assert {*LEADS, *WITNESSES, *GUARDS} <= set(METRICS.metrics)


def test_a_clear_lead_in_a_trial_wins_and_its_price_is_named():
    team = Team(people=8)
    board = a_is_better(team, cost=team.either(5, 1) * team.rng.uniform(1, 2, team.size)).board()
    assert (board.decision.winner, board.cluster) == ("a", "session")
    assert board.decision.next.startswith("Switch to a. It costs more than b")
    assert {(pick.slice, pick.model) for pick in board.picks} == {
        ("all", "a"),
        ("scenario=coding", "a"),
    }
    assert len(f"{board.decision.text} {board.decision.next}".split()) < 60


def test_nobody_is_told_to_leave_a_model_that_was_not_compared():
    team = Team(4000)
    is_unrated = team.happens(0.7)
    models = np.where(is_unrated, "present", team.either("a", "b"))
    shares = np.where(is_unrated, 0.7, 0.15)
    decision = (
        a_is_better(team, rated=~is_unrated, model=models, probability=shares).board().decision
    )
    assert decision.winner == "a"
    assert decision.next == "Switch to a from b. It could not be compared with present."


@pytest.mark.parametrize(("failures", "told", "winner"), [(0.1, 0.4, None), (0.25, 1, "a")])
def test_judged_outcomes_name_no_winner_for_being_easier_to_tell(failures, told, winner):
    """A judge sees each failure, but a success only if it was committed, as `a` does unasked."""
    team = Team(12_000)
    good = ~team.happens(team.either(0.1, failures))
    verdicts = 10.0 * (team.happens(0.1) & (~good | team.happens(team.either(1, told))))
    team.play(
        good, rated=0, has_grade=verdicts, has_verdict=team.happens(0.1), success=verdicts * good
    )
    board = team.board(ArrowSessions(team.table, replace(COLUMNS, corrected=("success",))))
    assert pair(board).difference > 0.05
    assert (board.decision.winner, pair(board).significant) == (winner, bool(winner))


def test_no_trial_is_sized_as_if_every_session_were_judged():
    team = Team(to_b=lambda _: 0.5)
    verdicts = 10.0 * team.happens(0.1)
    good = verdicts * team.happens(0.8)
    team.play(good, has_grade=verdicts)
    board = team.board(ArrowSessions(team.table, replace(COLUMNS, corrected=("success",))))
    assert board.decision.next.startswith("Have your gateway pick at random: ")


def test_the_same_lead_names_nobody_where_people_chose(tmp_path, monkeypatch):
    team = Team(to_b=lambda _: 0.5)
    board = a_is_better(team, cost=1, model=team.either("a", "my model; b")).board()
    assert pair(board).significant
    assert (board.decision.winner, board.picks, board.bargains) == (None, [], [])

    monkeypatch.chdir(tmp_path)
    nirboard(*shlex.split(re.search("`nirboard (.+?)`", board.decision.next)[1]))
    assert load(tmp_path / "allocation.json").current.default.shares == {
        "a": 0.5,
        "my model; b": 0.5,
    }


def test_a_trial_that_fails_a_check_names_nobody():
    team = a_is_better(Team())
    team.table = team.table.filter(~team.b | team.happens(0.6))
    decision = team.board().decision
    assert decision.winner is None
    assert "did not get its share" in decision.text


@pytest.mark.parametrize("harm", ["objections", "endangered"])
def test_a_witness_or_a_guard_can_veto(harm):
    team = Team()
    logged = dict.fromkeys(("commands", "tool_calls", "has_commands", "has_tools", "has_shell"), 1)
    columns = logged | {"reactions": 1, harm: team.happens(team.either(0.3, 0.1))}
    decision = a_is_better(team, **columns).board().decision
    assert decision.winner is None
    assert "clearly worse" in decision.text


@pytest.mark.parametrize(("rework_agrees", "winner"), [(False, None), (True, "b")])
def test_uneven_rating_needs_a_second_witness(rework_agrees, winner):
    team = Team(6000)
    good = team.happens(0.7)
    objections = team.happens(team.either(0.3, 0.2 if rework_agrees else 0.3))
    rated = np.where(good & team.b, 0.4, 0.2)
    board = team.play(good, rated=rated, objections=objections, reactions=1).board()
    assert pair(board).difference > 0.08
    assert (board.decision.winner, pair(board).significant) == (winner, rework_agrees)


def test_longer_tasks_are_not_taken_for_more_rework():
    team = Team()
    turns = team.either(8, 2)
    board = team.play(
        0, rated=0, reactions=turns, objections=team.rng.binomial(turns, 0.07)
    ).board()
    assert pair(board, "no_rework").difference > 0.2
    assert board.decision.winner is None
    assert {(row.rank_best, row.rank_worst) for row in rows(board, "no_rework").values()} == {
        (1, 2)
    }


@pytest.mark.parametrize(
    ("rate", "rescued", "advice"),
    [(0.7, 0, "Take b"), (0.7, 0.09, "Keep"), (0.6, 0, "Switch to a")],
)
def test_the_cheaper_model_must_be_no_worse_unaided(rate, rescued, advice):
    team = Team(20_000)
    cost = team.either(2, 1) * team.rng.uniform(1, 2, team.size)
    good, switches = team.happens(team.either(0.7, rate)), team.happens(team.either(0, rescued))
    board = team.play(good, cost=cost, switches=switches).board()
    assert board.decision.next.startswith(advice)
    assert ("b" in {bargain.model for bargain in board.bargains}) == (advice == "Take b")


def test_twenty_sessions_a_model_are_ranked_with_wide_intervals():
    team = Team(40, people=5)
    team.b = np.arange(40) % 2 == 1
    board = team.play(team.happens(0.7)).board()
    assert {row.status for row in rows(board, "success").values()} == {"ranked"}
    assert pair(board).high - pair(board).low > 0.45


def test_repeated_tasks_ask_for_a_paired_design():
    table = stack(*(block(model, 100, task=np.arange(100)) for model in "ab"))
    assert "--design paired" in make_board(table, task="task").decision.next


def test_logs_that_say_nothing_ask_for_ratings():
    assert Team().play(0, rated=0).board().decision.next.startswith("Log a rating")


def test_a_heavy_tail_of_costs_is_capped_in_the_value_alone():
    team = Team()
    cost = team.rng.uniform(1, 2, team.size)
    cost[np.flatnonzero(team.b)[:3]] = 1000
    b = rows(team.play(team.happens(0.7), cost=cost).board(), "cost")["b"]
    assert (b.raw, b.value) == (pytest.approx(cost[team.b].mean()), pytest.approx(1.5, abs=0.05))
