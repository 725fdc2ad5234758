"""The whole job, and its last stage alone."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from nirboard.errors import InternalError, NirboardError
from nirboard.ingest.sources import Source
from nirboard.lake.tidy import tidy
from nirboard.lake.workspace import Workspace
from nirboard.monitor.settings import AlertSettings
from nirboard.pipeline.judging import judge_in_run
from nirboard.pipeline.leaderboard import draft_board
from nirboard.pipeline.prepare import prepare
from nirboard.pipeline.publish import publish
from nirboard.pipeline.signals import run_signals
from nirboard.privacy import Key
from nirboard.quality.suites import load_suites
from nirboard.report.result import RunResult
from nirboard.report.summary import Planted
from nirboard.review.settings import ReviewSettings


def run_job(
    workspace: Workspace,
    sources: Sequence[Source] = (),
    key: Key | None = None,
    *,
    alerts: AlertSettings,
    as_of: datetime | None = None,
    planted: Planted | None = None,
    test: tuple[str, str] | None = None,
    reread: bool = False,
    judge: ReviewSettings | None = None,
    show: Callable[[RunResult], None] | None = None,
) -> RunResult:
    """Reads any `sources`, scores whatever is not yet scored, and publishes a board.

    A board never rests on stale sessions, so the stages give the same one in any order. With
    `judge`, the judge reads what has passed the quality gate, before the board is estimated.
    """
    suites = load_suites(workspace.config.files)
    if sources:
        prepare(workspace, sources, key, reread=reread)
    run_signals(workspace)
    ask = partial(judge_in_run, workspace, judge, as_of)
    draft = draft_board(workspace, suites, as_of=as_of, test=test, once_checked=ask)
    result = publish(workspace, draft, alerts, planted, show)
    _tidy_if_due(workspace, len(draft.intake.runs) + 1)
    return result


def _tidy_if_due(workspace: Workspace, runs: int) -> None:
    every = workspace.config.settings.lake.tidy_every
    if every and runs % every == 0:
        try:
            tidy(workspace)
        except (NirboardError, InternalError) as error:  # the run's result must still be given
            workspace.progress.warn(str(error))
