import numpy as np
import pytest

from nirboard.report.switches import switch_columns
from nirboard.stats import ArrowSessions
from tests.stats.teams import COLUMNS, METRICS, Team


def test_those_who_did_not_switch_take_out_what_changed_for_everyone():
    team = Team(12_000, people=20, to_b=lambda team: (team.user < 10) & (team.day > 10))
    board = team.play(team.happens(0.4 + 0.2 * (team.day > 10) + 0.1 * team.b)).board()
    [switch] = board.before_after
    switchers, stayers = (group.changes[0] for group in switch.groups)
    assert (switch.old, switch.new, switch.people, switch.around) == ("a", "b", 10, "1970-01-11")
    assert switchers.low < 0.3 < switchers.high
    assert stayers.low < 0.2 < stayers.high
    assert 0 < switch.net[0].low < 0.1 < switch.net[0].high
    assert (board.decision.winner, board.decision.text) == (None, switch.note)
    assert "observational" in switch.note
    assert "nirboard allocate" in board.decision.next


def test_a_few_people_are_shown_singly_on_the_repositories_that_used_both():
    team = Team(600, people=3, to_b=lambda team: team.day > 10 + team.user)
    is_new, good = team.b & team.hard, team.happens(0.7)
    repository = np.where(is_new, "new", "old")
    board = team.play(good & ~is_new, repository=repository, words=team.either(10, 30)).board()
    [switch] = board.before_after
    assert (switch.pooled, [group.who for group in switch.groups]) == (
        False, ["Person 1", "Person 2", "Person 3"],
    )  # fmt: skip
    expected = [good[(team.user == person) & team.b & ~is_new].mean() for person in range(3)]
    assert sorted(group.changes[0].after for group in switch.groups) == pytest.approx(
        sorted(expected)
    )
    assert "The work changed too" in switch.note
    assert "Words in the opening request" in switch_columns(switch, METRICS)["What"]


def test_a_later_switch_with_next_to_no_shared_work_does_not_lead():
    team = Team(900, days=30, to_b=lambda team: team.day > 10)
    model = np.where(team.day > 20, "c", team.either("a", "b"))
    repository = np.where((team.day > 20) & team.happens(0.99), "elsewhere", "web")
    board = team.play(team.happens(0.7), user=None, model=model, repository=repository).board()
    assert [(switch.old, switch.new) for switch in board.before_after] == [("a", "b")]


def test_models_that_never_overlapped_are_compared_without_users_too():
    team = Team(300, to_b=lambda team: team.day > 14)
    board = team.play(team.happens(team.either(0.8, 0.4)), user=None).board()
    assert board.before_after[0].groups[0].changes[0].high < 0
    assert "more" not in board.shortfall


def test_a_replaced_model_is_found_before_the_window():
    team = Team(days=90, to_b=lambda team: team.day > 30)
    team.play(team.happens(0.7))
    recent, history = (
        ArrowSessions(t, COLUMNS) for t in (team.table.filter(team.day > 62), team.table)
    )
    assert "b replaced a for 12 people" in team.board(recent, history=history).decision.text


@pytest.mark.parametrize("to_b", [lambda _: 0.5, lambda team: 0.3 * (team.day > 20)])
def test_a_model_that_is_used_beside_another_replaces_nothing(to_b):
    team = Team(to_b=to_b)
    assert team.play(team.happens(0.7)).board().before_after == []
