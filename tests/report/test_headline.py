from dataclasses import replace

import pytest

from nirboard.report.headline import challenger, headline, leader, support
from nirboard.report.standings import Standings
from nirboard.stats import Row
from tests.report.summaries import METRICS

ROW = Row(metric="success", slice="all", model="a", sessions=500, status="unranked", raw=0.5)


def standings_of(rows, metric="success", is_causal=True):
    best = next((row.model for row in rows if row.rank_worst == 1 and is_causal), None)
    return Standings(metric, METRICS.metrics[metric], rows, best=best)


def ranked(*ranges):
    base = replace(ROW, status="ranked", nir=0.1, nir_low=0.05, nir_high=0.15)
    return [
        replace(base, model="abcdef"[place], rank=place + 1, rank_best=best, rank_worst=worst)
        for place, (best, worst) in enumerate(ranges)
    ]


@pytest.mark.parametrize(
    ("ranges", "sentence", "phrase"),
    [
        (
            [(1, 1), (2, 3), (2, 3)],
            "a ranks first of 3 on success, 10.0% better than the average model "
            "(95% interval 5.0% to 15.0%).",
            "a is clearly best",
        ),
        (
            [(1, 2), (1, 2), (3, 3)],
            "No model is clearly first on success: it could be a or b.",
            "a or b could be best",
        ),
        (
            [(1, 5)] * 5 + [(6, 6)],
            "No model is clearly first on success: it could be any of 5 models.",
            "any of 5 models could be best",
        ),
        (
            [(1, 2), (2, 2), (2, 3)],
            "a has the best estimate on success, but its rank could be anywhere from 1 to 2 of 3.",
            "a could be best",
        ),
        (
            [(1, 2), (1, 2)],
            "These sessions cannot tell the 2 ranked models apart on success.",
            "No clear difference",
        ),
    ],
)
def test_the_claim_follows_the_rank_ranges(ranges, sentence, phrase):
    standings = standings_of(ranked(*ranges))
    assert (headline(standings), leader(standings)) == (sentence, phrase)


def test_only_a_model_that_the_board_picked_ranks_first():
    standings = standings_of(ranked((1, 1), (2, 2)), is_causal=False)
    assert headline(standings).startswith("a had the best figure of 2 on success")
    assert leader(standings) == "a had the best figure"


def test_a_newcomer_that_looks_better_than_the_first_is_named():
    rows = [replace(row, points=0.05) for row in ranked((1, 1), (2, 2))]
    new = replace(ROW, model="new", status="provisional", nir=0.2, nir_low=0.1, nir_high=0.3)
    assert challenger(standings_of([*rows, replace(new, points=0.04)])) == ""
    assert support(standings_of([*rows, replace(new, points=0.1)])).endswith(
        "new has no rank, but its provisional estimate is better: +20.0% (+10.0% to +30.0%)."
    )


def test_a_withheld_nir_is_not_quoted():
    rows = [replace(row, nir=None) for row in ranked((1, 1), (2, 2))]
    assert headline(standings_of(rows, "api_error_rate")) == (
        "a ranks first of 2 on API errors, clear of every other ranked model."
    )


def test_unranked_models_are_not_compared():
    standings = standings_of([replace(ROW, model="b", raw=0.9), ROW])
    assert headline(standings) == "There is not enough comparable data to rank 2 models on success."
    assert [row.model for row in standings.ordered] == ["a", "b"]


def test_a_lone_model_gets_its_rate_and_interval():
    assert headline(standings_of([replace(ROW, value_low=0.4, value_high=0.6)])) == (
        "a stands at 50.0% on success (95% interval 40.0% to 60.0%), "
        "with no other model to compare."
    )
