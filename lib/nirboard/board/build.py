"""The lake's `sessions`, as the estimator sees them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Final

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.board.selection import Selection
from nirboard.board.spark_sessions import SparkSessions
from nirboard.config import BoardSettings, RoutingSettings, Settings
from nirboard.configuration import Configuration
from nirboard.errors import ConfigError
from nirboard.ingest.counts import IntakeCounts
from nirboard.models import Models
from nirboard.quality.gate import Gate
from nirboard.stats import Board, Columns, Metrics, Study, leaderboard
from nirboard.stats.summed import SESSION_LENGTHS

HISTORY: Final = "history"

#: With the attributes, all that is known before a model acts and that singles no one out.
_LABELS: Final = ("model", "scenario", "format")


def columns_of(board: BoardSettings) -> Columns:
    _check_fields(board)
    # The logged probability and the switches are those of the model, and of no other treatment.
    of_models = board.treatment == "model"
    always = [name for name in ("format", "model") if name != board.treatment]
    return Columns(
        model=board.treatment,
        strata=board.strata,
        user="user_id",
        task="task_id",
        session="session",
        probability="probability" if of_models else None,
        time="started",
        switches="model_switches" if of_models else None,
        covariates=board.covariates,
        balance=tuple(dict.fromkeys([*always, *board.balance])),
        by=board.by,
        bins=board.bins,
    )


def open_sessions(
    chosen: DataFrame, everything: DataFrame, start: datetime | None, settings: Settings
) -> SparkSessions:
    """`chosen` are the sessions to compare, none of which began by `start`."""
    if HISTORY in settings.board.covariates:
        until = F.lit(_end_of_history(start, settings.routing)).cast("timestamp")
        rate = F.avg(F.col("success").cast("decimal(20,8)")).cast("double").alias(HISTORY)
        history = everything.where(F.col("started") <= until).groupBy("user_id").agg(rate)
        chosen = chosen.join(history, "user_id", "left")
    return SparkSessions(chosen, columns_of(settings.board))


def board_of(
    chosen: Selection,
    everything: DataFrame,
    metrics: Metrics,
    config: Configuration,
    *,
    test: tuple[str, str] | None = None,
) -> Board:
    settings = config.settings
    return leaderboard(
        open_sessions(chosen.sessions, everything, chosen.window.start, settings),
        metrics,
        settings.statistics,
        design=settings.board.design,
        window_end=chosen.window.end,
        study=make_study(settings, config.models, test=test),
    )


def _end_of_history(start: datetime | None, routing: RoutingSettings) -> datetime | None:
    """A user who keeps one model has its effect in their history, which CUPED would take away."""
    if start is None or routing.unit == "session":
        return start
    if not routing.periods or routing.periods[0].start is None:
        raise ConfigError(
            f"routing is by user, so {HISTORY} must end before users got their models; "
            "give the first of routing.periods a start"
        )
    return min(start, routing.periods[0].start)


def metrics_for(config: Configuration, track: str) -> Metrics:
    """No person saw the replies of a shadow, benchmark or paired run."""
    seen = track == "live" and config.settings.board.design != "paired"
    return config.metrics if seen else config.metrics.without_family("experience")


def _check_fields(board: BoardSettings) -> None:
    roles = {
        "treatment": ((board.treatment,), _LABELS),
        "strata": (board.strata, _LABELS),
        "balance": (board.balance, _LABELS),
        "covariates": (board.covariates, (HISTORY,)),
        "by": (board.by, (*_LABELS, *SESSION_LENGTHS)),
    }
    for role, (names, allowed) in roles.items():
        for name in names:
            if name not in allowed and not name.startswith("attributes."):
                choices = ", ".join(allowed)
                raise ConfigError(
                    f"board.{role} cannot use {name!r}; use {choices} or attributes.NAME"
                )


def make_study(settings: Settings, models: Models, *, test: tuple[str, str] | None = None) -> Study:
    known = models.models
    return Study(
        settings.routing,
        settings.comparisons,
        open_weights={name for name, model in known.items() if model.open_weights},
        predecessors={
            name: model.predecessor for name, model in known.items() if model.predecessor
        },
        test=test,
    )


@dataclass
class Draft:
    """A run before it is published. What follows a failed suite is never computed."""

    run_id: str
    started: datetime
    gate: Gate
    intake: IntakeCounts
    metrics: Metrics
    selection: Selection | None = None
    board: Board | None = None
    as_of: datetime | None = None  # as it was asked for
