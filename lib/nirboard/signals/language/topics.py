"""What a turn is about, as a set that another turn's can be compared with."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from nirboard.signals.language.prose import without_blocks
from nirboard.signals.language.remembering import remembering
from nirboard.signals.language.turn import Language

_WORD = re.compile(r"[a-z0-9_]+(?:[./-][a-z0-9_]+)*")
_HAN_RUN = re.compile(r"[\u4e00-\u9fff]+")

Topic = frozenset[str]


class Topics:
    def __init__(self, language: Language) -> None:
        self._topic = _topic_reader(language.vocabulary.english, language.turn_characters)

    def of(self, text: str) -> Topic:
        """Paths and numbers stay, as they tell one request from the next of its kind."""
        return self._topic(text)


@lru_cache(8)
def _topic_reader(english: str, limit: int) -> Callable[[str], Topic]:
    """Several detectors ask about each turn, and share one reader so that it is read once."""
    everyday = frozenset(english.split())

    def topic(text: str) -> Topic:
        text = without_blocks(text)[:limit].lower().replace("'", "").replace("’", "")
        words = {word for word in _WORD.findall(text) if len(word) > 2 or not word.isalpha()}
        pairs = {a + b for run in _HAN_RUN.findall(text) for a, b in pairwise(run)}
        return frozenset(words - everyday | pairs)

    return remembering(lru_cache(1)(topic))


def overlap(one: Topic, other: Topic) -> float:
    """The share of the smaller that the larger holds too."""
    return len(one & other) / (min(len(one), len(other)) or 1)
