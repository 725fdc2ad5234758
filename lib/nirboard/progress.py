"""How the stages say what they are doing."""

import logging
from contextlib import AbstractContextManager, nullcontext


class Progress:
    """Logs warnings, and says nothing else. The command line has one that prints everything."""

    def step(self, doing: str) -> AbstractContextManager[object]:  # noqa: ARG002
        return nullcontext()

    def note(self, message: str) -> None:
        """Report a result along the way."""

    def warn(self, message: str) -> None:
        """Report something that may make the user doubt the result."""
        logging.getLogger("nirboard").warning("%s", message)
