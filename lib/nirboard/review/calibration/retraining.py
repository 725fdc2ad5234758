"""Trains the classifier on a team's labels, and tests it on sessions that training left out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from nirboard.events import Event
from nirboard.review.calibration.accuracy import Accuracy, Checked, accuracy
from nirboard.review.labels import Guide, Label, as_labels, as_signals
from nirboard.review.settings import ReviewSettings
from nirboard.review.turns import ReviewTurn
from nirboard.signals import Scorer, Specification
from nirboard.signals.language.weights import LABELS, Weights


@dataclass(frozen=True)
class Retraining:
    """What the classifier was trained on, and how accurate it was before and after.

    `before` and `after` are measured on the same held-out turns.
    """

    by_people: int
    by_model: int
    held_out: int
    before: list[Accuracy]
    after: list[Accuracy]
    classifier: str | None  # the new weights' digest
    note: str | None = None


def retrain(
    turns: Mapping[int, ReviewTurn],
    labels: Iterable[Label],
    held_out: Sequence[Checked],
    spec: Specification,
    settings: ReviewSettings,
) -> tuple[Retraining, Weights | None]:
    """Train the classifier on the labels, and test the old and the new on held-out turns.

    No turn of a held-out session is trained on, whoever labelled it.
    """
    tests = [checked for checked in held_out if checked.event in turns]
    withheld = {turns[checked.event].session for checked in tests}
    weights = settings.calibration.example_weights
    taught = [
        label
        for label in labels
        if label.event in turns and label.session not in withheld and weights.get(label.labelled_by)
    ]
    by_people = sum(label.labelled_by == "people" for label in taught)
    sizes = by_people, len(taught) - by_people, len(tests)
    if len(taught) < (needed := settings.calibration.min_examples):
        note = f"retraining needs {needed} labelled turns that still have their text"
        return Retraining(*sizes, [], [], None, note), None
    trained = _train(taught, turns, spec, settings)
    before, after = (
        _test(tests, turns, Scorer(tried), settings.labels)
        for tried in (spec, spec.with_weights(trained))
    )
    return Retraining(*sizes, before, after, trained.digest()), trained


def _train(
    labels: Sequence[Label],
    turns: Mapping[int, ReviewTurn],
    spec: Specification,
    settings: ReviewSettings,
) -> Weights:
    from nirboard.signals.language.training import TurnExample, shipped_examples, train

    examples = shipped_examples()
    for label in sorted(labels, key=lambda label: label.event):
        causes = {s.name: s.cause for s in as_signals(label.labels or (), settings.labels)}
        turn, weight = turns[label.event], settings.calibration.example_weights[label.labelled_by]
        names = frozenset(causes).intersection(LABELS)
        examples.append(
            TurnExample(turn.text, turn.reply, names, weight, causes.get("confirmation"))
        )
    return train(examples, spec)


def _test(
    tests: Sequence[Checked], turns: Mapping[int, ReviewTurn], scorer: Scorer, guide: Guide
) -> list[Accuracy]:
    again = [replace(test, detected=_detect(turns[test.event], scorer, guide)) for test in tests]
    return [accuracy(again, name) for name, spec in guide.items() if spec.signal in LABELS]


def _detect(turn: ReviewTurn, scorer: Scorer, guide: Guide) -> frozenset[str]:
    session = scorer.start(turn.session)
    session.observe(Event(kind="user", text=turn.request))
    session.observe(Event(kind="assistant", text=turn.reply))
    signals = session.observe(Event(kind="user", text=turn.text))
    return as_labels(((signal.name, signal.cause) for signal in signals), guide)
