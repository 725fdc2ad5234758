"""The lake's scored sessions with their events, for the commands that read conversations."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.board.build import columns_of, make_study, with_covariates
from nirboard.board.selection import Selection, select_sessions
from nirboard.board.spark_sessions import SparkSessions
from nirboard.board.spark_table import SparkTable
from nirboard.errors import InputError
from nirboard.ingest.holdings import limited
from nirboard.lake.sessions import linked_events, with_outlines
from nirboard.lake.workspace import Workspace
from nirboard.stats import Board, Metrics, leaderboard
from nirboard.time_range import TimeRange


@dataclass(frozen=True)
class ScoredSessions:
    """A view of a lake whose `signals` stage is up to date, so that counts match events."""

    workspace: Workspace

    @cached_property
    def events(self) -> DataFrame:
        """The events, each with its `session`."""
        return linked_events(self.workspace.lake)

    @cached_property
    def sessions(self) -> DataFrame:
        """The sessions, each with `frozen`, which says that some of its text is erased."""
        lake = self.workspace.lake
        if not lake.exists("sessions"):
            raise InputError("the lake holds no session yet; run `nirboard prepare` on some logs")
        erased = self.events.where("erased").select("session", F.lit(True).alias("frozen"))
        joined = lake.read("sessions").join(erased.distinct(), "session", "left")
        return joined.fillna({"frozen": False})

    def select(self, as_of: datetime | None) -> Selection[SparkTable]:
        """Choose the sessions that a board would cover."""
        table = SparkTable(limited(self.workspace, self.sessions))
        board = self.workspace.config.settings.board
        return select_sessions(table, board, as_of=as_of, now=datetime.now(UTC))

    def events_of(self, sessions: DataFrame) -> DataFrame:
        """Return these sessions' events, ready for `score_sessions` or `read_sessions`."""
        return with_outlines(self.events.join(sessions.select("session"), "session", "left_semi"))

    def board(
        self,
        sessions: DataFrame,
        metrics: Metrics,
        window: TimeRange,
        corrected: tuple[str, ...] = (),
    ) -> Board:
        """Estimate a board as the leaderboard would, but neither gate nor publish it."""
        config, settings = self.workspace.config, self.workspace.config.settings
        tables = SparkTable(sessions), SparkTable(self.sessions)
        table = with_covariates(*tables, window.start, settings)
        return leaderboard(
            SparkSessions(
                table.frame, replace(columns_of(settings.board), by=(), corrected=corrected)
            ),
            metrics,
            settings.statistics,
            design=settings.board.design,
            window_end=window.end,
            study=make_study(settings, config.models),
        )
