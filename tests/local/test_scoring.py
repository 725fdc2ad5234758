from dataclasses import replace

import pytest

from nirboard.config import ConfigFiles
from nirboard.events import BAD_COST, Event
from nirboard.local.scoring import Scoring, SessionReader
from nirboard.models import Models
from nirboard.privacy import RedactionRules
from nirboard.signals import Specification

MODELS = Models(
    prefixes=["vendor/"],
    suffixes=[],
    placeholders=["<synthetic>"],
    aliases={"fast": "a"},
    models={
        "a": {"prices": {"input": 1, "output": 2}},
        "b": {"prices": {"input": 10, "output": 20}},
    },
)
FILES = ConfigFiles()
SCORING = Scoring(
    FILES.load(Specification, "signals.yaml"),
    FILES.load(RedactionRules, "redaction.yaml"),
    models=MODELS,
)
READER = SessionReader(SCORING)
CALL = {"input_tokens": 10**6, "output_tokens": 10**6}


def reply(model=None, **fields):
    return {"kind": "assistant", "model": model, **CALL, **fields}


def score(*events):
    *_, counts = READER.score("s", [Event(**fields) for fields in events], {"native"})
    return counts


def cost(*events):
    counts = score(*events)
    return counts.cost if counts.has_cost else None


def test_a_model_that_fails_under_an_alias_is_the_model_that_answers():
    assert score({"kind": "api_error", "model": "fast"}).model == "a"
    counts = score(reply("vendor/a", assigned_model="fast"), reply("a"))
    assert (counts.model, counts.model_switches) == ("a", 0)


def test_a_fallback_is_priced_as_itself_and_counts_for_the_assigned_model():
    counts = score({"kind": "user", "assigned_model": "a"}, reply("b"))
    assert (counts.model, counts.model_switches, counts.cost) == ("a", 1, 30)


def test_each_call_is_priced_by_its_own_model_else_the_latest():
    assert cost(reply("a"), reply("b"), reply("a", subagent=True), {"kind": "usage", **CALL}) == 66


def test_a_placeholder_is_neither_ranked_nor_a_switch():
    notice = reply("<synthetic>", input_tokens=0, output_tokens=0)
    assert score(notice).model is None
    counts = score(notice, reply("a"), notice)
    assert (counts.model, counts.model_switches, counts.cost) == ("a", 0, 3)


def test_a_logged_cost_stands_and_the_other_calls_are_priced():
    counts = score(reply("a", cost_usd=0.5), reply("a"), {"kind": "outcome", "value": 1.0})
    assert (counts.cost, counts.costed_success) == (3.5, 1)


@pytest.mark.parametrize("order", [1, -1])
def test_nothing_is_added_to_a_logged_total(order):
    assert cost(*[reply("a"), reply("a"), {"kind": "meta", "cost_usd": 7.0}][::order]) == 7


@pytest.mark.parametrize(
    "events",
    [
        [reply("a"), reply("a-2")],
        [reply("a", cache_read_tokens=5)],
        [reply("a", input_tokens=None)],
        [reply("a"), {"kind": "usage", "cost_usd": 3.0}],
    ],
    ids=["unlisted", "no-cache-price", "output-only", "maybe-a-total"],
)
def test_a_cost_that_may_be_wrong_is_unknown(events):
    assert cost(*events) is None


def test_an_unreadable_cost_leaves_no_part_of_the_bill_standing():
    counts = score(
        reply("a"), reply("a", format="native", reason=BAD_COST), {"kind": "outcome", "value": 1.0}
    )
    assert (counts.cost, counts.graded_cost, counts.graded_success) == (0, 0, 0)
    assert [task.cost for task in counts.task_rows] == [None]


def test_an_edit_to_the_catalogue_rescores():
    assert replace(SCORING, models=None).digest() == replace(SCORING, models=Models.load()).digest()
    assert replace(SCORING, models=None).digest() != SCORING.digest()


def test_a_fault_in_reading_the_lake_is_not_blamed_on_a_reader():
    def events():
        yield Event(kind="user")
        raise OSError

    with pytest.raises(OSError):  # noqa: PT011
        list(READER.score("s", events(), {"native"}))
