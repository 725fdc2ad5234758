"""Assignment and its history, on the standard library alone. See docs/guides/assignment.md."""

from nirboard.experiment.history import Assignment, Experiment, Period
from nirboard.experiment.split import SLOTS, Split, slot_of
from nirboard.experiment.store import Follower, change, create, load

__all__ = [
    "SLOTS",
    "Assignment",
    "Experiment",
    "Follower",
    "Period",
    "Split",
    "change",
    "create",
    "load",
    "slot_of",
]
