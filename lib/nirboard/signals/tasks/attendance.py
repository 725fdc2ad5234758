"""Tells the sessions that a person attended from those that a script ran and nobody answered.

The rule is plain arithmetic on a row, so the same lines serve numbers and Spark's columns.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final

from nirboard.signals.session import Session

#: Sessions that agree in these columns are one account's uses of one template.
HABIT: Final = ("user_id", "opening")

_FEWEST_USES: Final = 8
# A person who answers one use in so many is there. The owner of a script seldom steps in.
_USES_PER_ANSWER: Final = 25


def attendance(
    row: Callable[[str], Any], uses: Any = 1, answers: Any = 0, count: Callable[[Any], Any] = int
) -> dict[str, Any]:
    """Compute `attended`, and the columns that are 0 without it.

    Args:
        row: Gives a session's value in a column.
        uses: The sessions that its account opened in the same way.
        answers: Those of them that somebody answered.
        count: Turns a condition into 1 or 0.
    """
    is_no_habit = (uses < _FEWEST_USES) | (answers * _USES_PER_ANSWER >= uses)
    attended = count((row("answered") > 0) | ((row("headless") == 0) & is_no_habit))
    heard = attended * row("readable")
    return {
        "attended": attended,
        "has_witness": count(attended + row("has_grade") > 0),
        "has_person": attended * count(row("turns") > 0),
        "attended_turns": attended * row("turns"),
        "has_readable_person": heard,
        "attended_tasks": heard * row("tasks"),
        "attended_first_time": heard * (row("tasks") - row("reworked_tasks")),
        "attended_delivered": heard * row("delivered_tasks"),
    }


def attend(session: Session, uses: int = 1, answers: int = 0) -> None:
    """Set a session's attendance. By default it is judged alone, where silence is no evidence."""
    for column, value in attendance(partial(getattr, session), uses, answers).items():
        setattr(session, column, value)


def attend_by_habit(sessions: Sequence[Session]) -> None:
    """Set the attendance of each session in the light of all the others."""
    opened = [(tuple(getattr(s, name) for name in HABIT), s) for s in sessions if s.opening]
    uses = Counter(habit for habit, _ in opened)
    answers = Counter(habit for habit, session in opened if session.answered)
    for habit, session in opened:
        attend(session, uses[habit], answers[habit])
