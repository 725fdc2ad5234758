"""Compaction and vacuum, so that a year of runs leaves a lake as quick as a month's."""

from dataclasses import dataclass
from typing import get_args

from nirboard.lake.tables import Table
from nirboard.lake.workspace import Workspace, no_lake

# Compaction rewrites a table's data, which pays only where its files are both many and small.
_MANY_FILES = 8
_SMALL_FILE_BYTES = 8 * 2**20


@dataclass(frozen=True)
class Tidied:
    """How many files a table had before and after its compaction."""

    table: str
    files_before: int
    files_after: int


def tidy(workspace: Workspace) -> list[Tidied]:
    """Merges each table's small files and removes its old unused ones, changing no row.

    Unused files are kept for Delta's retention period, for other readers.
    """
    lake = workspace.lake
    with workspace.step("Compacting the lake"):
        if lake.key_fingerprint() is None:
            raise no_lake(lake.location)
        return [_tidy(workspace, table) for table in get_args(Table) if lake.exists(table)]


def _tidy(workspace: Workspace, table: Table) -> Tidied:
    lake = workspace.lake
    detail = lake.detail(table)
    files = detail.numFiles
    if files >= _MANY_FILES and detail.sizeInBytes < files * _SMALL_FILE_BYTES:
        files += lake.compact(table)
    lake.vacuum(table, at_once=False)
    return Tidied(table, detail.numFiles, files)
