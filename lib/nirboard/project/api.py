"""`nirboard.Project`"""

from typing import Final, cast

from pyspark.sql import DataFrame

from nirboard.errors import InputError
from nirboard.lake.tables import Table
from nirboard.project.audit import AuditCommands
from nirboard.project.boards import BoardCommands
from nirboard.project.experiments import ExperimentCommands
from nirboard.project.labels import LabelCommands

_TABLES: Final = (
    "events",
    "signals",
    "sessions",
    "tasks",
    "labels",
    "boards",
    "pairs",
    "runs",
    "reads",
)


class Project(BoardCommands, ExperimentCommands, AuditCommands, LabelCommands):
    """A home and its lake, with one method for each command that uses them.

    A method takes its command's flags as keyword arguments, and returns an object whose
    `to_dict()` is what `--json` prints. It raises NirboardError for whatever a user can mend.

    Args:
        home: The folder for the lake, the reports, MLflow's store and the key.
        config: A folder made by `nirboard init`, or a YAML file of settings.
        spark: A Spark session that reads Delta. By default the running one, else a new one.
        master: The Spark master of a new session.
        progress: What is told of each step and warning. By default, warnings are logged.
        show: What gets each run's result as soon as it is published, before MLflow is written.
    """

    def table(self, name: str) -> DataFrame:
        """Return one of the lake's tables. `boards` and `pairs` give only published rows."""
        if name not in _TABLES:
            raise InputError(f"there is no table {name}; use {', '.join(_TABLES)}")
        table = cast(Table, name)
        with self._open(self.configuration()) as workspace:
            lake = workspace.lake
            if not lake.exists(table):
                raise InputError(f"no command has written {name} in {lake.location} yet")
            match table:
                case "boards" | "pairs":
                    return lake.published(table)
                case _:
                    return lake.read(table)
