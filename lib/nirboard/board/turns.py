"""Errors and corrections by how far into a session they came. It reads every event's order."""

from datetime import UTC, datetime
from typing import Final

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from nirboard.board.estimate import parse_metrics
from nirboard.board.selection import select_sessions
from nirboard.board.spark_sessions import SparkSessions
from nirboard.errors import InputError
from nirboard.lake.sessions import needs_links, outline_sessions, with_sessions
from nirboard.lake.tables import Lake
from nirboard.lake.workspace import Workspace
from nirboard.pipeline.signals import run_signals
from nirboard.stats import Columns, Metrics, Row
from nirboard.stats.estimates.slices import LENGTH, Slices
from nirboard.stats.study import shipped_study
from nirboard.stats.summed import sum_sessions

_RATES: Final = parse_metrics(["errors=erred/worked:lower", "corrections=corrects/read:lower"])
_METRICS: Final = Metrics(
    metrics={name: m.model_copy(update={"unit": "rate"}) for name, m in _RATES.metrics.items()},
    scores={},
)


def rates_by_turn(workspace: Workspace, as_of: datetime | None) -> tuple[list[Row], bool]:
    """Rows whose `sessions` count turns, and whether those are simulated."""
    lake, settings = workspace.lake, workspace.config.settings
    run_signals(workspace)
    if not lake.exists("sessions"):
        raise InputError("the lake holds no sessions")
    with workspace.step("Numbering the turns"):
        board = settings.board
        chosen = select_sessions(lake.read("sessions"), board, as_of=as_of, now=datetime.now(UTC))
        # A turn is the row here, so its session must be a cluster wherever the user is not.
        columns = Columns(
            board.treatment, user="user_id", task="session", by=(LENGTH,), bins=board.bins
        )
        turns = SparkSessions(_turns(lake, chosen.sessions), columns)
        sample = sum_sessions(
            turns, _METRICS, settings.statistics, "observational", shipped_study()
        )
        assert sample is not None
        slices = Slices(sample)
        slices.add_field(LENGTH)
    return slices.rows, chosen.simulated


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
    events = lake.accepted()
    linked = not events.where(needs_links()).isEmpty()
    events = with_sessions(events, lake.read("links") if linked else None)
    events = events.join(sessions.select("session"), "session", "left_semi")
    timed = events.join(outline_sessions(events).select("session", "timed"), "session")
    order = [F.when(F.col("timed"), F.col("time")), *map(F.col, ("seq", "line", "part", "id"))]
    so_far = (
        Window.partitionBy("session")
        .orderBy(*(key.asc_nulls_last() for key in order))
        .rowsBetween(Window.unboundedPreceding, Window.currentRow)
    )
    is_turn = (F.col("kind") == "user") & ~F.coalesce("subagent", F.lit(False))
    number = F.greatest(F.count_if(is_turn).over(so_far), F.lit(1))
    return timed.select("session", "id", "kind", number.alias(LENGTH))
