"""Whether a session was a success, and on whose word."""

from collections.abc import Sequence
from typing import NamedTuple

from nirboard.events import UNJUDGED, VERDICT_KINDS, Event
from nirboard.signals.detector import Signal

OBJECTIONS = ("complaint", "correction")


class Verdict(NamedTuple):
    source: str
    success: float


class Verdicts:
    """The last verdict of each kind. A verifier outranks a button, and a button outranks words."""

    def __init__(self) -> None:
        self._logged: dict[str, Verdict] = {}
        self._spoken: Verdict | None = None

    def add(self, event: Event, signals: Sequence[Signal]) -> None:
        # A value on another scale, such as four stars, is no verdict: we cannot know the scale.
        if event.kind in VERDICT_KINDS and event.value is not None and 0 <= event.value <= 1:
            is_outranked = event.kind in self._logged and UNJUDGED in (event.hints or ())
            if not is_outranked:
                self._logged[event.kind] = Verdict(event.kind, float(event.value))
        if signals:
            self._spoken = _spoken(signals) or self._spoken

    def final(self) -> Verdict | None:
        return self._logged.get("outcome") or self._logged.get("feedback") or self._spoken


def _spoken(signals: Sequence[Signal]) -> Verdict | None:
    """Within one turn an objection wins: "the header is fixed, the footer is not" is no success."""
    causes = {signal.name: signal.cause for signal in signals}
    if not causes.keys().isdisjoint(OBJECTIONS):
        return Verdict("objection", 0.0)
    if causes.get("confirmation") == "result":
        return Verdict("confirmation", 1.0)
    if "adoption" in causes:
        return Verdict("adoption", 1.0)
    return None
