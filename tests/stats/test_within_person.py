import numpy as np
import pytest
from scipy.stats import t

from tests.stats.boards import check, notes, rows, statuses
from tests.stats.teams import Team, favourite, pair


def test_the_gap_and_its_interval_are_those_of_least_squares_and_a_jackknife():
    team = Team(1500, people=7, to_b=favourite)
    taste = team.rng.normal(0, 0.15, 7)[team.user]
    good = team.happens(0.3 + 0.05 * team.user + team.b * (0.15 + taste))

    def gap(keep):
        design = np.column_stack([team.b, np.eye(7)[team.user]])
        return np.linalg.lstsq(design[keep], good[keep], rcond=None)[0][0]

    whole = gap(team.user >= 0)
    error = np.sqrt(6 / 7 * sum((gap(team.user != person) - whole) ** 2 for person in range(7)))
    b = rows(team.play(good).board())["b"]
    assert 2 * b.points == pytest.approx(whole)
    assert b.points_high - b.points_low == pytest.approx(t.ppf(0.975, 6) * error, rel=0.08)
    assert b.nir is not None


def test_a_bot_on_one_model_moves_only_the_raw_rate():
    team = Team(to_b=lambda team: 0.5 * (team.user > 2))
    team.user = np.maximum(team.user, 2)
    good = team.happens(0.7)
    kind, harsh = (rows(team.play(np.where(team.user == 2, x, good)).board())["a"] for x in (1, 0))
    assert kind.raw > harsh.raw + 0.3
    assert kind.value == pytest.approx(harsh.value)


def test_a_harder_repository_is_not_held_against_its_model():
    team = Team(4000, to_b=lambda team: np.where(team.hard, 0.85, 0.15))
    good = team.happens(np.where(team.hard, 0.4, 0.8))
    assert pair(team.play(good).board()).difference > 0.2
    assert (
        pair(team.play(good, repository=np.where(team.hard, "old", "new")).board()).difference
        < 0.05
    )


def test_under_five_people_who_used_both_give_raw_rates():
    team = Team(people=40, to_b=lambda team: np.where(team.user < 4, 0.5, team.user % 2))
    board = team.play(team.happens(0.7)).board()
    assert set(statuses(board).values()) == {"unranked"}
    assert board.decision.text.startswith("Fewer than 5 people")


def test_longer_requests_for_one_model_leave_the_ranks_open():
    team = Team(4000, to_b=lambda team: np.where(team.hard, 0.2, 0.8))
    words = team.rng.poisson(np.where(team.hard, 14, 11))
    board = team.play(team.happens(np.where(team.hard, 0.4, 0.8)), words=words).board()
    assert check(board, "balance").passed is False
    assert pair(board).difference > 0.1
    assert not pair(board).significant
    assert all(
        row.rank_worst == 2 and row.nir_low <= 0 <= row.nir_high for row in rows(board).values()
    )


@pytest.mark.parametrize("people", [30, 100_000])
def test_a_weekly_rhythm_is_a_stratum(people):
    team = Team(8000, people, to_b=lambda team: np.where(team.day % 7 < 2, 0.8, 0.2))
    board = team.play(team.happens(np.where(team.day % 7 < 2, 0.4, 0.8))).board()
    assert rows(board)["a"].raw - rows(board)["b"].raw > 0.15
    assert pair(board).difference < 0.04


def test_verdicts_that_have_yet_to_come_are_no_failures():
    team = Team(4000, days=14, to_b=lambda team: np.where(team.day > 11, 0.9, 0.2))
    good = team.happens(0.8)
    wait = np.where(good, 2, 0.01)
    arrived = team.day + wait < 14
    delay = np.where(arrived, wait * 86_400, None)
    board = team.play(good, rated=arrived, delay=delay, cost=1).board()
    assert rows(board, "cost_per_success")["b"].raw == pytest.approx(1 / rows(board)["b"].raw)
    assert board.verdicts_until[:10] in ("1970-01-12", "1970-01-13")
    for metric in ("success", "confirmed_rate"):
        assert [row.raw for row in rows(board, metric).values()] == pytest.approx(
            [0.8] * 2, abs=0.03
        )


def test_verdicts_given_in_one_late_batch_all_count():
    team = Team()
    board = team.play(team.happens(0.7), delay=(29 - team.day) * 86_400).board()
    assert board.verdicts_until is None
    assert "take time" not in notes(board)
