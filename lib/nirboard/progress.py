"""How the stages say what they are doing."""

from contextlib import AbstractContextManager, nullcontext


class Progress:
    """Says nothing. The command line has one that prints."""

    def step(self, doing: str) -> AbstractContextManager[object]:  # noqa: ARG002
        return nullcontext()

    def note(self, message: str) -> None:
        """A result along the way."""

    def warn(self, message: str) -> None:
        """Something that may make the user doubt the result."""
