"""Puts turns in the order in which the judge reads them.

A turn's `place` is the part of its own model's turns that come before it, among those that are
due. So wherever a budget runs out, every model has had the same part read.
"""

from dataclasses import dataclass

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from nirboard.lake.tables import field_of
from nirboard.review.corpus import TURN, Corpus
from nirboard.review.table import all_labels
from nirboard.review.turns import ReviewTurn


@dataclass(frozen=True)
class Queued:
    """A turn that waits. A silent one opens a session in another language, and nothing follows."""

    turn: ReviewTurn
    is_silent: bool


def unanswered(corpus: Corpus, rows: DataFrame, prompt: str, *keys: str) -> DataFrame:
    """Leave out the turns or tasks that the judge has answered under this prompt."""
    answered = all_labels(corpus.workspace.lake).where(F.col("prompt") == prompt)
    return rows.join(answered, list(keys), "left_anti")


def waiting_turns(corpus: Corpus, sessions: DataFrame, prompt: str, most: int) -> list[Queued]:
    """List the next turns that are due.

    Sessions in other languages come whole and by lot, since they count only once all is read.
    Their silent ones wait in line too, or only those that drew a reply would come to count.
    """
    treatment = field_of(corpus.workspace.config.settings.board.treatment).alias("group")
    is_foreign = F.col("unsupported_turns") > 0
    silent = sessions.where(is_foreign & (F.col("follow_ups") == 0) & ~F.col("frozen"))
    openings = (
        corpus.workspace.lake.read("tasks")
        .join(silent, "session", "left_semi")
        .select("session", "event", F.lit(True).alias("is_silent"))
    )
    turns = corpus.turns_of(sessions).unionByName(openings, allowMissingColumns=True)
    placed = turns.join(sessions.select("session", treatment), "session").withColumn(
        "place", _place(corpus)
    )
    waiting = unanswered(corpus, placed.where(F.col("place") < 1), prompt, "event")
    first = waiting.orderBy("place", "event").limit(most).select(*TURN.names, "is_silent")
    return [
        Queued(is_silent=bool(row.pop("is_silent")), turn=ReviewTurn(**row))
        for row in first.toArrow().to_pylist()
    ]


def _place(corpus: Corpus) -> Column:
    judge, is_foreign = corpus.settings.judge, F.isnull("objection")
    alike, lot = Window.partitionBy("group", is_foreign), F.xxhash64("event")
    order, due = {
        "objections": (-F.col("objection"), F.count("*").over(alike) * judge.top_share),
        "uncertain": (F.col("margin"), F.count_if(corpus.is_uncertain()).over(alike)),
        "all": (lot, F.count("*").over(alike)),
    }[judge.turns]
    rank = F.row_number().over(alike.orderBy(order.asc_nulls_last(), lot))
    by_session = F.pmod(F.xxhash64("session"), F.lit(2**32)) / 2**32
    return F.when(is_foreign, by_session).otherwise(F.try_divide(rank - 0.5, F.ceil(due)))
