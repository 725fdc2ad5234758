"""From a session's ordered events to its signals and counts. See docs/reference/signals.md."""

from nirboard.signals.detector import Detector, Finding, Moment, Signal
from nirboard.signals.scorer import Scorer, SessionScorer
from nirboard.signals.session import Session
from nirboard.signals.specification import SignalSpec, Specification

__all__ = [
    "Detector",
    "Finding",
    "Moment",
    "Scorer",
    "Session",
    "SessionScorer",
    "Signal",
    "SignalSpec",
    "Specification",
]
