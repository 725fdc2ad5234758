"""The self-test, on the sessions that a board would cover."""

from datetime import UTC, datetime

from nirboard.board.build import make_study, metrics_for, open_sessions
from nirboard.board.selection import select_sessions
from nirboard.errors import ConfigError, InputError
from nirboard.lake.workspace import Workspace
from nirboard.pipeline.signals import run_signals
from nirboard.stats.checks.selftest import SelfTest, self_test
from nirboard.stats.summed import sum_sessions


def run_self_test(
    workspace: Workspace, metric: str, *, trials: int, planted: float, as_of: datetime | None
) -> tuple[SelfTest, bool]:
    """Also says whether the sessions are simulated."""
    config, settings = workspace.config, workspace.config.settings
    run_signals(workspace)
    if not workspace.lake.exists("sessions"):
        raise InputError("the lake holds no sessions")
    with workspace.step(f"Shuffling the models {trials:,} times"):
        everything = workspace.lake.read("sessions")
        chosen = select_sessions(everything, settings.board, as_of=as_of, now=datetime.now(UTC))
        metrics = metrics_for(config, chosen.track)
        if metric not in (names := [*metrics.metrics, *metrics.scores]):
            raise ConfigError(f"--metric {metric}: choose one of {', '.join(names)}")
        sample = sum_sessions(
            open_sessions(chosen.sessions, everything, chosen.window.start, settings),
            metrics.only([metric]),
            settings.statistics,
            settings.board.design,
            make_study(settings, config.models),
            chosen.window.end,
        )
        assert sample is not None
        return self_test(sample, metric, trials=trials, planted=planted), chosen.simulated
