"""The lake as the labelling loop sees it: scored sessions, their events and their turns."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Self

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard.board.build import make_study, open_sessions
from nirboard.board.selection import Selection, Window, select_sessions
from nirboard.board.spark_sessions import SparkSessions
from nirboard.errors import InputError
from nirboard.lake.scoring import read_sessions
from nirboard.lake.sessions import outline_sessions, stored_links, with_sessions
from nirboard.lake.workspace import Workspace
from nirboard.pipeline.signals import run_signals
from nirboard.review.blinding import Blindfold
from nirboard.review.reading import TurnReading
from nirboard.review.settings import ReviewSettings
from nirboard.review.turns import ReviewTurn
from nirboard.spark.arrow import schema_of
from nirboard.stats import Board, Metrics, leaderboard

TURN = schema_of(ReviewTurn)


@dataclass(frozen=True)
class Corpus:
    workspace: Workspace
    settings: ReviewSettings
    events: DataFrame  # each with its `session`
    sessions: DataFrame  # with `frozen`, which says that some of its text is erased

    @classmethod
    def open(cls, workspace: Workspace, settings: ReviewSettings) -> Self:
        """Runs the `signals` stage first: counts match events, and no overdue text is shown."""
        lake = workspace.lake
        run_signals(workspace)
        if not lake.exists("sessions"):
            raise InputError("the lake holds no session yet; run `nirboard prepare` on some logs")
        events = lake.accepted()
        events = with_sessions(events, stored_links(lake))
        erased = events.where("erased").select("session", F.lit(True).alias("frozen")).distinct()
        sessions = lake.read("sessions").join(erased, "session", "left").fillna({"frozen": False})
        return cls(workspace, settings, events, sessions)

    def select(self, as_of: datetime | None) -> Selection:
        """The sessions that a board would cover."""
        board = self.workspace.config.settings.board
        return select_sessions(self.sessions, board, as_of=as_of, now=datetime.now(UTC))

    def events_of(self, sessions: DataFrame) -> DataFrame:
        """Ready for `score_sessions` or `read_sessions`."""
        events = self.events.join(sessions.select("session"), "session", "left_semi")
        return events.join(outline_sessions(events).drop("batch"), "session")

    def turns_of(self, sessions: DataFrame) -> DataFrame:
        readable = sessions.where(~F.col("frozen") & (F.col("follow_ups") > 0))
        reading = partial(TurnReading, self.workspace.config.scoring(), self.settings)
        return read_sessions(self.events_of(readable), reading, TURN)

    def board(
        self,
        sessions: DataFrame,
        metrics: Metrics,
        window: Window,
        backend: type[SparkSessions] = SparkSessions,
    ) -> Board:
        """As the leaderboard would estimate it, but neither gated nor published."""
        config = self.workspace.config
        opened = open_sessions(sessions, self.sessions, window.start, config.settings)
        return leaderboard(
            backend(opened.frame, replace(opened.columns, by=())),
            metrics,
            config.settings.statistics,
            design=config.settings.board.design,
            window_end=window.end,
            study=make_study(config.settings, config.models),
        )

    def is_uncertain(self) -> Column:
        return F.col("margin") <= self.settings.uncertain_within

    def blindfold(self) -> Blindfold:
        named = self.events.select(F.explode(F.array("model", "assigned_model")).alias("name"))
        models = named.dropna().distinct().collect()
        return Blindfold(self.settings.hidden_names, (row["name"] for row in models))


def collect_turns(turns: DataFrame) -> list[ReviewTurn]:
    return [ReviewTurn(**row) for row in turns.select(*TURN.names).toArrow().to_pylist()]


def can_be_drawn(max_turns: int) -> Column:
    return F.col("follow_ups").between(1, max_turns) & F.isnotnull("model")
