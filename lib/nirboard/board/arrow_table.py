"""A `sessions` table in memory, as a board chooses from it."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Final, Self

import pyarrow as pa
import pyarrow.compute as pc

from nirboard.board.selection import SessionGroup
from nirboard.events import REPLAY
from nirboard.schemas import arrow_schema
from nirboard.signals.session import Session
from nirboard.stats import ArrowSessions, Columns
from nirboard.stats.sums.sessions import locate
from nirboard.time_range import TimeRange

SESSION_SCHEMA: Final = arrow_schema(Session, times=["started", "ended"])


@dataclass(frozen=True)
class ArrowTable:
    """The `SessionTable` protocol over an Arrow table."""

    table: pa.Table

    def census(self, treatment: str, window: TimeRange) -> list[SessionGroup]:
        table = self.table
        activity = pc.add(pc.add(table["turns"], table["model_calls"]), table["has_verdict"])
        keys = {
            "track": table["track"],
            "replay": self._replay(),
            "model": table["model"],
            "is_treated": self._has(treatment),
            "in_window": self._began_in(window),
            "success_source": pc.if_else(
                pc.greater(table["success"], 0), table["verdict_source"], None
            ),
            "simulated": pc.equal(self._field("attributes.simulated"), "true").fill_null(False),
            "is_empty": pc.equal(activity, 0),
        }
        counted = {name: table[name] for name in ("verdict_events", "task_id")}
        rows = pa.table(keys | counted | {"started": self._started()})
        groups = rows.group_by(list(keys)).aggregate(
            [
                ((), "count_all"),
                ("verdict_events", "sum"),
                ("started", "count"),
                ("task_id", "count"),
                ("started", "max"),
            ]
        )
        return [SessionGroup(*row.values()) for row in groups.to_pylist()]

    def treated(self, treatment: str) -> Self:
        return self._where(self._has(treatment))

    def on_track(self, track: str, replay: str | None) -> Self:
        on_track = self._where(pc.equal(self.table["track"], track))
        return on_track if replay is None else on_track._where(pc.equal(on_track._replay(), replay))

    def within(self, window: TimeRange) -> Self:
        return self._where(self._began_in(window))

    def with_history(self, column: str, everything: Self, until: datetime | None) -> Self:
        end = pa.scalar(TimeRange(end=until).in_microseconds()[1], pa.int64())
        earlier = everything.table.filter(pc.less_equal(everything._started(), end))
        rates = earlier.group_by("user_id").aggregate([("confirmed", "mean")])
        users = rates["user_id"].combine_chunks()
        places = pc.index_in(self.table["user_id"], users, skip_nulls=True)
        return replace(self, table=self.table.append_column(column, rates[1].take(places)))

    def for_estimator(self, columns: Columns) -> ArrowSessions:
        return ArrowSessions(self.table, columns)

    def _where(self, condition: pa.ChunkedArray) -> Self:
        return replace(self, table=self.table.filter(condition))

    def _field(self, name: str) -> pa.ChunkedArray:
        column, key = locate(name, self.table.column_names, ["attributes"])
        found = self.table[column]
        if key is not None:
            found = pc.map_lookup(found, pa.scalar(key, found.type.key_type), "first")
        return found.cast(pa.string())

    def _has(self, field: str) -> pa.ChunkedArray:
        return pc.not_equal(self._field(field), "").fill_null(False)

    def _replay(self) -> pa.ChunkedArray:
        is_live = pc.equal(self.table["track"], "live")
        return pc.if_else(is_live, "", self._field(f"attributes.{REPLAY}")).fill_null("")

    def _started(self) -> pa.ChunkedArray:
        return self.table["started"].cast(pa.int64())

    def _began_in(self, window: TimeRange) -> pa.ChunkedArray:
        (start, end), started = window.in_microseconds(), self._started()
        inside = started.is_valid() if end is None else pc.less_equal(started, end)
        if start is None:
            return pc.or_kleene(inside, started.is_null())
        return pc.and_(inside, pc.greater(started, start)).fill_null(False)
