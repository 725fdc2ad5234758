"""Tells the sessions that a person attended from those that a script ran and nobody answered.

The rule is plain arithmetic on a row, so the same lines serve numbers and Spark's columns.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, Final, NamedTuple

from nirboard.signals.session import Session

#: The columns in which the sessions of a habit agree: an account's own, and then anyone's.
HABITS: Final = (("user_id", "opening"), ("opening",))

# So many silent uses of a prompt make a habit if nobody else answers it either. Where others do,
# it is a prompt that people type, and a run of good work could explain a short silence.
_FEW_USES: Final = 8
_MANY_USES: Final = 25
# A person who answers one use in so many is there. The owner of a script seldom steps in.
_USES_PER_ANSWER: Final = 25


class Habit(NamedTuple):
    """How many sessions opened in the same way, and how many of those somebody answered."""

    uses: Any = 1
    answers: Any = 0

    @property
    def is_answered(self) -> Any:
        return self.answers * _USES_PER_ANSWER >= self.uses


def attendance(
    row: Callable[[str], Any], own: Habit, anyones: Habit, count: Callable[[Any], Any] = int
) -> dict[str, Any]:
    """Compute `attended`, and the columns that depend on it.

    Args:
        row: Gives a session's value in a column.
        own: Its account's habit with its opening.
        anyones: The habit of all accounts together with that opening.
        count: Turns a condition into 1 or 0.
    """
    is_too_rare = (own.uses < _FEW_USES) | (anyones.is_answered & (own.uses < _MANY_USES))
    is_launched_by_hand = (row("headless") == 0) & (own.is_answered | is_too_rare)
    attended = count((row("answered") > 0) | is_launched_by_hand)
    witnessed = count(attended + row("has_grade") > 0)
    heard = attended * row("readable")
    return {
        "attended": attended,
        "has_witness": witnessed,
        "has_attended_turns": witnessed * count(row("turns") > 0),
        "attended_turns": witnessed * row("turns"),
        "has_readable_person": heard,
        "attended_tasks": heard * row("tasks"),
        "attended_first_time": heard * (row("tasks") - row("reworked_tasks")),
        "attended_delivered": heard * row("delivered_tasks"),
    }


def attend(session: Session, own: Habit | None = None, anyones: Habit | None = None) -> None:
    """Set a session's attendance. By default it is judged alone, where silence is no evidence."""
    columns = attendance(partial(getattr, session), own or Habit(), anyones or Habit())
    for column, value in columns.items():
        setattr(session, column, value)


def attend_by_habit(sessions: Sequence[Session]) -> None:
    """Set the attendance of each session in the light of all the others."""
    opened = [session for session in sessions if session.opening and session.track == "live"]
    habits = [_habits(opened, attrgetter(*columns)) for columns in HABITS]
    for session, own, anyones in zip(opened, *habits, strict=True):
        attend(session, own, anyones)


def _habits(sessions: Sequence[Session], key: Callable[[Session], Any]) -> list[Habit]:
    uses = Counter(map(key, sessions))
    answers = Counter(key(session) for session in sessions if session.answered)
    return [Habit(uses[alike], answers[alike]) for alike in map(key, sessions)]
