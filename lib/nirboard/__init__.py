"""Which AI model really served your users better, from the agent logs you already have."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nirboard.board.estimate import estimate
    from nirboard.pipeline.preview import preview, sessions
    from nirboard.project.api import Project

    __version__: str

__all__ = ["Project", "__version__", "estimate", "preview", "sessions"]

_MODULES = {
    "Project": "project.api",
    "estimate": "board.estimate",
    "preview": "pipeline.preview",
    "sessions": "pipeline.preview",
}


def __getattr__(name: str) -> object:
    # Every executor and every command imports this package, so it loads nothing until asked.
    if name in _MODULES:
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    if name == "__version__":
        return import_module(f"{__name__}.bundled").release()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
