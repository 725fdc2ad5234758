"""The job, run on simulated logs in a home that no real log shares."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nirboard.config import ConfigFiles
from nirboard.configuration import Configuration
from nirboard.demo.raw_table import TRUTH_FILE, simulate
from nirboard.errors import LakeError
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
from nirboard.tracking.store import local_uri


def raw_logs_of(home: Path) -> Path:
    """Beside the home, not in it: they hold the planted secrets."""
    home = home.resolve()
    return home.with_name(f"{home.name}-logs")


def run_demo(
    home: Path, simulation: Simulation, config: Configuration, progress: Progress
) -> RunResult:
    """One board of one simulation."""
    with demo_workspace(home, config, progress) as workspace:
        raw, config = raw_logs_of(home), workspace.config
        truth = simulate(raw, simulation, config.settings.spark, progress)
        sources = find_sources([str(raw)], home, config)
        return run_job(
            workspace, sources, DEMO_KEY, alerts=AlertSettings.shipped(), planted=truth.nir
        )


@contextmanager
def demo_workspace(home: Path, config: Configuration, progress: Progress) -> Iterator[Workspace]:
    """Without an earlier demo's sessions and decisions, which would blur this one's."""
    _refuse_a_teams_home(home)
    with open_workspace(home, _confined(config, home.resolve()), progress) as workspace:
        if check_key(workspace.lake, DEMO_KEY):
            for table in (workspace.home / InHome.LAKE).glob("*/"):
                shutil.rmtree(table)
        for look in workspace.home.glob(f"{InHome.CANARIES}/*.json"):
            if f'"{plot().candidate}"'.encode() in look.read_bytes():
                look.unlink()
        yield workspace


def _refuse_a_teams_home(home: Path) -> None:
    """A lake in the home tells by its key whose it is. One that lies elsewhere is never opened."""
    is_used = (home / InHome.KEY).exists() or (home / InHome.REPORTS).exists()
    has_had_a_demo = (raw_logs_of(home) / TRUTH_FILE).is_file()
    if is_used and not has_had_a_demo and not (home / InHome.LAKE / "events").is_dir():
        raise LakeError(f"{home} is in use for real logs; give the demo another --home")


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
