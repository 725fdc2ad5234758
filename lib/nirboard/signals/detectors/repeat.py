"""The person has to give the same instruction again."""

from collections import deque
from dataclasses import dataclass
from typing import Final

from pydantic import PositiveInt

from nirboard.config import Section, Share
from nirboard.signals.detector import Finding, Moment
from nirboard.signals.language.phrases import PhraseDetector
from nirboard.signals.language.topics import Topic, Topics
from nirboard.signals.language.turn import Language, Turn
from nirboard.signals.patterns import Pattern
from nirboard.signals.specification import SignalSpec

_ASKED: Final = "repeat"


class RepeatOptions(Section, frozen=True):
    turns: PositiveInt
    fewest_words: PositiveInt
    restated: Share
    routine: tuple[str, ...]


@dataclass(slots=True)
class Asked:
    answered: deque[Topic]
    waiting: Topic | None = None


class Repeat(PhraseDetector):
    """A turn that is sent again after a failed call or a stop was never answered, so is none."""

    kinds = ("user", "assistant", "interrupt")

    def __init__(self, signal: SignalSpec, language: Language) -> None:
        super().__init__(signal, language)
        self._options = RepeatOptions.model_validate(signal.options)
        self._routine = Pattern(self._options.routine, language.terms)
        self._topics = Topics(language)

    def detect(self, moment: Moment) -> Finding | None:
        if _ASKED not in moment.memory:
            moment.memory[_ASKED] = Asked(deque(maxlen=self._options.turns))
        asked, event = moment.memory[_ASKED], moment.event
        if moment.said:
            asked.waiting = self._instruction(moment.said, event.text or "")
            return super().detect(moment) or self._restated(asked)
        if event.kind == "assistant" and asked.waiting:
            asked.answered.append(asked.waiting)
        elif event.kind == "interrupt" and asked.answered:
            asked.answered.pop()
        asked.waiting = None
        return None

    def _instruction(self, turn: Turn, text: str) -> Topic | None:
        if not (turn.supported and turn.has_words) or self._routine.found_in(turn.text):
            return None
        topic = self._topics.of(text)
        return topic if len(topic) >= self._options.fewest_words else None

    def _restated(self, asked: Asked) -> Finding | None:
        """Nearly all of an earlier turn is said again, and it is at least half of this one."""
        now = asked.waiting or frozenset()
        shares = [len(now & old) / len(old) for old in asked.answered if len(now) <= 2 * len(old)]
        share = max(shares, default=0.0)
        return Finding("restated", round(share, 4)) if share >= self._options.restated else None
