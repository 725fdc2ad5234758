import secrets
from datetime import timedelta

import numpy as np
import pytest

from nirboard.config import ConfigFiles
from nirboard.configuration import Configuration
from nirboard.monitor.settings import AlertSettings
from nirboard.review.calibration.accuracy import Checked
from nirboard.review.calibration.proposal import write_proposal
from nirboard.review.calibration.retraining import retrain
from nirboard.review.calibration.weights import Rated, reweigh
from nirboard.review.labels import Label
from tests.review.samples import NOW, review_settings, turn


@pytest.fixture(scope="module")
def config():
    return Configuration.load()


@pytest.fixture(scope="module")
def metrics(config):
    weights = {"praise_rate": 2, "complaint_rate": 2, "correction_rate": 1}
    score = config.metrics.scores["satisfaction"].model_copy(update={"weights": weights})
    return config.metrics.model_copy(update={"scores": {"satisfaction": score}})


def rated(metrics, size, *, praise, complaint):
    """Model b is praised more and rated lower for other reasons. Nobody ever corrects."""
    rng = np.random.default_rng(0)
    for n in range(size):
        praised, complained = rng.random() < (0.2, 0.7)[n % 2], rng.random() < 0.4
        rating = 3.5 - n % 2 + praise * praised - complaint * complained + rng.normal(0, 0.4)
        row = dict.fromkeys(metrics.columns, 1) | {"model": "ab"[n % 2], "scenario": "chat"}
        row |= {"praises": praised, "complaints": complained, "corrections": 0}
        yield Rated(row, 1.0, round(rating))


def weigh(metrics, size=600, **effects):
    ratings = list(rated(metrics, size, **effects))
    return reweigh("satisfaction", metrics, ratings, min_ratings=200, seed=0)


def test_weights_follow_the_ratings_within_each_model(metrics):
    praise, complaint, correction = weigh(metrics, praise=0.5, complaint=1.5).weights
    assert praise.low < 0.25 * 0.8 < praise.high < complaint.low
    assert praise.after + complaint.after == pytest.approx(0.8)
    assert (correction.after, correction.low) == (0.2, None)


def test_few_or_unrelated_ratings_change_no_weight(metrics):
    few, unrelated = (
        weigh(metrics, 50, praise=1, complaint=1),
        weigh(metrics, praise=0, complaint=0),
    )
    assert (few.weights, unrelated.weights) == ([], [])
    assert "need 200" in few.note
    assert "do not clearly follow" in unrelated.note


@pytest.fixture(scope="module")
def retrained(config):
    """A team's code for a failure is to ask for tea. Only held-out turns ask for a lemon."""
    words = ["please make some tea", "now make the tea", "now add a footer"]
    turns = {n: turn(n, words[n % 3], session=str(n)) for n in range(60)}
    turns |= {n: turn(n, "can you add a lemon icon", session=str(n)) for n in range(60, 90)}
    said = {n: [] if "footer" in turns[n].text else ["complaint"] for n in turns}
    labels = [
        Label(event=n, session=str(n), labelled_by=by, time=NOW + timedelta(n), labels=said[n])
        for n, by in zip(turns, ["people", "model"] * 45, strict=True)
    ]
    same = {"model": "a", "weight": 1, "detected": frozenset()}
    held_out = [
        Checked(event=n, cluster=str(n), labelled=frozenset(said[n]), **same) for n in range(45, 90)
    ]
    settings = review_settings(calibration={"min_examples": 10})
    return retrain(turns, labels, held_out, config.signals, settings)


def test_a_retrained_classifier_learns_the_teams_words_but_not_the_held_out_ones(retrained):
    result, _ = retrained
    before, after = ({a.label: a.recall for a in rows} for rows in (result.before, result.after))
    assert (result.by_people, result.by_model, result.held_out) == (23, 22, 45)
    assert (before["complaint"].value, after["complaint"].value) == (0, 10 / 40)


def test_a_proposal_keeps_the_teams_own_settings_and_touches_none(
    tmp_path, config, metrics, retrained
):
    own, changed = tmp_path / "own", "signals: {praise: {threshold: 0.7}}\n"
    own.mkdir()
    (own / "nirboard.yaml").write_text("board: {window: 7d}\n")
    (own / "signals.yaml").write_text(changed)
    reweighing = weigh(metrics, praise=0.5, complaint=1.5)
    folder = write_proposal(
        tmp_path / "new", ConfigFiles.at(own), metrics, retrained[1], [reweighing]
    )
    proposed = Configuration.load(folder)
    assert proposed.signals.weights().digest() == retrained[0].classifier
    assert proposed.signals.signals["praise"].threshold == 0.7
    assert proposed.settings.board.window == "7d"
    assert proposed.metrics.scores["satisfaction"].weights["correction_rate"] == 0.2
    assert (own / "signals.yaml").read_text() == changed


def test_with_too_little_to_go_on_nothing_is_proposed(tmp_path, config):
    result, classifier = retrain({}, [], [], config.signals, review_settings())
    assert "needs 200" in result.note
    assert write_proposal(tmp_path / "new", config.files, config.metrics, classifier, []) is None
    assert not (tmp_path / "new").exists()


def test_a_proposal_keeps_the_alert_rules_but_not_the_webhooks_address(tmp_path, metrics):
    own, address = tmp_path / "own", f"https://hooks.example.com/{secrets.token_hex()}"
    own.mkdir()
    alerts = f"# was {address}\nuse: [cost]\nwebhook: {{url: '{address}', format: slack}}\n"
    (own / "alerts.yaml").write_text(alerts)
    reweighing = weigh(metrics, praise=0.5, complaint=1.5)
    folder = write_proposal(tmp_path / "new", ConfigFiles.at(own), metrics, None, [reweighing])
    assert not any(address in file.read_text() for file in folder.iterdir())
    proposed = ConfigFiles.at(folder).load(AlertSettings, "alerts.yaml")
    assert (proposed.use, proposed.webhook.format) == (("cost",), "slack")
