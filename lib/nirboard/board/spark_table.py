"""The `sessions` table of a lake, as a board chooses from it."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Self

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard.board.selection import Selection, SessionGroup, select_sessions
from nirboard.board.spark_sessions import SparkSessions
from nirboard.errors import InputError
from nirboard.events import REPLAY
from nirboard.ingest.holdings import limited
from nirboard.lake.sessions import began_in
from nirboard.lake.tables import field_of, has_treatment, is_simulated
from nirboard.lake.workspace import Workspace
from nirboard.stats import Columns
from nirboard.time_range import TimeRange


@dataclass(frozen=True)
class SparkTable:
    """The `SessionTable` protocol over a DataFrame."""

    frame: DataFrame
    corrected: tuple[str, ...] = ()  # the columns that labels have corrected

    def census(self, treatment: str, window: TimeRange) -> list[SessionGroup]:
        groups = self.frame.groupBy(
            "track",
            _replay().alias("replay"),
            "model",
            has_treatment(treatment).alias("is_treated"),
            began_in(window).alias("in_window"),
            F.when(F.col("success") > 0, F.col("verdict_source")).alias("success_source"),
            is_simulated().eqNullSafe(True).alias("simulated"),
            (F.col("turns") + F.col("model_calls") + F.col("has_verdict") == 0).alias("is_empty"),
        ).agg(
            F.count("*").alias("sessions"),
            F.sum("verdict_events").alias("verdicts"),
            F.count("started").alias("timed"),
            F.count("task_id").alias("with_task"),
            F.max(F.unix_micros("started")).alias("newest"),
        )
        return [SessionGroup(**row.asDict()) for row in groups.collect()]

    def treated(self, treatment: str) -> Self:
        return self._where(has_treatment(treatment))

    def on_track(self, track: str, replay: str | None) -> Self:
        on_track = self._where(F.col("track") == track)
        return on_track if replay is None else on_track._where(_replay() == replay)

    def within(self, window: TimeRange) -> Self:
        return self._where(began_in(window))

    def with_history(self, column: str, everything: Self, until: datetime | None) -> Self:
        earlier = everything.frame.where(F.col("started") <= F.lit(until).cast("timestamp"))
        rate = F.avg(F.col("confirmed").cast("decimal(20,8)")).cast("double").alias(column)
        rates = earlier.groupBy("user_id").agg(rate)
        return replace(self, frame=self.frame.join(rates, "user_id", "left"))

    def for_estimator(self, columns: Columns) -> SparkSessions:
        return SparkSessions(self.frame, replace(columns, corrected=self.corrected))

    def _where(self, condition: Column) -> Self:
        return replace(self, frame=self.frame.where(condition))


def select_stored(workspace: Workspace, as_of: datetime | None) -> Selection[SparkTable]:
    """Choose the lake's sessions that a board would cover now."""
    if not workspace.lake.exists("sessions"):
        raise InputError("the lake holds no session yet; run `nirboard prepare` on some logs")
    table = SparkTable(limited(workspace, workspace.lake.read("sessions")))
    return select_sessions(
        table, workspace.config.settings.board, as_of=as_of, now=datetime.now(UTC)
    )


def _replay() -> Column:
    """On the live track, an attribute of that name is the team's own."""
    made_by = F.when(F.col("track") != "live", field_of(f"attributes.{REPLAY}"))
    return F.coalesce(made_by, F.lit(""))
