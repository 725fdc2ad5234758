"""Which of a tracer's scores are a person's verdict on a conversation, and which way it went."""

import re
from typing import Any

from nirboard.events import Event
from nirboard.formats.spans.conventions import unquoted
from nirboard.scales import STARS, THUMBS, rated

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

# A score's name is all there is to say what it measures: `true` is bad news under `toxic`.
_BUTTONS = frozenset({"thumb", "thumbs", "like", "liked", "vote", "upvote"})
_FROM_USERS = _BUTTONS | {"feedback", "user", "human", "customer", "stars", "csat", "nps"}
_APPROVALS = _BUTTONS | {
    "feedback", "rating", "helpful", "helpfulness", "useful", "correct", "correctness", "accurate",
    "accuracy", "good", "quality", "satisfied", "satisfaction", "approved", "accepted", "resolved",
    "solved", "success", "star", "stars", "csat", "nps",
}  # fmt: skip
_REVERSALS = frozenset({"not", "no", "negative", "bad", "down", "issue", "problem", "needs"})
_MACHINES = frozenset({"llm", "ai", "judge", "auto", "eval", "predicted", "implicit"})
_FIVE_POINTS = frozenset({"star", "stars", "csat"})
_GRADED = frozenset({"scale", "rating", "quality", "satisfaction", "nps"})


def is_from_users(name: Any) -> bool:
    """For a score that came through an API, as both a button's and a script's do."""
    words = _words(name)
    return bool(words & _FROM_USERS) and not words & _MACHINES


def rating(
    *,
    rating_id: Any,
    name: Any,
    value: Any,
    time: int | None,
    withdrawn: bool,
    trace: str | None,
    session_id: Any = None,
) -> Event:
    """One revision of a person's rating. It has no value if it is no verdict, or one no longer."""
    return Event(
        kind="feedback",
        event_id=rating_id,
        request_id=trace,
        session_id=None if trace else session_id,
        # A withdrawal may leave the update time as it was, and must still come last.
        time=time + 1 if time and withdrawn else time,
        **({} if withdrawn else _verdict(_words(name), unquoted(value))),
    )


def _verdict(name: set[str], value: Any) -> dict[str, Any]:
    if not name & _APPROVALS or (name & _REVERSALS and "up" not in name):
        return {}
    try:
        return rated(value, likely=_likely_scale(name), stated=THUMBS if name & _BUTTONS else None)
    except ValueError:  # a comment, or a category that is no verdict
        return {}


def _likely_scale(name: set[str]) -> str | None:
    """A bare 1 may be a thumb up or the worst of five stars, so a `rating` has no likely scale."""
    if name & _FIVE_POINTS:
        return STARS
    return None if name & _GRADED else THUMBS


def _words(name: Any) -> set[str]:
    return {word.lower() for word in _WORD.findall(str(name))}
