"""Finds the folders that ship beside the code, in a wheel or in a checkout."""

from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Literal

from nirboard.errors import SetupError


def bundled(name: Literal["conf", "expectations", "jobs"]) -> Traversable:
    in_wheel = files("nirboard") / "_bundled" / name
    if in_wheel.is_dir():
        return in_wheel
    root = Path(__file__).resolve().parents[2]
    if (root / "pyproject.toml").is_file():
        return root / name
    raise SetupError(f"this install has no {name}/ folder; reinstall nirboard")


def release() -> str:
    """Return the version of nirboard that is installed."""
    from importlib.metadata import version

    return version("nirboard")
