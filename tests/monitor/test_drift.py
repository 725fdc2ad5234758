"""The drift rule, on the files that `calibrate` saves."""

from dataclasses import fields
from datetime import timedelta
from types import SimpleNamespace

import pytest

from benchmarks.alert_traffic import END, METRICS
from nirboard.monitor.watch import watch
from nirboard.review.calibration.accuracy import Accuracy, Rate
from nirboard.review.calibration.record import Calibration
from nirboard.review.calibration.retraining import Retraining
from tests.monitor.rules import using


def calibrate(home, recall, *, drawn, made):
    """Times are in days before the run."""
    rate = Rate(recall, recall - 0.05, recall + 0.05, 300, 300.0)
    known = {
        "time": END - timedelta(made),
        "drawn": END - timedelta(drawn),
        "sample": str(drawn),
        "specification": "abc",
        "accuracy": [Accuracy("praise", None, None, rate)],
        "retraining": Retraining(0, 0, 0, [], [], None),
    }
    Calibration(**dict.fromkeys(field.name for field in fields(Calibration)) | known).save(home)


def watched(home):
    lake, gate = SimpleNamespace(exists=lambda _: False), SimpleNamespace(checks=[])
    run = {"started": END, "as_of": None, "metrics": METRICS, "board": None, "gate": gate}
    draft = SimpleNamespace(selection=SimpleNamespace(track="live"), **run)
    return watch(
        SimpleNamespace(home=home, config=None, lake=lake),
        draft,
        "live",
        using("detector_accuracy"),
    )


@pytest.mark.parametrize(("recall", "alerts"), [(0.5, 1), (0.88, 0)])
def test_the_two_newest_samples_are_compared(tmp_path, recall, alerts):
    calibrate(tmp_path, 0.2, drawn=60, made=1)
    calibrate(tmp_path, 0.9, drawn=30, made=29)
    calibrate(tmp_path, recall, drawn=3, made=2)
    calibrate(tmp_path, 0.1, drawn=-1, made=-2)
    found = watched(tmp_path)
    assert found.judged == ["detector_accuracy"]
    assert ["90.0% in the calibration before" in a.detail for a in found.alerts] == [True] * alerts


def test_one_sample_twice_or_a_damaged_file_is_not_judged(tmp_path):
    calibrate(tmp_path, 0.9, drawn=3, made=2)
    calibrate(tmp_path, 0.5, drawn=3, made=1)
    assert "no two calibrations" in watched(tmp_path).unjudged["detector_accuracy"]
    next(tmp_path.rglob("calibration.json")).write_text("{")
    assert "is damaged" in watched(tmp_path).unjudged["detector_accuracy"]
