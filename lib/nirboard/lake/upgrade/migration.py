"""Brings a lake that an earlier release wrote up to this release's format.

Every step can be repeated, and the new format is recorded last. So a migration that is killed
simply starts again with the next command.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, get_args

from nirboard.lake.memory import ERASING, OLD_SPELLINGS, SHIPPED_RULES
from nirboard.lake.tables import FORMAT, FORMAT_VERSION, Table
from nirboard.spark.faults import scrubbed

if TYPE_CHECKING:
    from nirboard.lake.workspace import Workspace


def _add_provenance(workspace: "Workspace") -> None:
    """No row is rewritten: each learns its holders when its source is next read."""
    workspace.lake.add_newer_columns()


def _drop_deletion_vectors(workspace: "Workspace") -> None:
    """A platform's defaults may have turned them on in every table but `events`."""
    for table in filter(workspace.lake.exists, get_args(Table)):
        workspace.lake.drop_deletion_vectors(table)


def _note_what_is_owed(workspace: "Workspace") -> None:
    """The next scoring redacts the stored text again, and completes the earlier erasures."""
    lake = workspace.lake
    erasing = str(lake.exists("forgotten")).lower()
    lake.set_properties("events", {SHIPPED_RULES: "", OLD_SPELLINGS: "true", ERASING: erasing})


#: The steps that lead to each format from the one before.
_STEPS: Final[dict[int, list[Callable[["Workspace"], None]]]] = {
    2: [_add_provenance, _drop_deletion_vectors, _note_what_is_owed],
}


def migrate(workspace: "Workspace") -> None:
    """Upgrade the lake if it exists and has an older format. The caller holds its lock."""
    lake = workspace.lake
    with scrubbed("Opening the lake"):
        properties = lake.properties()
    if properties is None:
        return
    for version in range(int(properties[FORMAT]) + 1, FORMAT_VERSION + 1):
        with workspace.step(f"Upgrading the lake to format {version}"):
            for step in _STEPS[version]:
                step(workspace)
            lake.set_properties("events", {FORMAT: str(version)})
