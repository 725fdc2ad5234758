"""A few seeds of the table of wrong decisions, from raw logs."""

import pytest

from benchmarks.decision_traffic import KINDS
from benchmarks.decisions import line_of, trial


@pytest.mark.parametrize(
    "name",
    [
        "equal, 25 sessions a model", "better, 6 people", "better, never rated",
        "equal, commits by itself", "equal, longer sessions", "favourites, 6 people",
        "a failing script", "a harder repository", "quick failures, late ramp",
    ],
)  # fmt: skip
def test_no_wrong_model_is_named_and_a_plain_gain_is_found(name):
    kind, result = KINDS[name], trial(KINDS[name], seed=0)
    assert (result["winner"], result["first"]) == (kind.better, kind.better)
    assert kind.better or result["covers"]


def test_the_table_counts_a_wrong_winner():
    trials = [
        {"winner": w, "first": "b", "covers": False, "seconds": 1} for w in ("a", "b", None, "a")
    ]
    assert line_of("x", KINDS["better, 6 people"], trials) == (
        "| x (must find) | randomised | 4 | 25% | 50% | 100% |  | 1.0 |"
    )
