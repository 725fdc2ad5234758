from datetime import timedelta
from pathlib import Path

import pyarrow as pa
import pytest

from nirboard.canary.cohort import find_cohort
from nirboard.canary.trial import Trial
from nirboard.config import ConfigFiles
from nirboard.errors import InputError
from tests.logs import START, at

SCHEMA = pa.schema(
    dict.fromkeys(("session", "model", "track", "scenario"), pa.string())
    | {"probability": pa.float64(), "started": pa.timestamp("us", "UTC")}
    | {"attributes": pa.map_(pa.string(), pa.string())}
)
HOOKED = {"attributes": {"allocation_version": "1"}}


def session(name, model, day, probability=None, **fields):
    started = None if day is None else START + timedelta(days=day)
    usual = {"track": "live", "scenario": "chat", "attributes": {}}
    return usual | fields | {
        "session": name, "model": model, "started": started, "probability": probability,
    }  # fmt: skip


@pytest.fixture
def cohort_of(spark):
    def find(rows, *, day, design="randomised", **routing):
        settings = ConfigFiles().settings({"routing": routing, "board": {"design": design}})
        as_of = START + timedelta(days=day)
        frame = spark.createDataFrame(pa.Table.from_pylist(rows, SCHEMA))
        found = find_cohort(frame, Trial.latest("b", "a", settings.routing, as_of), settings, as_of)
        return found, dict(frame.where(found.admits).select("session", found.odds).collect())

    return find


def test_a_second_canary_counts_its_own_ripe_assigned_sessions_by_their_odds(cohort_of):
    periods = [
        {"start": at(days=0), "shares": {"a": 0.5, "b": 0.5}},
        {"start": at(days=2), "shares": {"a": 1}},
        {"start": at(days=4), "shares": {"a": 0.45, "b": 0.05, "c": 0.5}},
        {"start": at(days=6), "shares": {"a": 0.25, "b": 0.25, "c": 0.5}},
    ]
    periods[3]["strata"] = {"work": {"a": 1}, "coding": {"a": 0.8, "b": 0.2}}
    rows = [
        session("first canary", "b", 1, 0.5, **HOOKED),
        session("paused", "a", 3, 1.0, **HOOKED),
        session("low", "a", 5, 0.45, **HOOKED),
        session("even", "b", 6, 0.25, **HOOKED),
        session("coding", "b", 7, 0.2, scenario="coding", **HOOKED),
        session("shut out", "a", 7, scenario="work", **HOOKED),
        session("third model", "c", 7, 0.5, **HOOKED),
        session("shadow", "b", 7, 0.25, track="shadow", **HOOKED),
        session("went round the hook", "b", 7),
        session("unripe", "a", 8.1, 0.25, **HOOKED),
        session("untimed", "a", None, 0.25, **HOOKED),
    ]
    cohort, odds = cohort_of(rows, day=9, periods=periods, stratum="scenario", file=Path("x"))
    assert odds == pytest.approx({"low": 0.1, "even": 0.5, "coding": 0.2})
    assert (cohort.size, cohort.waiting, cohort.newest) == (3, 1, START + timedelta(days=7))
    assert len(cohort.notes) == 5
    assert not cohort.is_complete


def test_logged_probabilities_give_the_start_the_odds_and_the_horizon(cohort_of):
    rows = [
        session("before", "a", 0, 1.0),
        session("first", "b", 10, 0.1),
        session("with it", "a", 10, 0.9),
        session("even", "a", 20, 0.5),
        session("past the horizon", "b", 38, 0.5),
    ]
    cohort, odds = cohort_of(rows, day=300)
    assert odds == pytest.approx({"first": 0.1, "with it": 0.1, "even": 0.5})
    assert cohort.is_complete


def test_beside_a_third_model_one_probability_does_not_give_the_odds(cohort_of):
    rows = [session(name, name, 0, p) for name, p in (("a", 0.6), ("b", 0.1), ("c", 0.3))]
    cohort, odds = cohort_of(rows, day=300)
    assert odds == {"a": None, "b": None}
    assert not cohort.is_complete  # old logs, which end before the horizon


def test_models_alone_give_no_shares(cohort_of):
    cohort, odds = cohort_of([session("a", "a", None), session("b", "b", None)], day=0)
    assert odds == {"a": None, "b": None}
    assert not cohort.trial.routing.periods
    assert "--shares allows a promotion" in cohort.notes[-1]


def test_a_misspelt_model_is_refused(cohort_of):
    with pytest.raises(InputError, match="no live session counts for b; they name B2, a"):
        cohort_of([session("a", "a", 0), session("b", "B2", 0)], day=3)
