"""The person says that a result is right, or accepts a proposal."""

from dataclasses import replace

from nirboard.config import Share
from nirboard.signals.detector import Finding, Reading
from nirboard.signals.language.labels import Classified
from nirboard.signals.language.phrases import Veto
from nirboard.signals.language.turn import Language, Turn
from nirboard.signals.patterns import Pattern
from nirboard.signals.specification import SignalSpec


class ConfirmationOptions(Veto, frozen=True):
    sure_of_result: Share
    reserved_by: tuple[str, ...]
    ambiguous: frozenset[str]


class Confirmation(Classified):
    """A false result makes a false success, so every doubt is settled against `result`."""

    label = "confirmation"
    options = ConfirmationOptions

    def __init__(self, signal: SignalSpec, language: Language) -> None:
        super().__init__(signal, language)
        self._options = options = ConfirmationOptions.model_validate(signal.options)
        self._reserved = Pattern(options.reserved_by, language.terms)

    def cause(self, turn: Turn, reading: Reading) -> str | None:
        if ruled := reading.findings.get(self.label):
            return ruled.cause
        of_result = reading.probabilities["result"]
        if of_result < 0.5 or _awaits_approval(turn):
            return "proposal"
        sure = of_result * reading.probabilities[self.label] >= self._options.sure_of_result
        return "result" if sure and not self._reserved.found_in(turn.text) else "partial"

    def judge(self, turn: Turn) -> Finding | None:
        findings = list(self.findings(turn))
        if not findings:
            return None
        results = [finding for finding in findings if finding.cause == "result"]
        proposals = [finding for finding in findings if finding.cause != "result"]
        if results and self._reserved.found_in(turn.text):
            return replace(results[0], cause="partial")
        if plain := [finding for finding in results if finding.rule not in self._options.ambiguous]:
            return plain[0]
        if results and (proposals or _awaits_approval(turn)):
            return replace(results[0], cause="proposal")
        return next(iter(results + proposals), None)


def _awaits_approval(turn: Turn) -> bool:
    """An offer that closes a report of finished work leaves the work as what is being judged."""
    return "proposal" in turn.follows and "report" not in turn.follows
