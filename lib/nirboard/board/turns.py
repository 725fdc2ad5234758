"""Errors and corrections by how far into a session they came. It reads every event's order."""

from dataclasses import dataclass
from datetime import datetime
from typing import Final

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from nirboard.board.metric_specs import parse_metrics
from nirboard.board.spark_sessions import SparkSessions
from nirboard.board.spark_table import select_stored
from nirboard.lake.sessions import (
    event_order,
    linked_events,
    with_outlines,
)
from nirboard.lake.tables import Lake
from nirboard.lake.workspace import Workspace
from nirboard.results import Result
from nirboard.stats import Columns, Metrics
from nirboard.stats.estimates.slices import LENGTH, Slices
from nirboard.stats.study import shipped_study
from nirboard.stats.summed import sum_sessions

_RATES: Final = parse_metrics(["errors=erred/worked:lower", "corrections=corrects/read:lower"])
_METRICS: Final = Metrics(
    metrics={name: m.changed(unit="rate") for name, m in _RATES.metrics.items()},
    scores={},
)


@dataclass(frozen=True)
class TurnRate:
    """One model's rate of errors or corrections in one range of turns, with its interval."""

    metric: str
    model: str
    turn: str
    rate: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class TurnRates(Result):
    """Every model's rates, by how far into a session the turn came."""

    simulated: bool
    rows: list[TurnRate]


def rates_by_turn(workspace: Workspace, as_of: datetime | None) -> TurnRates:
    """Measure errors and corrections by turn number, in the sessions of a board."""
    lake, settings = workspace.lake, workspace.config.settings
    with workspace.step("Numbering the turns"):
        board = settings.board
        chosen = select_stored(workspace, as_of)
        # A turn is the row here, so its session must be a cluster wherever the user is not.
        columns = Columns(
            board.treatment, user="user_id", task="session", by=(LENGTH,), bins=board.bins
        )
        turns = SparkSessions(_turns(lake, chosen.sessions.frame), columns)
        sample = sum_sessions(
            turns, _METRICS, settings.statistics, "observational", shipped_study()
        )
        assert sample is not None
        slices = Slices(sample)
        slices.add_field(LENGTH)
    rates = [
        TurnRate(r.metric, r.model, r.slice.partition("=")[2], r.raw, r.value_low, r.value_high)
        for r in slices.rows
        if r.raw is not None
    ]
    return TurnRates(chosen.simulated, rates)


def _turns(lake: Lake, sessions: DataFrame) -> DataFrame:
    """One row for each of a person's turns, with the work that followed it."""
    name, is_ours = F.col("name"), F.col("cause") == "model"
    signals = lake.read("signals").groupBy("session", F.col("event").alias("id"))
    found = signals.agg(
        F.bool_or(name.isin("shell_error", "tool_error") & is_ours).alias("erred"),
        F.bool_or(name == "correction").alias("corrects"),
    )
    turns = (
        _numbered(lake, sessions)
        .join(found, ["session", "id"], "left")
        .fillna(False, ["erred", "corrects"])
        .groupBy("session", LENGTH)
        .agg(
            F.bool_or(F.col("kind") == "tool_result").alias("worked"),
            *(F.bool_or(flag).alias(flag) for flag in ("erred", "corrects")),
        )
    )
    worked = F.col("worked") & (F.col("results_with_status") > 0)
    read = (F.col(LENGTH) > 1) & (F.col("has_readable_person") > 0)
    return turns.join(sessions.drop(LENGTH), "session").select(
        *("session", "user_id", "model", "scenario", "format", "attributes", LENGTH),
        worked.alias("worked"),
        (worked & F.col("erred")).alias("erred"),
        read.alias("read"),
        (read & F.col("corrects")).alias("corrects"),
    )


def _numbered(lake: Lake, sessions: DataFrame) -> DataFrame:
    """Events in the order in which they were scored. What precedes the first turn belongs to it."""
    timed = with_outlines(
        linked_events(lake).join(sessions.select("session"), "session", "left_semi")
    )
    so_far = (
        Window.partitionBy("session")
        .orderBy(*event_order())
        .rowsBetween(Window.unboundedPreceding, Window.currentRow)
    )
    is_turn = (F.col("kind") == "user") & ~F.coalesce("subagent", F.lit(False))
    number = F.greatest(F.count_if(is_turn).over(so_far), F.lit(1))
    return timed.select("session", "id", "kind", number.alias(LENGTH))
