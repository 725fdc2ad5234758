from dataclasses import replace
from xml.etree import ElementTree

import pytest

from nirboard.report.charts.pictures import pictures
from tests.report.summaries import AWKWARD, sessions_of, summary_of
from tests.stats.teams import METRICS, Team

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def summary():
    return summary_of(sessions_of({"good": (0.7, 400), "fair": (0.5, 400), "rare": (0.9, 20)}))


def words(picture):
    found = ElementTree.fromstring(picture).iter(f"{SVG}text")
    return ["".join(text.itertext()) for text in found]


def test_the_board_gives_each_rank_its_range_and_carries_its_caveats(summary):
    shown = words(pictures(replace(summary, simulated=True))["board.svg"])
    assert {"1 (1–1)", "2 (2–2)", "unranked", "good", "rare"} <= set(shown)
    assert shown[0].startswith("Simulated data.")
    assert "not causal" in " ".join(shown)


def test_only_ranked_models_are_set_against_their_cost(summary):
    shown = words(pictures(summary)["success-against-cost.svg"])
    assert {"good", "fair"} <= set(shown)
    assert "rare" not in shown


def test_without_verdicts_cost_is_set_against_the_metric_that_leads(summary):
    team = Team()
    replies = {"reactions": 2, "objections": team.happens(0.3)}
    board = team.play(team.happens(0.7), rated=0, cost=team.either(1.0, 2.0), **replies).board()
    unrated = replace(summary, board=board, metrics=METRICS, lead=[board.lead])
    assert "Right first time against cost" in words(pictures(unrated)["success-against-cost.svg"])


def test_a_picture_of_nothing_is_left_out(summary):
    assert list(pictures(summary_of(sessions_of({"lone": (0.5, 200)})))) == ["board.svg"]
    assert pictures(replace(summary, board=None)) == {}


def test_awkward_names_stay_text():
    drawn = pictures(summary_of(sessions_of(dict.fromkeys(AWKWARD, (0.5, 150)))))
    assert len(drawn) == 2
    for picture in drawn.values():
        assert not list(ElementTree.fromstring(picture).iter(f"{SVG}script"))
        assert "\u202e" not in picture.decode()
    assert {AWKWARD[0], "=1+1", "a\\u202eb\\u0007"} <= set(words(drawn["board.svg"]))
