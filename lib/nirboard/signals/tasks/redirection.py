"""The person stops the agent, or refuses one of its calls, to say what it should do instead."""

from dataclasses import dataclass
from typing import Final

from pydantic import PositiveInt

from nirboard.config import Section, Share
from nirboard.events import REPLY_KINDS
from nirboard.signals.detector import Finding, Moment
from nirboard.signals.language.topics import Topic, Topics
from nirboard.signals.language.turn import Language
from nirboard.signals.patterns import Pattern
from nirboard.signals.specification import SignalSpec

REDIRECTION: Final = "redirection"


class RedirectionOptions(Section, frozen=True):
    score: Share
    fewest_words: PositiveInt
    restated: Share
    resumes: tuple[str, ...]


@dataclass(slots=True)
class _Exchange:
    asked: Topic = frozenset()
    has_begun: bool = False
    is_stopped: bool = False


class Redirection:
    """A prompt that is stopped before any work, or sent again, was the person's own slip."""

    kinds = ("user", "assistant", "tool_call", "tool_result", "interrupt")
    builds_on = ("interrupt", "adoption", "confirmation")

    def __init__(self, signal: SignalSpec, language: Language) -> None:
        self._options = RedirectionOptions.model_validate(signal.options)
        self._resumes = Pattern(self._options.resumes, language.terms)
        self._topics = Topics(language)

    def detect(self, moment: Moment) -> Finding | None:
        exchange, event = moment.memory.get(REDIRECTION), moment.event
        if exchange is None:
            exchange = moment.memory[REDIRECTION] = _Exchange()
        if event.kind in REPLY_KINDS and not event.subagent:
            exchange.has_begun, exchange.is_stopped = True, False
        exchange.is_stopped |= exchange.has_begun and "interrupt" in moment.found
        if not (turn := moment.said or moment.turn):
            return None
        topic = self._topics.of(event.text or "" if moment.said else turn.text.decode())
        moment.memory[REDIRECTION] = _Exchange(topic)
        if exchange.is_stopped and self._steers(moment, topic, exchange.asked):
            return Finding("after_stop" if moment.said else "in_refusal", self._options.score)
        return None

    def _steers(self, moment: Moment, topic: Topic, asked: Topic) -> bool:
        turn, options = moment.turn, self._options
        if not turn or not turn.supported or len(topic) < options.fewest_words:
            return False
        is_resent = bool(asked) and len(topic & asked) >= options.restated * len(asked)
        agrees = not moment.found.keys().isdisjoint(("adoption", "confirmation"))
        only_asks = all(sense.mood == "question" for sense in turn.senses())
        return not (is_resent or agrees or only_asks or self._resumes.found_in(turn.text))
