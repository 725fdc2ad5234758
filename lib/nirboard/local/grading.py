"""Settles each numeric rating on its scale: the log's own, the source's, or else the likely one."""

from typing import Final

from nirboard.errors import UnreadableError
from nirboard.events import VERDICT_KINDS, Event
from nirboard.local.census import Census
from nirboard.scales import GRADE, NO_SCALE, SCALE, STATED, THUMBS, verdict_on

OFF_SCALE: Final = "value is not on the scale of these ratings"


def grade(event: Event, setting: str | None, census: Census) -> None:
    """Set a rating's value, and note in `census` whatever puts a guessed scale in doubt.

    Raises UnreadableError for a number that is off its scale, or has none.
    """
    if event.kind not in VERDICT_KINDS or not event.hints or GRADE not in event.hints:
        return
    hints = dict(event.hints)
    number, scale, is_stated = float(hints.pop(GRADE)), hints.pop(SCALE), hints.pop(STATED, None)
    if setting and not is_stated and event.kind == "feedback":
        scale = setting
    elif not is_stated and event.kind == "feedback":
        census.note_guess(scale, number)
    try:
        event.value = None if scale == NO_SCALE else verdict_on(scale, number)
    except ValueError:
        raise UnreadableError(OFF_SCALE) from None
    # The hint lets this reading replace one that a lake stored as a thumb.
    event.hints = (hints if scale == THUMBS else hints | {SCALE: scale}) or None
