"""What the user's SOURCE arguments name. Checked before Spark starts, so a typo costs no time."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from nirboard.config import SourceSettings
from nirboard.configuration import Configuration
from nirboard.errors import InputError
from nirboard.formats import files
from nirboard.formats.containers.packing import ARCHIVE_SUFFIXES, COMPRESSION_SUFFIXES
from nirboard.ingest.log_files import SourceFiles, find_files, why_empty
from nirboard.lake.tables import by_path
from nirboard.lake.workspace import URI, lake_folder
from nirboard.spark.tuning import InputSize

_CATALOG_NAME = re.compile(r"(\w+|`[^`]+`)(\.(\w+|`[^`]+`)){1,2}")
_FILE_SUFFIXES = (
    *files.LOG_SUFFIXES,
    *COMPRESSION_SUFFIXES,
    *ARCHIVE_SUFFIXES,
    ".log",
    ".txt",
    ".traj",
)


@dataclass(frozen=True)
class SourceTable:
    """A Delta table or a view, and the settings that it is read with."""

    name: str
    identifier: str
    settings: SourceSettings


Source = SourceFiles | SourceTable


def find_sources(arguments: Sequence[str], home: Path, config: Configuration) -> list[Source]:
    """Find what a command's arguments name: each table, and all the files as one source."""
    named = {argument: _table(argument, config) for argument in arguments}
    tables = {table.identifier: table for table in named.values() if table}
    paths = [Path(argument) for argument, table in named.items() if table is None]
    if not paths:
        return list(tables.values())
    logs = find_files(paths, config.settings.source, [home, lake_folder(home, config) or home])
    if not (logs.paths or tables):
        raise InputError(why_empty(logs))
    return [*tables.values(), logs] if logs.paths else list(tables.values())


def size_of_sources(
    sources: Sequence[Source], home: Path, config: Configuration
) -> InputSize | None:
    """Guess how much there is to read, before Spark has started.

    None if a source lies elsewhere, or a file is not at hand: reading it will say what is wrong.
    """
    if any(isinstance(s, SourceTable) and not Path(s.name).is_absolute() for s in sources):
        return None
    lake = lake_folder(home, config)
    try:
        reads = [log.stat().st_ctime for log in lake.glob("reads/_delta_log")] if lake else []
        sizes = {path: files.unpacked_size(path) for one in sources for path in _files_of(one)}
        new = [path for path in sizes if path.stat().st_ctime > max(reads, default=0)]
        return InputSize(sum(sizes.values()), sum(map(sizes.__getitem__, new)))
    except OSError:
        return None


def _files_of(source: Source) -> Iterable[Path]:
    return source.paths if isinstance(source, SourceFiles) else Path(source.name).rglob("*.parquet")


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
