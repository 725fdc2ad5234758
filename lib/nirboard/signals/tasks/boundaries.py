"""Decides whether a person's turn starts on another goal."""

from collections import deque

from pydantic import PositiveInt

from nirboard.config import Section, Share
from nirboard.signals.detector import Moment
from nirboard.signals.language.topics import Topic, Topics, overlap


class Splitting(Section, frozen=True):
    """`tasks` in conf/signals.yaml, which explains each key."""

    fewest_words: PositiveInt
    turns_compared: PositiveInt
    most_shared: Share


class Boundaries:
    """Reads a session's turns in order.

    Commits, and turns that only order one, are invisible to it. Otherwise a model that commits
    unasked would get other tasks than one that waits to be told.
    """

    def __init__(self, splitting: Splitting, topics: Topics) -> None:
        self._splitting, self._topics = splitting, topics
        self._recent: deque[Topic] = deque(maxlen=splitting.turns_compared)
        self._was_stopped = False

    def opens_task(self, moment: Moment) -> bool:
        """Take the session's next event, and say whether it is a turn that opens a task."""
        self._was_stopped |= "interrupt" in moment.found
        if not moment.said or moment.only_adopts:
            return False
        topic = self._topics.of(moment.event.text or "")
        is_new = self._is_request(moment, topic) and self._is_unrelated(topic)
        self._recent.append(topic)
        self._was_stopped = False
        return is_new

    def _is_request(self, moment: Moment, topic: Topic) -> bool:
        follows_reply = moment.turn is not None and moment.turn.is_reaction
        is_long = len(topic) >= self._splitting.fewest_words
        return follows_reply and is_long and not (moment.objects or self._was_stopped)

    def _is_unrelated(self, topic: Topic) -> bool:
        return overlap(topic, frozenset().union(*self._recent)) < self._splitting.most_shared
