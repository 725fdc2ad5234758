"""Whether a session was a success, and on whose word."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from nirboard.events import UNJUDGED, VERDICT_KINDS, Event
from nirboard.signals.detector import OBJECTIONS, Signal

_TURNS_TO_RETRACT: Final = 2


class Verdict(NamedTuple):
    source: str
    success: float


class Verdicts:
    """The last verdict of each kind. A verifier outranks a button, and a button outranks words."""

    def __init__(self) -> None:
        self._logged: dict[str, Verdict] = {}
        self._spoken: Verdict | None = None
        self._turns_since = 0
        self.last_logged_at: int | None = None

    def add(self, event: Event, signals: Sequence[Signal]) -> None:
        """Take the session's next event. What became of a commit judges its task, not the model."""
        if event.work:
            return
        # A value on another scale, such as four stars, is no verdict: we cannot know the scale.
        if event.kind in VERDICT_KINDS and event.value is not None and 0 <= event.value <= 1:
            is_outranked = event.kind in self._logged and UNJUDGED in (event.hints or ())
            if not is_outranked:
                self._logged[event.kind] = Verdict(event.kind, float(event.value))
            if event.time is not None:
                self.last_logged_at = max(event.time, self.last_logged_at or event.time)
        self._turns_since += event.kind == "user" and not event.subagent
        if signals and (said := spoken(signals)) and (said.success or not self._is_settled()):
            self._spoken, self._turns_since = said, 0

    def _is_settled(self) -> bool:
        """Whether the work was accepted so long ago that an objection is to something else."""
        return bool(self._spoken and self._spoken.success) and self._turns_since > _TURNS_TO_RETRACT

    def logged(self) -> Verdict | None:
        """Give the outcome, else the rating."""
        return self._logged.get("outcome") or self._logged.get("feedback")

    def final(self) -> Verdict | None:
        """Give the logged verdict, else the person's last word on the work."""
        return self.logged() or self._spoken


def spoken(signals: Sequence[Signal]) -> Verdict | None:
    """Read the verdict in one turn's signals.

    An objection wins: "the header is fixed, the footer is not" is no success.
    """
    causes = {signal.name: signal.cause for signal in signals}
    if not causes.keys().isdisjoint(OBJECTIONS):
        return Verdict("objection", 0.0)
    if causes.get("confirmation") == "result":
        return Verdict("confirmation", 1.0)
    if "adoption" in causes:
        return Verdict("adoption", 1.0)
    return None
