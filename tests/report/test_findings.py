"""The page and the terminal say the same things."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup

from nirboard.cli.printing.board import print_run
from nirboard.report.markdown import render_markdown
from nirboard.report.page import render
from nirboard.report.result import RunResult
from tests.report.summaries import sessions_of, summary_of
from tests.stats.boards import randomised, timestamps
from tests.stats.teams import METRICS as TEAM_METRICS
from tests.stats.teams import Team


@pytest.fixture
def both(capsys):
    def both(summary):
        print_run(RunResult(summary, Path("index.html")), Path("home"))
        page = BeautifulSoup(render(summary), "html.parser").main.get_text(" ")
        return [" ".join(text.split()) for text in (page, capsys.readouterr().out)]

    return both


def eventful(shares):
    """Three models over two weeks. The worst sessions of `new` are all in the first."""
    sessions = sessions_of({"new": (0.7, 1500), "old": (0.6, 1500), "open": (0.5, 1500)})
    days = np.random.default_rng(1).uniform(0, 14, 4500)
    failed = np.flatnonzero(np.array(sessions.table["success"])[:1500] == 0)
    days[:1500] = np.sort(days[:1500])[
        np.argsort(np.argsort(~np.isin(range(1500), failed), stable=True))
    ]
    sessions = replace(
        sessions,
        table=sessions.table.append_column("time", timestamps(days)),
        columns=replace(sessions.columns, time="time", by=("turns",), bins={"turns": [4]}),
    )
    options = randomised(
        routing={"periods": [{"shares": dict(zip(("new", "old", "open"), shares, strict=True))}]},
        comparisons={"reference": ["old", "open"]},
        open_weights={"open"},
        predecessors={"new": "old"},
        test=("new", "old"),
    )
    return summary_of(sessions, options)


def test_the_findings_are_shown(both):
    for text in both(eventful([0.333] * 3)):
        assert "as cause and effect." in text
        for finding in (
            "gained ground",
            "its predecessor old",
            "randomisation test",
            "per success",
        ):
            assert finding in text.lower()
        assert "mix of tasks: " in text


def test_a_failed_check_is_shown_with_its_fix(both):
    for text in both(eventful([0.5, 0.25, 0.25])):
        assert "not causal" in text.lower()
        assert "new has 67%" in text
        assert "routing.periods" in text


def test_too_few_sessions_are_said_to_be_too_few(both):
    sessions = sessions_of(dict.fromkeys("abcde", (0.5, 10)))
    planted = {"success": dict.fromkeys("abcde", 0.1)}
    page, terminal = both(summary_of(sessions, planted=planted))
    for text in (page, terminal):
        assert text.count("too few sessions to rank") == 1
        assert "at least 20 more" in text
        assert "Shell errors" in text
    assert "Planted" not in terminal


def test_a_switch_and_the_decision_are_shown_everywhere(both):
    team = Team(300, people=2, to_b=lambda team: team.day > 14)
    board = team.play(team.happens(0.7), words=team.either(10, 30)).board()
    summary = summary_of(sessions_of({"a": (0.5, 5)}), board=board, metrics=TEAM_METRICS)
    for text in (*both(summary), render_markdown(summary)):
        assert "From a to b, around 1970-01-15" in text
        assert "Person 2" in text
        assert "Words in the opening request" in text
        assert "nirboard allocate --allocation allocation.json --shares a=0.5,b=0.5" in text
