"""The size of a trial, from the sessions that a board would cover."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.board.build import metrics_for
from nirboard.board.spark_sessions import SparkSessions
from nirboard.board.spark_table import select_stored
from nirboard.canary.bounds import Watch
from nirboard.canary.sizing import Sizing, size_trial
from nirboard.configuration import Configuration, board_name
from nirboard.errors import InputError
from nirboard.lake.workspace import Workspace
from nirboard.results import Result
from nirboard.stats import Columns, Metrics
from nirboard.stats.estimates.timeline import large_enough
from nirboard.stats.study import shipped_study
from nirboard.stats.summed import Summed, sum_sessions
from nirboard.time_range import MICROSECONDS_PER_DAY


@dataclass(frozen=True, kw_only=True)
class Forecast(Result):
    """How many sessions and days a canary needs."""

    sizing: Sizing
    measured_on: int  # sessions
    per_day: float | None
    days: float | None  # for the canary, follow-up included
    simulated: bool

    def to_dict(self) -> dict[str, Any]:
        fields = super().to_dict()
        return {"sessions": self.sizing.sessions, **fields.pop("sizing"), **fields}


def forecast(
    workspace: Workspace,
    *,
    share: float,
    incumbent: str | None = None,
    as_of: datetime | None = None,
) -> Forecast:
    """Size a canary from the variance and traffic of the incumbent, or else of all models."""
    config, rules = workspace.config, workspace.config.settings.canary
    watches = Watch.all_of(rules, config.metrics)
    with workspace.step("Measuring how much sessions vary"):
        chosen = select_stored(workspace, as_of)
        sessions = chosen.sessions.frame
        if incumbent:
            sessions = sessions.where(F.col("model") == board_name(incumbent, config.models))
        metrics = metrics_for(config, chosen.track).only([watch.metric for watch in watches])
        by_user = _as_one_model(sessions, metrics, config, user="user_id", task="task_id")
        alone = _as_one_model(sessions, metrics, config)
        sizing = size_trial(by_user, alone, watches, share=share, alpha=rules.alpha)
    if why := sizing.left_out.get(rules.metric):
        raise InputError(f"{rules.metric} cannot be sized; choose another --metric. {why}")
    time = alone.first_pass.time
    span = (time.high - time.low) / MICROSECONDS_PER_DAY
    per_day = time.count / span if span >= 1 else None  # less says nothing of a day's traffic
    return Forecast(
        sizing=sizing,
        measured_on=alone.first_pass.sessions,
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
    settings = config.settings.statistics.changed(half_life_days=None)
    pooled = SparkSessions(sessions.withColumn("model", F.lit("all")), columns)
    sample = sum_sessions(pooled, metrics, settings, "observational", shipped_study())
    if sample is None or not large_enough(sample.cells, settings):
        raise InputError(
            f"a variance takes {settings.min_sessions} sessions from {settings.min_buckets} users "
            f"or tasks, and there are {sample.first_pass.sessions if sample else 0:,} sessions; "
            "check --incumbent and --window"
        )
    return sample
