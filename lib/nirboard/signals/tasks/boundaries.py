"""Decides whether a person's turn starts on another goal."""

import re
from collections import deque
from typing import Final

from pydantic import PositiveInt

from nirboard.config import Section, Share
from nirboard.signals.detector import Moment
from nirboard.signals.language.topics import Topic, Topics, overlap
from nirboard.signals.language.turn import Language
from nirboard.signals.patterns import Pattern

_COMMAND: Final = re.compile(r"\s*/([\w:-]+)(?:\s|\Z)")


class Splitting(Section, frozen=True):
    """`tasks` in conf/signals.yaml, which explains each key."""

    fewest_words: PositiveInt
    turns_compared: PositiveInt
    most_shared: Share
    carries_on: tuple[str, ...]


class SplitRules:
    """The compiled rules, which all sessions share."""

    def __init__(self, splitting: Splitting, language: Language) -> None:
        self.limits = splitting
        self.topics = Topics(language)
        self.carries_on = Pattern(splitting.carries_on, language.terms)


class Boundaries:
    """Reads a session's turns in order.

    The agent's words and commits are invisible to it, as are turns that only order a commit.
    Otherwise a wordy model, or one that commits unasked, would get other tasks than its equal.
    """

    def __init__(self, rules: SplitRules) -> None:
        self._rules = rules
        self._recent: deque[Topic] = deque(maxlen=rules.limits.turns_compared)
        self._command: str | None = None
        self._has_request = False  # a greeting, or a command that opens a menu, asks nothing yet
        self._was_stopped = False

    def opens_task(self, moment: Moment) -> bool:
        """Take the session's next event, and say whether it is a turn that opens a task."""
        self._was_stopped |= "interrupt" in moment.found
        if not moment.said or moment.only_adopts:
            return False
        text = moment.event.text or ""
        command = found[1] if (found := _COMMAND.match(text)) else None
        topic = self._rules.topics.of(text[found.end() :] if found else text)
        differs = command != self._command if command else self._is_unrelated(topic)
        is_new = differs and self._has_request and self._may_open(moment)
        if is_new:
            self._has_request = False
        self._has_request |= len(topic) > 1
        self._recent.append(topic)
        self._command, self._was_stopped = command or self._command, False
        return is_new

    def _may_open(self, moment: Moment) -> bool:
        turn, agreed = moment.turn, moment.found.get("confirmation")
        if not turn or not turn.is_reaction or moment.objects or self._was_stopped:
            return False
        accepts_plan = agreed is not None and agreed.cause == "proposal"
        # "Yes, that works. Now ..." goes on to something else, however it begins.
        accepts_work = "adoption" in moment.found or (agreed and agreed.cause == "result")
        return bool(accepts_work) or not (
            accepts_plan or self._rules.carries_on.found_in(turn.text)
        )

    def _is_unrelated(self, topic: Topic) -> bool:
        limits, earlier = self._rules.limits, frozenset[str]().union(*self._recent)
        return len(topic) >= limits.fewest_words and overlap(topic, earlier) < limits.most_shared
