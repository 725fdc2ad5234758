import numpy as np
import pyarrow as pa
import pytest

from nirboard.config import ConfigFiles
from nirboard.review.calibration.correction import (
    LabelCorrection,
    Observation,
    by_people,
    correctable,
)
from nirboard.review.calibration.labelled import LabelledSample
from nirboard.review.labels import Label
from nirboard.stats import ArrowSessions, Columns, Metrics, leaderboard
from tests.review.samples import NOW, SETTINGS, sample

METRICS = ConfigFiles().load(Metrics, "metrics.yaml")
CONFIRMED = METRICS.metrics["confirmed_rate"]

MODELS = ("slighted", "b", "c", "d")
RATES = np.array([0.53, 0.51, 0.49, 0.47])
RECALLS = np.array([0.65, 0.9, 0.9, 0.9])
TRUE_NIR = dict(zip(MODELS, RATES / RATES.mean() - 1, strict=True))


def simulated_boards(rng, statistics, size=3000, labelled=100):
    """The detector misses more of the best model's successes. Models differ in traffic."""
    model = rng.choice(4, size, p=[0.2, 0.4, 0.2, 0.2])
    truth = (rng.random(size) < RATES[model]).astype(float)
    detected = (rng.random(size) < np.where(truth, RECALLS[model], 0.05)).astype(float)
    correction = LabelCorrection.fit(
        [
            Observation(str(n), detected[n], truth[n], labelled / len(own))
            for own in (np.flatnonzero(model == m) for m in range(4))
            for n in rng.choice(own, labelled, replace=False)
        ]
    )
    errors = np.array([correction.errors.get(str(n), 0) for n in range(size)])
    metrics = Metrics(metrics={"rate": CONFIRMED.changed(requires=(), denominator=None)}, scores={})

    def sessions(success, *corrected):
        columns = {"model": np.array(MODELS)[model], "session": range(size), "confirmed": success}
        return ArrowSessions(pa.table(columns), Columns(session="session", corrected=corrected))

    corrected = correction.apply(detected, 1, errors)
    sides = sessions(detected), sessions(corrected, "confirmed")
    return [leaderboard(side, metrics, statistics).rows for side in sides]


def test_the_corrected_interval_covers_the_truth_that_a_biased_detector_misses(settings):
    rng, statistics = np.random.default_rng(0), settings.statistics
    statistics = statistics.model_copy(update={"replicates": 200})
    detector, corrected = zip(*(simulated_boards(rng, statistics) for _ in range(150)), strict=True)

    def coverage(boards, models):
        rows = [row for board in boards for row in board if row.model in models]
        return np.mean([row.nir_low <= TRUE_NIR[row.model] <= row.nir_high for row in rows])

    assert coverage(detector, ["slighted"]) < 0.05
    assert coverage(corrected, ["slighted"]) >= 0.91
    assert 0.925 <= coverage(corrected, MODELS) <= 0.98
    estimates = [row.nir for board in corrected for row in board if row.model == "slighted"]
    assert np.mean(estimates) == pytest.approx(TRUE_NIR["slighted"], abs=0.02)


def test_a_session_is_its_label_when_all_are_labelled_and_unchanged_when_it_could_not_be():
    pairs = [(0, 0), (0, 1), (1, 1), (1, 0), (1, 1)]
    correction = LabelCorrection.fit(
        [Observation(str(n), *pair, 1) for n, pair in enumerate(pairs)]
    )
    values = [correction.apply(f, 1, correction.errors[str(n)]) for n, (f, _) in enumerate(pairs)]
    assert values == pytest.approx([y for _, y in pairs])
    assert correction.apply(1, 0, 0) == 1


@pytest.mark.parametrize(
    ("turns", "success"),
    [
        ([["complaint"], ["confirmation"]], 1),
        ([["adoption"], []], 1),
        ([["confirmation", "go_ahead"]], 1),
        ([["confirmation"], ["correction"]], 0),
        ([["confirmation", "complaint"]], 0),
        ([["go_ahead"], ["praise"]], 0),
    ],
)
def test_labels_make_a_success_as_signals_do(turns, success):
    assert by_people(turns, SETTINGS.labels)["confirmed"] == success


def test_only_metrics_that_the_labels_settle_are_corrected():
    names = {"confirmed_rate", "praise_rate", "complaint_rate", "correction_rate"}
    assert set(correctable(METRICS, SETTINGS.labels).metrics) == names
    assert set(correctable(METRICS, {"p": SETTINGS.labels["praise"]}).metrics) == {"praise_rate"}


@pytest.fixture
def partly_labelled():
    """Of five sessions, the second is half done, the fourth is gone and the last not reached."""
    drawn = sample((0.1, 1), (0.1, 2, 3), (0.1, 4), (0.1, 5), (0.1, 6), (None, 7))
    labels = {
        n: Label(event=n, session=str(n), labelled_by="people", time=NOW, labels=["confirmation"])
        for n in (1, 2, 4, 5, 7)
    }
    row = {
        "model": "a",
        "user_id": None,
        "confirmed": 0.0,
        "has_witness": 1,
        "verdict_source": None,
    }
    rows = {n: row | {"session": str(n)} for n in (1, 2, 3, 4, 6)}
    rows[4]["verdict_source"] = "outcome"
    return LabelledSample(drawn, labels, {}, rows, {"a": 40, "b": 3})


def test_the_finished_sessions_stand_for_all_of_their_models(partly_labelled):
    turns = partly_labelled.random_turns()
    assert {turn.event: turn.weight for turn in turns} == pytest.approx({1: 20, 4: 20})
    assert [turn.event for turn in partly_labelled.uncertain_turns()] == [7]
    assert (partly_labelled.skipped, partly_labelled.gone) == (1, 1)
    assert (partly_labelled.short_of(2), partly_labelled.short_of(3)) == (["b"], ["a", "b"])


def test_labels_do_not_overrule_a_logged_outcome(partly_labelled):
    assert partly_labelled.observations(CONFIRMED, SETTINGS.labels) == [
        Observation("1", 0.0, 1.0, pytest.approx(0.05))
    ]
