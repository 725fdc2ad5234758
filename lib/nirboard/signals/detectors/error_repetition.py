"""The model makes a mistake that the person has already pointed out."""

from collections import deque
from typing import Final

from pydantic import PositiveInt

from nirboard.config import Section, Share
from nirboard.signals.detector import OBJECTIONS, Finding, Moment
from nirboard.signals.language.phrases import PhraseDetector
from nirboard.signals.language.topics import Topics, overlap
from nirboard.signals.language.turn import Language
from nirboard.signals.specification import SignalSpec

_OBJECTED: Final = "error_repetition"


class ErrorRepetitionOptions(Section, frozen=True):
    objections: PositiveInt
    fewest_words: PositiveInt
    same_subject: Share


class ErrorRepetition(PhraseDetector):
    """Only a second objection can be one: the first "still broken" is about the person's bug."""

    builds_on = OBJECTIONS

    def __init__(self, signal: SignalSpec, language: Language) -> None:
        super().__init__(signal, language)
        self._options = ErrorRepetitionOptions.model_validate(signal.options)
        self._topics = Topics(language)

    def detect(self, moment: Moment) -> Finding | None:
        if not (moment.objects and moment.turn and moment.turn.is_reaction):
            return None
        options, topic = self._options, self._topics.of(moment.turn.text.decode())
        earlier = moment.memory.setdefault(_OBJECTED, deque(maxlen=options.objections))
        akin = [old for old in earlier if len(topic & old) >= options.fewest_words]
        shares = [overlap(topic, old) for old in akin]
        finding = super().detect(moment) if earlier else None
        earlier.append(topic)
        if not finding and (share := max(shares, default=0.0)) >= options.same_subject:
            return Finding("same_subject", round(share, 4))
        return finding
