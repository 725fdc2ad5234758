"""What the user's SOURCE arguments name. Checked before Spark starts, so a typo costs no time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from nirboard.config import SourceSettings
from nirboard.configuration import Configuration
from nirboard.errors import ConfigError, InputError
from nirboard.formats import files
from nirboard.lake.tables import by_path
from nirboard.lake.workspace import URI, lake_folder

_CATALOG_NAME = re.compile(r"(\w+|`[^`]+`)(\.(\w+|`[^`]+`)){1,2}")
_FILE_SUFFIXES = (*files.LOG_SUFFIXES, ".gz", ".log", ".txt", ".traj")


@dataclass(frozen=True)
class _Unsplit(Sequence[files.Chunk]):
    """Splitting reads a large file through, which one that has not changed is spared."""

    paths: Sequence[Path]

    @cached_property
    def _chunks(self) -> list[files.Chunk]:
        return [chunk for path in self.paths for chunk in files.split(path)]

    def __getitem__(self, index: Any) -> Any:
        return self._chunks[index]

    def __len__(self) -> int:
        return len(self._chunks)


@dataclass(frozen=True)
class SourceFiles:
    name: str
    chunks: Sequence[files.Chunk]
    skipped: Sequence[Path]

    @classmethod
    def of(cls, name: str, paths: Sequence[Path], skipped: Sequence[Path] = ()) -> Self:
        return cls(name, _Unsplit(paths), skipped)

    @property
    def paths(self) -> Sequence[Path]:
        if isinstance(self.chunks, _Unsplit):
            return self.chunks.paths
        return list(dict.fromkeys(chunk.path for chunk in self.chunks))


@dataclass(frozen=True)
class SourceTable:
    name: str
    identifier: str
    settings: SourceSettings


Source = SourceFiles | SourceTable


def find_sources(arguments: Sequence[str], home: Path, config: Configuration) -> list[Source]:
    """Each table, and all the files as one source."""
    named = {argument: _table(argument, config) for argument in arguments}
    tables = {table.identifier: table for table in named.values() if table}
    paths = [Path(argument) for argument, table in named.items() if table is None]
    if not paths:
        return list(tables.values())
    if config.settings.source.where and not tables:
        raise ConfigError("--where and source.where filter tables, and these sources are files")
    files.check_settings(config.settings.source)

    ours = [home, lake_folder(home, config) or home]
    listing = files.find_logs(paths, outside=ours)
    has_records = any(next(files.split(path), None) for path in listing.files)
    name = _few([files.stored_name(str(path.resolve()), config.settings.source) for path in paths])
    if not has_records and not tables:
        raise InputError(_why_empty(name, listing))
    logs = [SourceFiles.of(name, listing.files, listing.skipped)] if has_records else []
    return [*tables.values(), *logs]


def _table(argument: str, config: Configuration) -> SourceTable | None:
    path = Path(argument)
    if argument and files.is_delta_table(path):
        name, identifier = str(path.resolve()), by_path(f"file:{path.resolve()}")
    elif argument and path.exists():
        return None
    elif argument.startswith(("http:", "https:")):
        raise InputError(f"{argument}: download the logs first, and name the file")
    elif URI.match(argument):
        name, identifier = argument, by_path(argument)
    elif files.is_glob(path):
        return None
    elif _CATALOG_NAME.fullmatch(argument) and not argument.lower().endswith(_FILE_SUFFIXES):
        name, identifier = argument, argument
    else:
        raise InputError(f"{argument or repr(argument)}: no such file, folder or table")
    return SourceTable(name, identifier, config.source(argument))


def _why_empty(name: str, listing: files.Listing) -> str:
    if tables := [str(path) for path in listing.skipped if path.is_dir()]:
        return f"{name} holds no log files; to read a Delta table, name it: {_few(tables)}"
    if listing.skipped:
        others = _few([path.name for path in listing.skipped])
        return f"{name} holds no JSON, CSV or Parquet with records in it, only {others}"
    return f"{name} is empty"


def describe_skipped(source: SourceFiles) -> str:
    return f"Skipped, as not JSON, CSV or Parquet: {_few([path.name for path in source.skipped])}."


def _few(names: Sequence[str]) -> str:
    more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
    return ", ".join(names[:3]) + more
