"""From a day's look to the record and the allocation. None of it needs Spark."""

import json
from datetime import timedelta
from types import SimpleNamespace

import pytest

from nirboard.canary.decisions import DecisionFile, latest_looks
from nirboard.canary.result import CanaryResult
from nirboard.canary.rollout import Rollout
from nirboard.canary.trial import Trial
from nirboard.configuration import following
from nirboard.errors import InputError
from nirboard.experiment import Experiment, change, create, load
from nirboard.models import Models
from tests.logs import START

MODELS = Models.load()


def on(day):
    return START + timedelta(days=day)


class Days:
    """In the file, the candidate has a gateway's prefix that a board leaves off."""

    def __init__(self, home, settings):
        self.home, self.file, self.settings = home, home / "allocation.json", settings
        create(self.file, Experiment.begin({"a": 0.95, "openai/b": 0.05}, at=START))

    @property
    def share(self):
        return load(self.file).current.default.share("openai/b")

    def set(self, day, share):
        change(self.file, lambda e: e.with_shares({"a": 1 - share, "openai/b": share}, at=on(day)))

    def look(self, day, decision, *, holds=(), apply=True, today=None, newest=None, version=None):
        experiment = load(self.file)
        settings = following(self.settings, experiment, MODELS)
        trial = Trial.latest("b", "a", settings.routing, on(day))
        fresh = CanaryResult(
            candidate="b",
            incumbent="a",
            as_of=on(day),
            since=trial.start,
            decision=decision,
            reasons=["Because."],
            holds=list(holds),
            bounds=[],
            sessions={},
            more_sessions=None,
        )
        now, version = on(today or day), version or experiment.current.version
        rollout = Rollout(self.file, version, settings.canary, MODELS, now, on(newest or day - 1))
        return DecisionFile(self.home, trial, settings).settle(
            fresh, now, rollout if apply else None
        )


@pytest.fixture
def days(tmp_path, settings):
    return Days(tmp_path, settings)


def test_only_a_promotion_takes_the_last_step(days):
    shares = []
    for day, decision in [(2, "continue"), (4, "continue"), (6, "continue"), (8, "promote")]:
        days.look(day, decision)
        shares.append(days.share)
    assert shares == [0.25, 0.5, 0.5, 1]
    assert "canary of b against a: promote" in load(days.file).current.reason


@pytest.mark.parametrize("decision", ["continue", "promote"])
def test_a_second_run_that_day_takes_no_second_step(days, decision):
    assert days.look(2, decision).applied == "openai/b went from 5% to 25% (version 2)."
    again = days.look(2.5, decision)
    assert (again.applied, days.share) == (None, 0.25)
    assert "under 20 hours ago" in again.notes[-1]


@pytest.mark.parametrize(
    "obstacle",
    [{"apply": False}, {"holds": ["Not randomised."]}, {"newest": 0.5}, {"version": 7}],
)
def test_a_step_up_is_held(days, obstacle):
    before = days.file.read_bytes()
    assert days.look(5, "continue", **obstacle).applied is None
    assert days.file.read_bytes() == before


@pytest.mark.parametrize("decision", ["roll_back", "inconclusive"])
def test_nothing_holds_up_going_back(days, decision):
    days.look(0.1, decision, holds=["Not randomised."], version=7)
    assert days.share == 0


def test_the_first_decision_is_final_and_can_be_applied_later(days):
    days.look(2, "roll_back", apply=False)
    assert days.share == 0.05
    later = days.look(3, "promote")
    assert (later.decision, later.as_of, days.share) == ("roll_back", on(2), 0)
    assert days.look(4, "promote").applied is None
    assert latest_looks(days)[0].applied == later.applied


def test_a_promotion_climbs_until_later_sessions_object(days):
    days.look(2, "promote")
    days.look(4, "continue")
    assert days.share == 0.5
    doubted = days.look(6, "promote", holds=["A check failed."])
    assert (doubted.decision, days.share) == ("promote", 0.5)
    assert any("would not support another step" in note for note in doubted.notes)


def test_a_promotion_waits_for_sessions_that_cover_its_step(days):
    days.look(2, "promote")
    assert "do not yet cover" in days.look(3, "promote").notes[-1]
    assert days.share == 0.25


@pytest.mark.parametrize("steps", [1, 3])
def test_a_roll_back_overrides_a_promotion_even_at_the_last_step(days, steps):
    for step in range(steps):
        days.look(2 + 2 * step, "promote")
    assert days.share == {1: 0.25, 3: 1}[steps]
    back = days.look(8, "roll_back")
    assert (back.decision, load(days.file).current.default.shares) == ("roll_back", {"a": 1})
    assert "overrides the promotion" in back.reasons[-1]
    assert days.look(9, "promote").decision == "roll_back"


def test_a_roll_back_leaves_a_change_by_hand_alone(days):
    days.look(2, "promote")
    days.set(3, 1)
    assert (days.look(4, "roll_back").applied, days.share) == (None, 1)


@pytest.mark.parametrize(
    ("stored", "fresh", "stands", "share"),
    [
        ("roll_back", "promote", "roll_back", 0),
        ("promote", "continue", "promote", 0.25),
        ("promote", "roll_back", "roll_back", 0),
        ("continue", "continue", "continue", 0.25),
    ],
)
def test_a_canary_goes_on_from_a_record_of_the_first_format(days, stored, fresh, stands, share):
    days.look(2, stored, apply=False)
    [path] = (days.home / "canaries").glob("*.json")
    record = json.loads(path.read_text())
    del record["format"]
    path.unlink()
    path.with_name(f"{path.name[:16]}-{'0' * 16}.json").write_text(json.dumps(record))

    look = days.look(4, fresh)

    assert (look.decision, days.share) == (stands, share)
    assert not any("other rules" in note for note in look.notes)
    assert latest_looks(days)[0].decision == stands


def test_a_second_canary_is_not_bound_or_touched_by_the_first(days):
    days.look(2, "roll_back")
    days.set(10, 0.05)
    assert days.look(5, "roll_back", today=11).applied is None
    second = days.look(12, "continue")
    assert (second.decision, second.since, days.share) == ("continue", on(10), 0.25)
    assert [look.as_of for look in latest_looks(days)] == [on(12)]


def test_a_look_in_hindsight_cannot_promote_but_can_roll_back(days):
    days.look(5, "continue", apply=False)
    assert "changes nothing" in days.look(3, "promote", today=6).notes[-1]
    assert (days.share, latest_looks(days)[0].decision) == (0.05, "continue")
    days.look(4, "roll_back", today=6)
    assert days.share == 0


def test_new_rules_start_a_new_record_with_a_warning(days):
    days.look(2, "roll_back", apply=False)
    looser = days.settings.canary.model_copy(update={"margin": 0.1})
    days.settings = days.settings.model_copy(update={"canary": looser})
    look = days.look(3, "continue", apply=False)
    assert look.decision == "continue"
    assert "other rules" in look.notes[-1]


def test_a_damaged_record_stops_a_canary_and_not_a_report(days):
    days.look(2, "promote")
    next((days.home / "canaries").glob("*.json")).write_text("{")
    assert latest_looks(days) == latest_looks(SimpleNamespace(home=days.home / "none")) == []
    with pytest.raises(InputError, match="is damaged"):
        days.look(3, "continue")
