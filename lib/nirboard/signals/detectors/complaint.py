"""The person says that the work fails or is poor, or objects to the agent's conduct."""

from collections.abc import Iterator

from nirboard.config import Share
from nirboard.signals.detector import Finding
from nirboard.signals.language.labels import Classified
from nirboard.signals.language.phrases import Veto
from nirboard.signals.language.turn import Language, Turn
from nirboard.signals.specification import SignalSpec


class ComplaintOptions(Veto, frozen=True):
    pasted_error_score: Share


class Complaint(Classified):
    """An error pasted in answer to a report of finished work is a complaint, even with no words."""

    label = "complaint"
    kinds = ("user", "tool_result")  # a refusal can hold the person's words
    options = ComplaintOptions

    def __init__(self, signal: SignalSpec, language: Language) -> None:
        super().__init__(signal, language)
        self._pasted_error = ComplaintOptions.model_validate(signal.options).pasted_error_score

    def findings(self, turn: Turn) -> Iterator[Finding]:
        yield from super().findings(turn)
        if "error" in turn.marks and "report" in turn.follows:
            yield Finding("pasted_error", self._pasted_error)
