"""Finds the log files that paths, folders and globs name."""

import glob
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nirboard.errors import InputError
from nirboard.formats.containers.forms import holds_records
from nirboard.formats.neighbours import benchmark_files

_WILDCARD = re.compile(r"[*?]|\[.+\]")


@dataclass
class Listing:
    files: list[Path] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)


def is_delta_table(path: Path) -> bool:
    return (path / "_delta_log").is_dir()


def is_glob(path: Path) -> bool:
    """Schedulers, quotes and Windows leave a pattern for the program to expand."""
    return bool(_WILDCARD.search(str(path))) and not path.exists()


def find_logs(paths: Sequence[Path], *, outside: Sequence[Path] = ()) -> Listing:
    """Each named file, and the files that hold records in each folder and under each glob.

    Every file of a benchmark's folder is listed, and `neighbours.survey` picks those to read.
    """
    listing = Listing()
    barred = {folder.resolve() for folder in outside}
    entered = set(barred)
    try:
        for path in paths:
            if is_glob(path):
                _sift(_matches(path, barred), listing, entered)
            elif is_delta_table(path):
                raise InputError(f"{path} is a Delta table, which only Spark reads; name files")
            elif path.is_dir():
                _walk(path.resolve(), listing, entered)
            else:
                listing.files.append(_readable(path))
        known = benchmark_files(sorted({*listing.files, *filter(Path.is_file, listing.skipped)}))
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    return Listing(sorted({*listing.files, *known}), [p for p in listing.skipped if p not in known])


def _readable(path: Path) -> Path:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_file():
        raise InputError(f"{path} is not a regular file; save the stream to one first")
    path.open("rb").close()
    return path.resolve()


def _matches(pattern: Path, barred: set[Path]) -> list[Path]:
    """A table's own files are left out: they include rows that it has deleted."""
    found = sorted(map(Path, glob.glob(str(pattern.expanduser()), recursive=True)))  # noqa: PTH207
    if not found:
        raise InputError(f"{pattern} matches no file")
    return [
        path
        for path in found
        if not any(folder in barred or is_delta_table(folder) for folder in path.resolve().parents)
    ]


def _walk(folder: Path, listing: Listing, entered: set[Path]) -> None:
    entered.add(folder)
    _sift(sorted(folder.iterdir()), listing, entered)


def _sift(paths: Iterable[Path], listing: Listing, entered: set[Path]) -> None:
    for path in paths:
        if path.name.startswith(".") or path.name == "_SUCCESS" or path.resolve() in entered:
            continue
        if path.is_dir() and not is_delta_table(path):
            _walk(path.resolve(), listing, entered)
        elif path.is_file() and holds_records(path):
            listing.files.append(path.resolve())
        else:
            listing.skipped.append(path)
