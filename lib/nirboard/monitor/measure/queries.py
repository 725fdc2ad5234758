"""Sums two stretches of one track in Spark, for the alert rules. No query reads any text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Final, NamedTuple

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from nirboard.config import StatisticsSettings
from nirboard.lake.sessions import ORDER_COLUMNS, began_in, event_order, with_outlines
from nirboard.lake.tables import number_of
from nirboard.monitor.measure.facts import Stretches
from nirboard.monitor.measure.tallies import (
    BEFORE,
    FAILED_CALLS,
    RECENT,
    SESSIONS,
    Failures,
    Ratio,
    Tally,
    tally_of,
)
from nirboard.monitor.scope import OTHER, Scope
from nirboard.monitor.settings import AlertSettings
from nirboard.signals.detector import FAILURES
from nirboard.time_range import moment_of

_KEYS: Final = ("model", "scenario", "stretch", "bucket", "person")


class SessionSpan(NamedTuple):
    oldest: datetime | None
    newest: datetime | None


def span_of(sessions: DataFrame, limit: datetime) -> SessionSpan:
    """Find when the first and the last session began, leaving out any dated after `limit`."""
    micros = F.unix_micros("started")
    ends = sessions.where(F.col("started") <= F.lit(limit)).agg(F.min(micros), F.max(micros))
    return SessionSpan(*(n if n is None else moment_of(n) for n in ends.collect()[0]))


@dataclass(frozen=True)
class Sources:
    """The lake's tables that the alert rules are measured on."""

    sessions: DataFrame  # of one track, each with a model
    events: DataFrame  # each with its session
    signals: DataFrame


@dataclass(frozen=True)
class SparkTraffic:
    """Implements `Traffic` in Spark. One query sums all of `ratios`, and one more the calls."""

    sources: Sources
    stretches: Stretches
    ratios: Collection[Ratio]
    settings: AlertSettings
    statistics: StatisticsSettings
    _tallies: dict[Ratio, Tally] = field(default_factory=dict)

    @property
    def least_users(self) -> int:
        return min(self.statistics.min_slice_users, self._users)

    def tally(self, ratio: Ratio) -> Tally:
        if ratio not in self._tallies:
            rows = self._call_sums if ratio == FAILED_CALLS else self._session_sums
            self._tallies[ratio] = tally_of(rows, ratio, self.settings.statistics.buckets)
        return self._tallies[ratio]

    def failures(self) -> Sequence[Failures]:
        return self._failures

    def worst(self, ratio: Ratio, scope: Scope, rate: float, direction: int) -> Sequence[str]:
        excess = direction * (_number(ratio.numerator) - rate * _number(ratio.denominator))
        sessions = self._sessions.where((F.col("stretch") == RECENT) & (excess > 0))
        for name, value in scope.named.items():
            sessions = sessions.where(F.col(name) == value)
        first = sessions.orderBy(excess.desc(), F.desc("started"), "session")
        rows = first.select("session").limit(self.settings.incidents.sessions).collect()
        return [row.session for row in rows]

    @cached_property
    def _timed(self) -> DataFrame:
        before, recent = map(began_in, self.stretches)
        stretch = F.when(recent, RECENT).when(before, BEFORE)
        return self.sources.sessions.where(before | recent).withColumn("stretch", stretch)

    @cached_property
    def _users(self) -> int:
        return int(self._timed.agg(F.count_distinct("user_id")).collect()[0][0])

    @cached_property
    def _sessions(self) -> DataFrame:
        """As on a board, the cluster is the user unless there are few, else the task or session."""
        by_user = self._users >= self.statistics.min_users
        person = self._bucket("user_id", "task_id", "session")
        bucket = person if by_user else self._bucket("task_id", "session")
        sessions = self._timed.withColumns({"person": person, "bucket": bucket})
        return self._with_few(sessions, ["model", "scenario"])

    @cached_property
    def _session_sums(self) -> pa.Table:
        names = sorted({SESSIONS, *(name for ratio in self.ratios for name in ratio)})
        sums = [F.sum(_number(name)).alias(name) for name in names]
        return self._sessions.groupBy(*_KEYS).agg(*sums).toArrow()

    @cached_property
    def _results(self) -> DataFrame:
        """Each result that no person cut short, with its tool and how it failed, if it did."""
        since = F.lit(self.stretches.before.start)
        calls = self.sources.events.where(F.isnull("time") | (F.col("time") > since))
        failed = self.sources.signals.where(F.col("name").isin(*FAILURES))
        failed = failed.select("session", F.col("event").alias("id"), "rule", "cause")
        kind = F.concat("rule", F.coalesce(F.concat(F.lit(" ("), "cause", F.lit(")")), F.lit("")))
        results = (
            _results_with_tools(calls)
            .join(failed, ["session", "id"], "left")
            .where(~F.col("cause").eqNullSafe("user"))
            .join(self._sessions.select("session", *_KEYS), "session")
            .select("session", "tool", kind.alias("kind"), *_KEYS)
        )
        return self._with_few(results, ["tool"])

    @cached_property
    def _call_sums(self) -> pa.Table:
        failures, calls = FAILED_CALLS
        sums = F.count("kind").alias(failures), F.count("*").alias(calls)
        return self._results.groupBy("tool", *_KEYS).agg(*sums).toArrow()

    @cached_property
    def _failures(self) -> list[Failures]:
        keys = [*Scope._fields, "kind", "stretch"]
        by_session = self._results.where(F.col("kind").isNotNull()).groupBy(
            *keys, "person", "session"
        )
        place = F.row_number().over(Window.partitionBy(*keys).orderBy(F.desc("count"), "session"))
        is_shown = F.col("place") <= self.settings.incidents.sessions
        examples = F.sort_array(F.collect_list(F.when(is_shown, F.struct("place", "session"))))
        groups = by_session.count().withColumn("place", place).groupBy(*keys)
        rows = groups.agg(F.sum("count"), F.collect_set("person"), examples).collect()
        return [
            Failures(Scope(*cell), kind, stretch, calls, frozenset(people), [e[1] for e in shown])
            for *cell, kind, stretch, calls, people, shown in sorted(rows, key=lambda row: row[:5])
        ]

    def _with_few(self, rows: DataFrame, fields: Sequence[str]) -> DataFrame:
        """Keeps the names that most users met, and any that a rule asks for."""
        pairs = [F.struct(F.lit(name).alias("field"), F.col(name).alias("name")) for name in fields]
        names = rows.select("person", F.inline(F.array(*pairs))).groupBy("field", "name")
        counted = names.agg(F.count_distinct("person").alias("people"), F.count("*").alias("rows"))
        order = Window.partitionBy("field").orderBy(F.desc("people"), F.desc("rows"), "name")
        placed = counted.withColumn("place", F.row_number().over(order))
        kept = placed.where(F.col("place") <= self.settings.statistics.max_names).collect()
        for name in fields:
            asked = filter(None, (getattr(rule, name) for rule in self.settings.active.values()))
            is_kept = F.col(name).isin([*asked, *(row.name for row in kept if row.field == name)])
            rows = rows.withColumn(name, F.when(is_kept, F.col(name)).otherwise(OTHER))
        return rows

    def _bucket(self, *ids: str) -> Column:
        digest = F.xxhash64(F.lit(str(self.statistics.seed)), F.coalesce(*ids))
        return F.pmod(digest, F.lit(self.settings.statistics.buckets))


def _results_with_tools(events: DataFrame) -> DataFrame:
    """A result that names no tool takes that of the last call with its `call_id`, or with none."""
    is_call = F.col("kind") == "tool_call"
    shell = F.when(F.col("command").isNotNull(), "(shell)")
    named = (
        with_outlines(events)
        .where(F.col("kind").isin("tool_call", "tool_result"))
        .select(
            *("session", "call_id", "timed", *ORDER_COLUMNS),
            is_call.alias("is_call"),
            F.coalesce(F.nullif("tool", F.lit("")), shell).alias("tool"),
        )
    )
    calls = Window.partitionBy("session", "call_id").orderBy(*event_order())
    called = F.when(F.col("is_call"), F.coalesce("tool", F.lit("(unnamed)")))
    last = F.last(called, True).over(calls.rowsBetween(Window.unboundedPreceding, 0))
    first = F.first(called, True).over(
        calls.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    )
    # A result that answers no call is not scored, so it could never count as failed.
    tool = F.when(first.isNotNull(), F.coalesce("tool", last, first))
    results = named.select("session", "id", "is_call", tool.alias("tool"))
    return results.where(~F.col("is_call") & F.col("tool").isNotNull()).drop("is_call")


def _number(name: str) -> Column:
    return F.lit(1.0) if name == SESSIONS else number_of(name)
