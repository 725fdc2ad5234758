"""Defines a label, and translates between labels and signals."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from nirboard.review.settings import Labeller, LabelSpec
from nirboard.signals import Signal

Draw = Literal["random", "uncertain", "task"]
Guide = Mapping[str, LabelSpec]


@dataclass(frozen=True, kw_only=True)
class Label:
    """A row of `labels`: all that one labeller said of one turn. The latest row stands.

    Where `draw` is `task`, it is of the task that the event opened.
    """

    event: int
    session: str
    labelled_by: Labeller
    time: datetime
    labels: list[str] | None  # empty if none applies; None if the judge gave no usable answer
    ratings: dict[str, int] = field(default_factory=dict)  # of the session, on its last turn
    sample: str | None = None
    draw: Draw | None = None
    probability: float | None = None  # the chance that its session or task had of being drawn
    turns: int | None = None  # of a task when it was labelled; the label lapses if it goes on
    prompt: str | None = None  # a digest of what the judge was told, and of its model


def as_labels(signals: Iterable[tuple[str, str | None]], guide: Guide) -> frozenset[str]:
    """Return the labels that the detectors would give, from each signal's name and cause."""
    return frozenset(
        label
        for name, cause in signals
        for label, spec in guide.items()
        if spec.signal == name and spec.cause in (None, cause)
    )


def as_signals(labels: Iterable[str], guide: Guide) -> list[Signal]:
    """Return the signals that a detector would find if it agreed with the labels."""
    specs = [guide[label] for label in labels if label in guide]
    # A turn has one signal of each name, and a confirmed result outranks an accepted proposal.
    causes = {spec.signal: spec.cause for spec in sorted(specs, key=lambda s: s.cause == "result")}
    return [Signal(0, name, cause, 1.0, "label") for name, cause in causes.items()]
