"""Works out once what follows from a short text alone, as people and scripts repeat themselves."""

from collections.abc import Callable
from functools import lru_cache
from typing import Final, TypeVar, TypeVarTuple

#: A text of more characters is seldom seen twice, and is not remembered.
LONGEST: Final = 256
_MOST_TEXTS: Final = 256

Others = TypeVarTuple("Others")
Result = TypeVar("Result")


def remembering(read: Callable[[str, *Others], Result]) -> Callable[[str, *Others], Result]:
    """Make a function keep its latest results for short texts. Nobody may change such a result."""
    remembered = lru_cache(_MOST_TEXTS)(read)

    def recall(text: str, /, *others: *Others) -> Result:
        return remembered(text, *others) if len(text) <= LONGEST else read(text, *others)

    return recall
