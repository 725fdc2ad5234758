"""What every method of a project needs: its configuration, and its lake held open."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

from pyspark.sql import SparkSession

from nirboard.board.build import check_fields
from nirboard.configuration import Configuration
from nirboard.flags import PathName, path_names
from nirboard.home import DEFAULT_HOME
from nirboard.ingest.sources import Source, find_sources, size_of_sources
from nirboard.lake.workspace import Workspace, open_workspace
from nirboard.monitor.settings import AlertSettings
from nirboard.pipeline.signals import run_signals
from nirboard.progress import Progress
from nirboard.report.result import RunResult
from nirboard.spark.connect import ADDRESS_VARIABLE

#: Each of a method's sources: a path, a glob, a table's name, or a list of them.
SourceNames = PathName | Sequence[PathName]


@dataclass(frozen=True)
class ProjectBase:
    """A home, a configuration and a Spark session. `Project` has the commands.

    Commands import Great Expectations, MLflow and scikit-learn only when they need them, since
    each takes seconds.
    """

    home: PathName = DEFAULT_HOME
    config: PathName | None = None
    spark: SparkSession | None = None
    _: KW_ONLY
    master: str | None = None
    progress: Progress = field(default_factory=Progress, repr=False)
    show: Callable[[RunResult], None] | None = field(default=None, repr=False)

    def configuration(self, **flags: Any) -> Configuration:
        """Load the project's configuration, under a command's flags."""
        config = Configuration.load(self.config, **{"master": self.master} | flags)
        check_fields(config.settings.board)
        return config

    @property
    def _home(self) -> Path:
        return Path(self.home).expanduser()

    def _alerts(self, config: Configuration) -> AlertSettings:
        return AlertSettings.load(config.files, config.metrics, config.signals)

    def _import_while_java_starts(self, module: str) -> None:
        """Begin a slow import in another thread. The caller's own `import` waits for it.

        Not with Spark Connect, whose modules both threads would then import at once.
        """
        if not (self.spark or os.environ.get(ADDRESS_VARIABLE) or SparkSession.getActiveSession()):
            Thread(target=import_module, args=[module]).start()

    @contextmanager
    def _reading(
        self, config: Configuration, sources: Sequence[SourceNames]
    ) -> Iterator[tuple[Workspace, list[Source]]]:
        """Find the sources, then open the lake. Only a command with sources may make one."""
        names = path_names(sources)
        found = find_sources(names, self._home, config)
        with open_workspace(
            self._home,
            config,
            self.progress,
            create=bool(found),
            sources=names,
            size=None if self.spark else size_of_sources(found, self._home, config),
            spark=self.spark,
        ) as workspace:
            yield workspace, found

    @contextmanager
    def _open(self, config: Configuration) -> Iterator[Workspace]:
        with self._reading(config, ()) as (workspace, _):
            yield workspace

    @contextmanager
    def _scored(self, config: Configuration) -> Iterator[Workspace]:
        """Open the lake for a command that only reads: new events are scored, and no others."""
        with self._open(config) as workspace:
            run_signals(workspace, rescore=False)
            yield workspace
