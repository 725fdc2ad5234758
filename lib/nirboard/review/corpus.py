"""The lake as the labelling loop sees it: scored sessions, their events and their turns."""

from dataclasses import dataclass
from functools import partial

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard.board.scored import ScoredSessions
from nirboard.lake.scoring import read_sessions
from nirboard.review.blinding import Blindfold
from nirboard.review.reading import TurnReading
from nirboard.review.settings import ReviewSettings
from nirboard.review.turns import ReviewTurn
from nirboard.spark.arrow import schema_of

TURN = schema_of(ReviewTurn)


@dataclass(frozen=True)
class Corpus(ScoredSessions):
    """The scored sessions, with the turns that people or a judge can label."""

    settings: ReviewSettings

    def turns_of(self, sessions: DataFrame) -> DataFrame:
        readable = sessions.where(~F.col("frozen") & (F.col("follow_ups") > 0))
        reading = partial(TurnReading, self.workspace.config.scoring(), self.settings)
        return read_sessions(self.events_of(readable), reading, TURN)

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
