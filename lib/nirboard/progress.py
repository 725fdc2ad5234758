"""How the stages say what they are doing."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple


class StepPace(NamedTuple):
    """How far one long pass over the data has come."""

    number: int  # among the long passes of its step, from 1
    done: float
    seconds_left: float

    def __str__(self) -> str:
        minutes = round(self.seconds_left / 60)
        left = f"about {minutes} min" if minutes else "under a minute"
        return f"pass {self.number} is {self.done:.0%} done, with {left} left"


#: Takes the pace of a step, or None between its long passes.
PaceListener = Callable[[StepPace | None], None]


class Progress:
    """Logs warnings, and says nothing else. The command line has one that prints everything."""

    def step(self, doing: str) -> AbstractContextManager[PaceListener | None]:  # noqa: ARG002
        """Show a step while it lasts. It may give a listener for the step's pace."""
        return nullcontext()

    def note(self, message: str) -> None:
        """Report a result along the way."""

    def warn(self, message: str) -> None:
        """Report something that may make the user doubt the result."""
        logging.getLogger("nirboard").warning("%s", message)
