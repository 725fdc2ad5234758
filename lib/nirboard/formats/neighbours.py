"""What a file's place among the others says of it. Only files that the user named are opened."""

from collections.abc import Sequence
from pathlib import Path

from nirboard.formats.harnesses.folders import placed_sessions
from nirboard.formats.records import Record


def survey(paths: Sequence[Path]) -> dict[Path, Record]:
    """List the files to read, each with the facts that its readers cannot find in it."""
    return {path: {} for path in paths} | dict(placed_sessions(paths))
