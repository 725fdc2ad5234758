"""Draws live first messages for a shadow replay, and finds their copies again."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from nirboard.board.scored import ScoredSessions
from nirboard.board.selection import select_sessions
from nirboard.board.spark_table import SparkTable
from nirboard.errors import InputError
from nirboard.lake.forgotten import mark_forgotten
from nirboard.lake.scoring import read_sessions
from nirboard.lake.tables import Lake
from nirboard.lake.workspace import Workspace
from nirboard.privacy.marks import task_id_of
from nirboard.replay.messages import FirstMessage, FirstMessages, quotas
from nirboard.replay.tasks import ReplayTask
from nirboard.spark.arrow import schema_of


@dataclass(frozen=True)
class LiveSample:
    """So many first messages of the live sessions in the board's window."""

    size: int
    as_of: datetime | None = None


def draw_messages(workspace: Workspace, sample: LiveSample, seed: int) -> dict[int, ReplayTask]:
    """Tasks by the id of their event. Each scenario gets its share of the live traffic."""
    scored, board = ScoredSessions(workspace), workspace.config.settings.board
    with workspace.step("Drawing live first messages"):
        live = board.changed(track="live", treatment="model", replay=None)
        chosen = select_sessions(
            SparkTable(scored.sessions), live, as_of=sample.as_of, now=datetime.now(UTC)
        )
        traffic = dict(map(tuple, chosen.sessions.frame.groupBy("scenario").count().collect()))
        scenario = Window.partitionBy("scenario")
        place = F.row_number().over(scenario.orderBy(F.xxhash64(F.lit(str(seed)), "event")))
        rows = (
            _first_messages(scored, chosen.sessions.frame)
            .withColumns({"place": place, "supply": F.count("*").over(scenario)})
            .where(F.col("place") <= sample.size)
            .collect()
        )
    supply = {row.scenario: row.supply for row in rows}
    _account_for(workspace, sample, Counter(traffic).total(), Counter(supply).total())
    quota = quotas(sample.size, traffic, supply)
    return {row.event: _task(**row.asDict()) for row in rows if row.place <= quota[row.scenario]}


def fetch_messages(workspace: Workspace, events: Collection[int]) -> dict[int, ReplayTask]:
    """An earlier draw, less what has since been forgotten or erased."""
    scored = ScoredSessions(workspace)
    with workspace.step("Reading the messages that were drawn"):
        holders = scored.events.where(F.col("id").isin(list(events))).select("session")
        sessions = scored.sessions.join(holders, "session", "left_semi")
        rows = _first_messages(scored, sessions).where(F.col("event").isin(list(events))).collect()
    return {row.event: _task(**row.asDict()) for row in rows}


def still_stored(lake: Lake, events: Collection[int]) -> set[int]:
    stored = _remembered(lake, lake.read("events")).where(F.col("id").isin(list(events)))
    return {row.id for row in stored.select("id").collect()}


def _first_messages(scored: ScoredSessions, sessions: DataFrame) -> DataFrame:
    workspace = scored.workspace
    events = _remembered(workspace.lake, scored.events_of(sessions))
    reading = partial(FirstMessages, workspace.config.scoring())
    messages = read_sessions(events, reading, schema_of(FirstMessage))
    return messages.join(sessions.select("session", "scenario", "user_id"), "session")


def _remembered(lake: Lake, events: DataFrame) -> DataFrame:
    """A `forget` that was killed has listed events that it has yet to delete."""
    if not lake.exists("forgotten"):
        return events
    return mark_forgotten(events, lake.read("forgotten")).where("NOT is_forgotten")


def _task(session: str, event: int, text: str, scenario: str, user_id: str, **_: int) -> ReplayTask:
    return ReplayTask(
        id=task_id_of(event), prompt=text, scenario=scenario, session=session, user=user_id
    )


def _account_for(workspace: Workspace, sample: LiveSample, sessions: int, usable: int) -> None:
    why = (
        f"{sessions - usable:,} of {sessions:,} live sessions have no first message that the lake "
        "keeps whole: it is missing or erased, or privacy.keep cut it or made its code a digest"
    )
    if not usable:
        raise InputError(f"there is nothing to replay: {why}")
    if usable < sessions:
        workspace.progress.warn(f"{why}. The sample does not stand for them.")
    if usable < sample.size:
        workspace.progress.warn(f"There are only {usable:,} messages, and all are taken.")
