"""Ratings as people log them, in words or on a scale of numbers, as good (1) or bad (0)."""

import math
import re
from typing import Any, Final, NamedTuple

#: The hint that holds a rating's number, until the decoder has settled its scale.
GRADE: Final = "grade"
#: The hint that names a rating's scale: the one that its log suggests, and later the one used.
SCALE: Final = "scale"
#: The hint that says that the log itself states the scale, so that no setting overrules it.
STATED: Final = "stated"

THUMBS: Final = "thumbs"
STARS: Final = "1-5"
#: The value of `source.rating_scale` that leaves out numbers whose log states no scale.
NO_SCALE: Final = "ignore"

_GOOD = (
    "true", "t", "yes", "y", "up", "thumbsup", "thumbup", "upvote", "👍", "like", "liked",
    "positive", "good", "correct", "pass", "passed", "success", "succeeded", "resolved", "solved",
    "helpful", "satisfied", "verysatisfied", "accepted",
)  # fmt: skip
_BAD = (
    "false", "f", "no", "n", "down", "thumbsdown", "thumbdown", "downvote", "👎", "dislike",
    "disliked", "negative", "bad", "incorrect", "fail", "failed", "failure", "unresolved",
    "unsolved", "unhelpful", "nothelpful", "dissatisfied", "verydissatisfied", "unsatisfied",
    "rejected",
)  # fmt: skip
_WORDS = dict.fromkeys(_GOOD, 1.0) | dict.fromkeys(_BAD, 0.0) | {"neutral": None}
_THUMBS = {1.0: 1.0, 0.0: 0.0, -1.0: 0.0}

_SPACING = re.compile("[_ \ufe0f\U0001f3fb-\U0001f3ff]|(?<=[a-z])-")  # skin tones too
_OUT_OF = re.compile(r"(\d+(?:\.\d+)?)(?:(?:/|of|outof)(\d+)(?:stars?)?|stars?)")
_RANGE = re.compile(r"(-?\d{1,3}) ?(?:-|to|\.\.) ?(\d{1,3})")


class Grade(NamedTuple):
    """A number whose meaning depends on its scale."""

    number: float
    scale: str | None = None  # where the value itself states it, as "4/5" does


def read_rating(value: Any) -> float | Grade | None:
    """Read a word as its verdict, and a number as a `Grade`. A neutral word gives None.

    Raises ValueError for anything else.
    """
    spelled = _SPACING.sub("", str(value).strip().lower())
    if spelled in _WORDS:
        return _WORDS[spelled]
    if match := _OUT_OF.fullmatch(spelled):
        best = int(match[2] or 5)
        return Grade(float(match[1]), f"{0 if best != 5 else 1}-{best}")
    if not math.isfinite(number := float(spelled)):
        raise ValueError
    return Grade(number)


def is_scale(name: Any) -> bool:
    """Whether a name is `thumbs`, `stars`, or a range such as `0-10`."""
    ends = isinstance(name, str) and _RANGE.fullmatch(name)
    return int(ends[1]) < int(ends[2]) if ends else name in (THUMBS, "stars")


def verdict_on(scale: str, number: float) -> float | None:
    """Good above the middle of the scale, bad below it, and None on it.

    Raises ValueError for a number that is off the scale.
    """
    if not (ends := _RANGE.fullmatch(STARS if scale == "stars" else scale)):
        if scale != THUMBS or number not in _THUMBS:
            raise ValueError
        return _THUMBS[number]
    worst, best = int(ends[1]), int(ends[2])
    if not worst <= number <= best:
        raise ValueError
    middle = (worst + best) / 2
    return None if number == middle else float(number > middle)


def rated(value: Any, *, likely: str | None, stated: str | None = None) -> dict[str, Any]:
    """Give the `value` and `hints` of a rating's event. Raises ValueError if it is no rating.

    `likely` is the scale that the rating's name suggests, and `stated` one that its record gives.
    """
    grade = read_rating(value)
    if not isinstance(grade, Grade):
        return {"value": grade}
    stated = grade.scale or stated
    scale = stated or likely or ""
    hints = {GRADE: repr(grade.number), SCALE: scale} | ({STATED: "true"} if stated else {})
    try:
        return {"value": verdict_on(scale, grade.number), "hints": hints}
    except ValueError:
        return {"value": None, "hints": hints}
