"""The self-test, on the sessions that a board would cover."""

from dataclasses import replace
from datetime import datetime

from nirboard.board.build import make_study, metrics_for, open_sessions
from nirboard.board.spark_table import select_stored
from nirboard.errors import ConfigError
from nirboard.lake.workspace import Workspace
from nirboard.stats.checks.selftest import SelfTest, self_test
from nirboard.stats.summed import sum_sessions


def run_self_test(
    workspace: Workspace, metric: str, *, trials: int, planted: float, as_of: datetime | None
) -> SelfTest:
    """Shuffle the models of a board's sessions, to measure its false alarms and its power."""
    config, settings = workspace.config, workspace.config.settings
    with workspace.step(f"Shuffling the models {trials:,} times"):
        chosen = select_stored(workspace, as_of)
        metrics = metrics_for(config, chosen.track)
        if metric not in (names := [*metrics.metrics, *metrics.scores]):
            raise ConfigError(f"--metric {metric}: choose one of {', '.join(names)}")
        sample = sum_sessions(
            open_sessions(chosen.sessions, chosen.everything, chosen.window.start, settings),
            metrics.only([metric]),
            settings.statistics,
            settings.board.design,
            make_study(settings, config.models),
            chosen.window.end,
        )
        assert sample is not None
        return replace(
            self_test(sample, metric, trials=trials, planted=planted), simulated=chosen.simulated
        )
