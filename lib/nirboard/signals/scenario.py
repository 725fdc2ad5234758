"""A session's scenario, from its first message alone: nothing that the model did can move it."""

from pydantic import PositiveInt

from nirboard.config import Section
from nirboard.signals.language.remembering import remembering
from nirboard.signals.patterns import Pattern, utf8


class Cues(Section, frozen=True):
    strong: tuple[str, ...]
    weak: tuple[str, ...]


class Scenarios(Section, frozen=True):
    characters: PositiveInt
    strong_cue: PositiveInt
    otherwise: str
    cues: dict[str, Cues]


class ScenarioReader:
    def __init__(self, scenarios: Scenarios) -> None:
        self._scenarios = scenarios
        self._cues = [
            (name, points, Pattern(patterns))
            for name, cues in sorted(scenarios.cues.items())
            for points, patterns in ((scenarios.strong_cue, cues.strong), (1, cues.weak))
        ]
        self._best_cued = remembering(self._score_cues)

    def classify(self, message: str, *, supported: bool = True) -> str | None:
        """Each distinct cue scores. The lack of any means something only in a language we read."""
        opening = message[: self._scenarios.characters]
        if cued := self._best_cued(opening):
            return cued
        return self._scenarios.otherwise if supported and utf8(opening).strip() else None

    def _score_cues(self, opening: str) -> str | None:
        text = utf8(opening.lower())
        scores = dict.fromkeys(sorted(self._scenarios.cues), 0)
        for name, points, pattern in self._cues:
            scores[name] += points * len({text[start:end] for start, end in pattern.spans(text)})
        return max(scores, key=scores.__getitem__) if any(scores.values()) else None
