"""The size of a trial, from the sessions that a board would cover."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.board.build import metrics_for
from nirboard.board.selection import select_sessions
from nirboard.board.spark_sessions import SparkSessions
from nirboard.canary.bounds import Watch
from nirboard.canary.sizing import Sizing, size_trial
from nirboard.configuration import Configuration, board_name
from nirboard.errors import InputError
from nirboard.experiment import clock
from nirboard.ingest.sources import Source
from nirboard.lake.workspace import Workspace
from nirboard.pipeline.leaderboard import read_and_check
from nirboard.stats import Columns, Metrics
from nirboard.stats.estimates.timeline import large_enough
from nirboard.stats.study import MICROSECONDS_PER_DAY, shipped_study
from nirboard.stats.summed import Summed, sum_sessions


@dataclass(frozen=True, kw_only=True)
class Forecast:
    sizing: Sizing
    measured_on: int  # sessions
    per_day: float | None
    days: float | None  # for the canary, follow-up included
    simulated: bool


def forecast(
    workspace: Workspace,
    sources: Sequence[Source] = (),
    *,
    share: float,
    incumbent: str | None = None,
    as_of: datetime | None = None,
) -> Forecast:
    """The variance and the traffic are the incumbent's, or else those of all models together."""
    config, rules = workspace.config, workspace.config.settings.canary
    watches = Watch.all_of(rules, config.metrics)
    read_and_check(workspace, sources)
    with workspace.step("Measuring how much sessions vary"):
        everything = workspace.lake.read("sessions")
        chosen = select_sessions(everything, config.settings.board, as_of=as_of, now=clock.now())
        sessions = chosen.sessions
        if incumbent:
            sessions = sessions.where(F.col("model") == board_name(incumbent, config.models))
        metrics = metrics_for(config, chosen.track).only([watch.metric for watch in watches])
        by_user = _as_one_model(sessions, metrics, config, user="user_id", task="task_id")
        alone = _as_one_model(sessions, metrics, config)
        sizing = size_trial(by_user, alone, watches, share=share, alpha=rules.alpha)
    if why := sizing.left_out.get(rules.metric):
        raise InputError(f"{rules.metric} cannot be sized; choose another --metric. {why}")
    time = alone.survey.time
    span = (time.high - time.low) / MICROSECONDS_PER_DAY
    per_day = time.count / span if span >= 1 else None  # less says nothing of a day's traffic
    return Forecast(
        sizing=sizing,
        measured_on=alone.survey.sessions,
        per_day=per_day,
        days=sizing.sessions / per_day + rules.follow_up_hours / 24 if per_day else None,
        simulated=chosen.simulated,
    )


def _as_one_model(
    sessions: DataFrame,
    metrics: Metrics,
    config: Configuration,
    user: str | None = None,
    task: str | None = None,
) -> Summed:
    columns = Columns(user=user, task=task, session="session", time="started")
    settings = config.settings.statistics.model_copy(update={"half_life_days": None})
    pooled = SparkSessions(sessions.withColumn("model", F.lit("all")), columns)
    sample = sum_sessions(pooled, metrics, settings, "observational", shipped_study())
    if sample is None or not large_enough(sample.cells, settings):
        raise InputError(
            f"a variance takes {settings.min_sessions} sessions from {settings.min_buckets} users "
            f"or tasks, and there are {sample.survey.sessions if sample else 0:,} sessions; check "
            "--incumbent and --window"
        )
    return sample
