"""The log files that a command names, which are read and judged as one source."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nirboard.config import SourceSettings
from nirboard.formats import files
from nirboard.words import few


@dataclass(frozen=True)
class SourceFiles:
    """Log files, and the other files that lay among them."""

    name: str
    paths: Sequence[Path]
    skipped: Sequence[Path] = ()
    named: Sequence[Path] = ()  # the files, folders and globs in which they were found


def find_files(
    paths: Sequence[Path], settings: SourceSettings, outside: Sequence[Path]
) -> SourceFiles:
    """Find the logs that files, folders and globs name. It has no `paths` if none has a record."""
    files.check_settings(settings)
    listing = files.find_logs(paths, outside=outside)
    has_records = any(next(files.split(path), None) for path in listing.files)
    name = few([files.stored_name(str(path.resolve()), settings) for path in paths])
    return SourceFiles(name, listing.files if has_records else [], listing.skipped, paths)


def why_empty(source: SourceFiles) -> str:
    """Say what a source with no records holds instead."""
    name = source.name
    if tables := [str(path) for path in source.skipped if path.is_dir()]:
        return f"{name} holds no log files; to read a Delta table, name it: {few(tables)}"
    if source.skipped:
        others = few([path.name for path in source.skipped])
        return f"{name} holds no JSON, CSV or Parquet with records in it, only {others}"
    return f"{name} is empty"


def describe_skipped(source: SourceFiles) -> str:
    """Name the files that were passed over."""
    return f"Skipped, as not JSON, CSV or Parquet: {few([path.name for path in source.skipped])}."
