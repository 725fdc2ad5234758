"""The reasoning behind the page's parts, on rows made to order."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest

from nirboard.report.charts.frontier import Frontier
from nirboard.report.charts.scatter import Scatter
from nirboard.report.history import History
from nirboard.report.standings import Standings
from nirboard.report.summary import PastBoard
from nirboard.stats import Row
from nirboard.words import legible, short_names, width
from tests.report.summaries import METRICS, sessions_of, summary_of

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


@pytest.mark.parametrize(
    ("ranges", "best", "finding"),
    [
        ([(1, 1), (2, 2)], "a", "a is clearly best"),
        ([(1, 1), (2, 2)], None, "a has the best figure"),
        ([(1, 2), (1, 2), (3, 3)], None, "Tied for first: a, b"),
        ([(1, 2), (1, 2)], None, "No clear difference"),
        ([], None, "Not ranked"),
    ],
)
def test_a_finding_follows_the_rank_ranges(ranges, best, finding):
    rows = [
        replace(ROW, model="abc"[place], rank=place + 1, rank_best=low, rank_worst=high)
        for place, (low, high) in enumerate(ranges)
    ]
    assert Standings("success", METRICS.metrics["success"], rows, best=best).finding == finding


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
