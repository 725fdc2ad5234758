"""The first screen, and what it says has changed."""

import json
import shlex
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from nirboard.cli.printing.board import print_run
from nirboard.events import Rejection
from nirboard.report.changes import what_changed
from nirboard.report.markdown import render_markdown
from nirboard.report.result import RunResult
from nirboard.report.sentences import describe_bargain
from nirboard.report.summary import PastBoard, RefusedRun
from nirboard.stats.findings import Bargain, Generation, Movement, Trend
from tests.command import nirboard
from tests.report.pages import first_screen, page_of, texts
from tests.report.summaries import Check, evenly_routed, sessions_of, summary_of
from tests.report.surroundings import look, surrounded
from tests.stats.teams import METRICS as TEAM_METRICS
from tests.stats.teams import Team

NOW = datetime(2026, 9, 14, tzinfo=UTC)


def trial(scenarios=("coding", "chat"), size=600, **rates):
    sessions = sessions_of({name: (rate, size) for name, rate in rates.items()}, scenarios)
    return summary_of(sessions, evenly_routed(rates), as_of=NOW)


def after(summary, earlier, **facts):
    before = PastBoard("earlier", NOW - timedelta(weeks=1), earlier.board.rows, **facts)
    return replace(summary, previous=before)


@pytest.fixture(scope="module")
def won():
    return trial(new=0.8, old=0.5)


@pytest.fixture(scope="module")
def tied():
    return trial(new=0.6, old=0.6)


def test_the_page_the_summary_and_the_terminal_give_the_decision_word_for_word(won, capsys):
    decision, page = won.board.decision, page_of(won)
    print_run(RunResult(won, Path("index.html")), Path("home"))
    assert decision.winner == "new"
    assert texts(page, "h1, .next p") == [decision.text, decision.next]
    assert texts(page, ".strip em") == ["winner"]
    for text in (render_markdown(won).replace("\\$", "$"), capsys.readouterr().out):
        assert decision.text in text
        assert decision.next in text


def test_a_busy_week_fits_150_words_and_the_rest_opens_on_demand():
    names = {f"model-{n}": (0.3 + n / 50, 150) for n in range(12)}
    warnings = [f"Source {n} has a fault that takes many words to tell. Mend it." for n in range(9)]
    summary = surrounded(summary_of(sessions_of(names), warnings=warnings, simulated=True))
    page = page_of(after(summary, trial(a=0.5, b=0.6)), refused=[RefusedRun(9, "docs")])
    shown = first_screen(page)
    assert len(shown.split()) <= 150
    assert "Shell errors rose" in shown
    assert not {"NIR", "pp", "stratum", "baseline"} & set(shown.split())
    assert all(warning in page.select_one("#decision").get_text() for warning in warnings)
    assert [part.name for part in page.main.find_all(recursive=False)[1:]] == ["details"] * 11
    assert not page.select("details[open]")


def test_the_longest_decision_takes_its_words_from_the_plot(won):
    crowded = trial(size=150, **{f"m{n}": 0.4 + n / 20 for n in range(6)})
    wordy = replace(won.board.decision, text="Word. " * 44, next="Word. " * 38)
    summary = after(replace(crowded, board=replace(crowded.board, decision=wordy)), won)
    page = page_of(summary, simulated=True, warnings=["A fault takes many words to tell " * 3])
    assert len(first_screen(page).split()) <= 150
    assert 2 <= len(texts(page, ".strip bdi")) < 5
    assert texts(page, ".changed > p")


def test_the_command_that_starts_a_trial_works_when_pasted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    models = {"it's new": (0.9, 12), "org/old:v1": (0.3, 16)}
    command = texts(page_of(summary_of(sessions_of(models))), ".next code")[0]
    nirboard(*shlex.split(command)[1:])
    assert all(name in (tmp_path / "allocation.json").read_text() for name in models)


def test_a_board_that_cannot_rank_shows_ranges_in_order_of_use_and_no_rate():
    summary = summary_of(sessions_of({"a": (0.9, 12), "b": (0.3, 16)}))
    page = page_of(summary)
    assert summary.board.shortfall
    assert "Not a ranking" in texts(page, "#decision figcaption")[0]
    assert texts(page, ".strip:not(.ruler)") == ["b 16 sessions", "a 12 sessions"]
    assert not page.select("#decision table")


def test_a_switch_is_plotted_as_each_person_s_change(won):
    team = Team(300, people=2, to_b=lambda team: team.day > 14)
    board = team.play(team.happens(0.7), words=team.either(10, 30)).board()
    page = page_of(won, board=board, metrics=TEAM_METRICS, lead=[board.lead])
    assert texts(page, ".strip bdi") == ["Person 1", "Person 2"]
    assert "words in the opening request went from" in texts(page, ".changed p")[0]


def test_a_tie_with_a_predecessor_is_a_tie_everywhere(tied):
    alone = Generation(
        metric="success", model="new", predecessor="old", gain=-0.05, low=-0.1, high=-0.01,
        indirect=False,
    )  # fmt: skip
    page = page_of(tied, board=replace(tied.board, generations=[alone]))
    assert texts(page, ".generations p") == ["Success: new is tied with its predecessor old."]


def test_a_new_model_that_takes_first_place_is_the_news(won):
    summary = after(won, trial(old=0.7, gone=0.4))
    news = [
        "new took first place from old.",
        "New on the board: new.",
        "Gone from the board: gone.",
    ]
    assert texts(page_of(summary), ".changed p") == news
    assert json.loads(json.dumps(RunResult(summary, Path()).to_dict()))["changes"] == news
    assert news[0] in render_markdown(summary)


def test_a_model_that_lost_its_rank_is_named_and_not_plotted():
    now = summary_of(sessions_of({"a": (0.8, 200), "b": (0.5, 200), "c": (0.5, 10)}), as_of=NOW)
    page = page_of(after(now, trial(size=140, a=0.8, b=0.5, c=0.5)))
    assert texts(page, ".changed p") == ["No longer ranked: c."]
    assert texts(page, ".ruler > span") == ["1 more unranked"]


def test_a_refused_run_says_once_what_was_found(won):
    found = "60% of 900 records were not valid JSON; the limit is 5%"
    checks = [
        Check("reads", "Few records are lost.", "critical", False, found),
        Check("reads", "All are sound.", "warning", False, "540 records could not be read"),
    ]
    told = {"warnings": ["540 of 900 records could not be read."], "unread": {"not JSON": 540}}
    page = page_of(won, board=None, checks=checks, **told)
    assert texts(page, ".refusal p") == [f"{found}. Not met: Few records are lost."]
    assert texts(page, ".alarm > summary") == ["540 of 900 records could not be read"]


def test_a_leader_that_has_not_won_is_not_called_first(won):
    unproven = replace(won.board, decision=replace(won.board.decision, winner=None))
    assert what_changed(after(replace(won, board=unproven), trial(new=0.4, old=0.7))) == [
        "new now has the best figure, in place of old, but has not won."
    ]


def test_tied_models_that_swap_places_are_no_news(tied):
    swapped = [replace(row, rank=row.rank and 3 - row.rank) for row in tied.board.rows]
    earlier = replace(tied, board=replace(tied.board, rows=swapped))
    assert what_changed(after(tied, earlier)) == ["Nothing beyond chance."]


def test_a_refused_batch_and_another_workload_are_named(won):
    earlier = trial(("coding", "coding", "coding", "chat", "work"), size=300, new=0.8, old=0.5)
    summary = replace(after(won, earlier), refused=[RefusedRun(4987, "docs")] * 2)
    refused, traffic, mix = what_changed(summary)
    assert refused == "A batch of 4,987 records was refused."
    assert traffic == "The workload went from 600 to 1,200 sessions."
    assert mix.startswith("The workload changed: chat went from ")
    assert what_changed(after(won, earlier, has_same_window=False)) == [mix]


def test_a_board_under_older_rules_still_tells_who_came(won):
    assert what_changed(after(won, trial(old=0.7, gone=0.4), has_same_rules=False))[-2:] == [
        "Gone from the board: gone.",
        "Sessions are scored by other rules than last time.",
    ]


def test_only_a_tested_movement_is_news(won):
    still = Movement(
        metric="success", model="new", figure="nir", before=-0.1, after=0.2, change=0.3, low=-0.1,
        high=0.7, moved=False, rank_before=2, rank_after=1, overtook=[], overtaken_by=[],
    )  # fmt: skip

    def changes(movement):
        trend = Trend(before="then", after="now", movements=[movement], notes=[])
        return what_changed(after(replace(won, board=replace(won.board, trend=trend)), won))

    assert changes(still) == ["Nothing beyond chance."]
    assert changes(replace(still, moved=True, overtook=["old"])) == [
        "Lately, new gained ground and overtook old."
    ]


def test_the_cheapest_that_is_no_worse_is_never_the_dearest():
    dearest = Bargain(
        slice="all", model="a", best="a", cost=2, cost_low=1, cost_high=3, undecided=[], margin=0.03
    )
    assert describe_bargain(dearest).startswith("Nothing cheaper is as good as a, or within 3 po")
    assert "is shown to be as good" in describe_bargain(replace(dearest, undecided=["b"]))
    assert describe_bargain(replace(dearest, model="b")).startswith("b is within 3 points of a,")


def test_unreadable_records_of_another_week_are_not_counted_as_this_week_s(won, capsys):
    checks = [Check("reads", "Every record could be read.", "warning", True, "0")]
    summary = replace(won, checks=checks, rejections=[Rejection("not JSON", 4987, "a.jsonl", 1)])
    print_run(RunResult(summary, Path("index.html")), Path("home"))
    assert texts(page_of(summary), ".rejections .number") == [
        *("Latest read", "Earlier reads"),
        *("0", "4,987"),
    ]
    assert "4,987" not in first_screen(page_of(summary)) + capsys.readouterr().out
    assert "7 records could not be read" in first_screen(page_of(summary, unread={"not JSON": 7}))


def test_a_canary_is_news_once_and_then_a_line_of_history(won):
    def page(days):
        canary = replace(look("small", "old"), as_of=NOW - timedelta(days=days))
        return page_of(after(won, won), canaries=[canary])

    assert "Canary of small against old, 12 Sep: roll back." in first_screen(page(2))
    old = page(28)
    assert texts(old, "#watch .history") == ["Canary of small against old, 17 Aug: roll back."]
    assert not old.select(".canary, #watch .bad, #decision .bad")
    assert "small" not in first_screen(old)
