"""Which AI model really served your users better, from the agent logs you already have."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nirboard.board.estimate import estimate

    __version__: str

__all__ = ["__version__", "estimate"]


def __getattr__(name: str) -> object:
    # Every executor and every command imports this package, so it loads nothing until asked.
    if name == "estimate":
        from nirboard.board.estimate import estimate

        return estimate
    if name == "__version__":
        from importlib.metadata import version

        return version(__name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
