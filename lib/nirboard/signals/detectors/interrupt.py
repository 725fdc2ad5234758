"""The person stops the agent, or refuses one of its calls."""

from typing import Final

from nirboard.config import Section, Share
from nirboard.signals.detector import FAILURES, Finding, Moment
from nirboard.signals.language.turn import Language
from nirboard.signals.specification import SignalSpec

_STOPPED: Final = "interrupt"


class InterruptOptions(Section, frozen=True):
    score: Share


class Interrupt:
    """One press of a key can refuse several calls and log a stop as well. It counts once."""

    kinds = ("assistant", "tool_call", "tool_result", "interrupt")
    builds_on = FAILURES

    def __init__(self, signal: SignalSpec, _language: Language) -> None:
        self._score = InterruptOptions.model_validate(signal.options).score

    def detect(self, moment: Moment) -> Finding | None:
        kind, failure = moment.event.kind, moment.failure
        if kind in ("assistant", "tool_call"):
            moment.memory[_STOPPED] = False
            return None
        by_person = kind == "interrupt" or (failure and failure.cause == "user")
        if not by_person or moment.memory.get(_STOPPED):
            return None
        moment.memory[_STOPPED] = True
        refused = failure and failure.rule == "declined"
        return Finding("refused" if refused else "stopped", self._score)
