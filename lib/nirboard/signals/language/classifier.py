"""Weighs a turn's wording together with the rules that hold in it."""

from collections.abc import Mapping

from nirboard.signals.detector import Detector, Finding, Reading
from nirboard.signals.language.features import Features, features
from nirboard.signals.language.phrases import PhraseDetector
from nirboard.signals.language.turn import Turn
from nirboard.signals.language.weights import HEADS, LABELS, OBJECTION, OBJECTIONS, Weights


class Rules:
    """The rules of the four labels, whose findings are among the classifier's features."""

    def __init__(self, detectors: Mapping[str, Detector]) -> None:
        self._detectors = {
            label: detector
            for label in LABELS
            if isinstance(detector := detectors.get(label), PhraseDetector)
        }

    def findings(self, turn: Turn) -> dict[str, Finding]:
        judged = ((label, detector.judge(turn)) for label, detector in self._detectors.items())
        return {label: finding for label, finding in judged if finding}


def rule_names(findings: Mapping[str, Finding]) -> list[str]:
    return [f"{label}.{finding.rule}" for label, finding in findings.items()]


def describe(turn: Turn, findings: Mapping[str, Finding]) -> Features:
    return features(turn, rule_names(findings))


class Classifier:
    def __init__(self, rules: Rules, weights: Weights) -> None:
        self._rules = rules
        self._weights = weights

    def read(self, turn: Turn) -> Reading:
        """Give the rules that hold in a turn, and the probability of each of `HEADS`."""
        findings = self._rules.findings(turn)
        chances = dict.fromkeys(HEADS, 0.0)
        if turn.has_words:
            chances = _named(self._weights.probabilities(describe(turn, findings)))
        for name, (label, finding) in zip(rule_names(findings), findings.items(), strict=True):
            # A rule that was added since training has no weight, so its own score speaks for it.
            if name not in self._weights.rules or not turn.has_words:
                chances[label] = max(chances[label], finding.score)
        chances[OBJECTION] = max(chances[label] for label in OBJECTIONS)
        return Reading(findings, chances)


def _named(chances: dict[str, float]) -> dict[str, float]:
    """Give the objection's probability to the likelier of complaint and correction.

    Whether a turn objects is far easier to tell than how, so the two never split the evidence.
    """
    if (objection := chances.get(OBJECTION)) is None:
        return chances
    likelier, other = sorted(OBJECTIONS, key=lambda label: -chances[label])
    return chances | {likelier: objection, other: min(chances[other], objection)}
