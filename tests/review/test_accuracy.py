import numpy as np
import pytest
from scipy.stats import binomtest

from nirboard.review.calibration.accuracy import Checked, accuracy, accuracy_by_model, drift


def checked(detected, labelled, *, cluster, model="a", weight=1.0):
    said = [frozenset({"praise"} if flag else ()) for flag in (detected, labelled)]
    return Checked(
        event=0,
        model=model,
        cluster=str(cluster),
        weight=weight,
        detected=said[0],
        labelled=said[1],
    )


def found(right, of, **fields):
    model = fields.get("model", "a")
    return [checked(True, n < right, cluster=(model, n), **fields) for n in range(of)]


@pytest.mark.parametrize("right", [0, 150, 200])
def test_independent_turns_get_wilsons_interval(right):
    rate = accuracy(found(right, 200), "praise").precision
    expected = binomtest(right, 200).proportion_ci(method="wilson")
    assert (rate.low, rate.high) == pytest.approx(expected, abs=1e-3)


def test_a_model_that_was_sampled_thinly_weighs_more():
    turns = found(9, 10, model="busy", weight=90) + found(1, 10, model="rare", weight=10)
    rows = accuracy_by_model(turns, ["praise"])
    assert {row.model: row.precision.value for row in rows} == pytest.approx(
        {None: 0.82, "busy": 0.9, "rare": 0.1}
    )


def test_repeating_each_persons_turn_adds_no_certainty():
    once, often = (accuracy(found(30, 40) * n, "praise").precision for n in (1, 10))
    assert (often.low, often.high) == pytest.approx((once.low, once.high))


def test_a_rate_with_no_turns_is_missing_and_one_turn_says_little():
    row = accuracy([checked(False, True, cluster=1)], "praise")
    assert (row.precision, row.recall.value) == (None, 0)
    assert row.recall.high > 0.75


def test_intervals_cover_the_truth_with_unequal_weights_and_clustered_errors():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(400):
        turns = [
            checked(True, rng.random() < chance, cluster=person, weight=1 + 9 * (person % 2))
            for person, chance in enumerate(rng.beta(1.5, 0.5, 40))
            for _ in range(1 + person % 5)
        ]
        rate = accuracy(turns, "praise").precision
        covered += rate.low <= 0.75 <= rate.high
    assert covered / 400 >= 0.92


@pytest.mark.parametrize(("right", "drifted"), [(150, False), (110, True)])
def test_drift_is_a_change_beyond_chance(right, drifted):
    before, after = (accuracy_by_model(found(n, 200), ["praise"]) for n in (160, right))
    assert {c.measure: c.drifted for c in drift(before, after)} == {
        "precision": drifted,
        "recall": False,
    }
