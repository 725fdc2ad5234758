"""The reasoning behind the page's parts, on rows made to order."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest

from nirboard.report import glance
from nirboard.report.charts.frontier import Frontier
from nirboard.report.charts.scatter import Scatter
from nirboard.report.history import History
from nirboard.report.outline import Outline
from nirboard.report.standings import Standings
from nirboard.report.summary import PastBoard
from nirboard.stats import Row
from nirboard.stats.findings import Generation, Movement, Trend
from nirboard.words import legible, short_names, width
from tests.report.summaries import METRICS, sessions_of, summary_of
from tests.report.surroundings import look

NOW = datetime(2026, 9, 27, tzinfo=UTC)
ROW = Row(metric="success", slice="all", model="a", sessions=500, status="ranked", raw=0.5, rank=1)


@pytest.fixture(scope="module")
def summary():
    models = {"a": (0.7, 600), "b": (0.7, 600), "c": (0.4, 600)}
    return summary_of(sessions_of(models, ("coding", "chat")), as_of=NOW)


def frontier_of(**offers):
    def standings(name, place):
        rows = [replace(ROW, model=m, value=offer[place]) for m, offer in offers.items()]
        return Standings(name, METRICS.metrics[name], rows)

    return Frontier.of(standings("success", 1), standings("cost", 0))


def test_the_frontier_holds_the_models_that_none_outdoes():
    frontier = frontier_of(
        dear=(9, 0.8), poor=(5, 0.4), cheap=(1, 0.4), twin=(1, 0.4), less=(1, 0.3)
    )
    assert {offer.model: offer.outdone_by for offer in frontier.offers} == {
        **dict.fromkeys(("cheap", "twin", "dear")),
        **dict.fromkeys(("less", "poor"), "cheap"),
    }


@pytest.mark.parametrize("costs", [[0, 0], [0, 1, 90], [2, 2], [1e-6, 40], range(1, 41)])
def test_a_scatter_keeps_points_inside_and_names_apart(costs):
    frontier = frontier_of(**{f"m{n}": (cost, 0.5 + n % 3 / 50) for n, cost in enumerate(costs)})
    chart = Scatter(frontier, 320, 320)
    assert all(chart.area.left < chart.x(cost) < chart.area.right for cost in costs)
    assert "m0" in chart.labels
    assert not any(a.box.touches(b.box) for a, b in combinations(chart.labels.values(), 2))


def history_of(summary, *boards, now):
    past = [
        PastBoard("run", NOW - timedelta(weeks=len(boards) - n), rows)
        for n, rows in enumerate(boards)
    ]
    later = PastBoard("later", NOW + timedelta(weeks=1), now)
    standings = Standings("success", METRICS.metrics["success"], now)
    return History.of(replace(summary, history=[*past, later]), standings)


def test_a_line_breaks_where_a_model_had_no_figure_and_ends_at_this_board(summary):
    known = [replace(ROW, nir=0.1)]
    history = history_of(summary, known, [ROW], known, now=known)
    assert [visit.joined for visit in history.lines["a"]] == [False, False, True]
    assert history.dates[-1] == NOW
    assert history_of(summary, now=known) is None


def test_a_line_never_mixes_the_two_kinds_of_nir(summary):
    plain, anchored = [replace(ROW, nir=0.1)], [replace(ROW, nir=0.1, anchored=0.3)]
    history = history_of(summary, plain, anchored, now=anchored)
    assert (history.figure, [v.mark.value for v in history.lines["a"]]) == ("anchored", [0.3, 0.3])
    assert history_of(summary, plain, now=anchored).figure == "nir"


def test_a_tie_is_called_a_tie(summary):
    outline = Outline.of(summary, summary.board)
    assert not glance.picks(outline, summary.board)
    first = glance.picks(outline, replace(summary.board, verdict="randomised"))[0]
    assert (sorted(first.answers), first.basis, first.clear) == (
        ["a", "b"],
        "Tied for first",
        False,
    )


def changes_of(summary, *movements, generations=(), **changes):
    trend = Trend(before="then", after="now", movements=list(movements), notes=[])
    board = replace(summary.board, trend=trend, generations=list(generations))
    summary = replace(summary, board=board, **changes)
    return glance.changes(summary, Outline.of(summary, board))


STILL = Movement(
    metric="success", model="a", figure="nir", before=-0.1, after=0.2, change=0.3, low=-0.1,
    high=0.7, moved=False, rank_before=3, rank_after=1, overtook=[], overtaken_by=[],
)  # fmt: skip


def test_only_a_tested_change_is_news(summary):
    step = {"metric": "success", "model": "a", "predecessor": "b", "indirect": False}
    unclear = Generation(**step, gain=0.1, low=-0.1, high=0.3)
    assert changes_of(summary, STILL, generations=[unclear]) == [
        "No model gained or lost ground on success, and no rank changed, beyond noise."
    ]
    real = replace(STILL, moved=True, overtook=["c"])
    worse = Generation(**step, gain=-0.1, low=-0.15, high=-0.05)
    assert changes_of(summary, real, generations=[worse]) == [
        "a gained ground on success, from -10.0% to +20.0% against the baseline, and overtook c.",
        "Over the whole window, a is 10.0 points of NIR behind its predecessor b on success.",
    ]


def test_a_change_in_another_metric_comes_with_its_doubt(summary):
    fell = replace(STILL, metric="reliability", moved=True, change=-0.1)
    assert changes_of(summary, STILL, fell)[1:] == [
        "On reliability, a lost ground; one metric in twenty moves by chance."
    ]


def test_a_canary_is_news_once(summary):
    canary = replace(look("a", "b"), as_of=NOW - timedelta(days=10))
    assert "roll back" in changes_of(summary, STILL, canaries=[canary])[-1]
    history = [PastBoard("run", NOW - timedelta(days=7), [])]
    assert len(changes_of(summary, STILL, canaries=[canary], history=history)) == 1


def test_short_names_differ_as_the_long_ones_do():
    long = "a-model-with-a-very-long-name"
    names = ["short", f"x/{long}-1", f"x/{long}-2", f"y/{long}-1", f"y/{long}-2", "通义千问" * 9]
    short = short_names(names, 20)
    assert len(set(short.values())) == len(names)
    assert short["short"] == "short"
    assert max(map(width, short.values())) <= 23


def test_a_name_cannot_turn_the_figures_after_it():
    assert legible("\u202ea 12%") == "\\u202ea 12%"
    assert legible("מודל טוב, 12%") == "מודל טוב\u200e, 12%"
