"""The job, run on simulated logs in a home that no real log shares."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nirboard.config import ConfigFiles
from nirboard.configuration import Configuration
from nirboard.demo.first_board import (
    raw_logs_of,
    refuse_a_teams_home,
    refuse_other_files,
    write_logs,
)
from nirboard.home import InHome
from nirboard.ingest.sources import find_sources
from nirboard.lake.workspace import Workspace, check_key, open_workspace
from nirboard.monitor.settings import AlertSettings
from nirboard.pipeline.weekly import run_job
from nirboard.privacy import DEMO_KEY
from nirboard.progress import Progress
from nirboard.report.result import RunResult
from nirboard.simulate import Simulation
from nirboard.simulate.story import plot
from nirboard.spark.tuning import InputSize
from nirboard.tracking.store import local_uri

_SESSION_BYTES = 10_000  # of simulated logs, roughly


def run_demo(
    home: Path,
    simulation: Simulation,
    config: Configuration,
    progress: Progress,
    show: Callable[[RunResult], None] | None = None,
) -> RunResult:
    """Run the job once, on a simulation's logs."""
    size = simulation.sessions * _SESSION_BYTES
    with demo_workspace(home, config, progress, InputSize(size, size)) as workspace:
        logs, truth = write_logs(home, simulation, progress)
        sources = find_sources([str(logs)], home, workspace.config)
        alerts = AlertSettings.shipped()
        return run_job(workspace, sources, DEMO_KEY, alerts=alerts, planted=truth.nir, show=show)


@contextmanager
def demo_workspace(
    home: Path, config: Configuration, progress: Progress, size: InputSize | None = None
) -> Iterator[Workspace]:
    """Without an earlier demo's sessions and decisions, which would blur this one's."""
    refuse_a_teams_home(home)
    refuse_other_files(raw_logs_of(home))
    confined = _confined(config, home.resolve())
    with open_workspace(home, confined, progress, size=size) as workspace:
        if check_key(workspace.lake, DEMO_KEY):
            for table in (workspace.home / InHome.LAKE).glob("*/"):
                shutil.rmtree(table)
        for look in workspace.home.glob(f"{InHome.CANARIES}/*.json"):
            if f'"{plot().candidate}"'.encode() in look.read_bytes():
                look.unlink()
        yield workspace


def _confined(config: Configuration, home: Path) -> Configuration:
    """A team's configuration may name its real lake, MLflow server, webhook and table layout."""
    defaults = ConfigFiles().settings()
    return config.changed(
        board={"design": "randomised", "treatment": "model", "track": None, "replay": None},
        routing=defaults.routing,
        lake=defaults.lake,
        source=defaults.source,
        sources={},
        mlflow={"uri": local_uri(home)},
    )
