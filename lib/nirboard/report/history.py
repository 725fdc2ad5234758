"""One metric on each saved board. It describes, and tests nothing: their baselines differ."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Final, NamedTuple, Self

from nirboard.report.charts.plot import Axis, Interval
from nirboard.report.standings import Figure, Standings, interval
from nirboard.report.summary import RunSummary
from nirboard.stats import Row
from nirboard.stats.board import ALL

MAX_BOARDS: Final = 13


class HistoryPoint(NamedTuple):
    as_of: datetime
    mark: Interval
    joined: bool  # the model was on the board before this one too


@dataclass(frozen=True)
class History:
    figure: Figure
    dates: list[datetime]
    lines: dict[str, list[HistoryPoint]]  # by model, in the present board's order

    @classmethod
    def of(cls, summary: RunSummary, standings: Standings) -> Self | None:
        """Against the reference models, whose mean is steadier, if an earlier board had them."""
        now = summary.as_of or summary.finished
        earlier = [past for past in summary.history if past.as_of.timestamp() < now.timestamp()]
        own = standings.name, ALL
        boards = {
            past.as_of: {row.model: row for row in past.rows if (row.metric, row.slice) == own}
            for past in earlier[1 - MAX_BOARDS :]
        } | {now: standings.by_model}
        figures: tuple[Figure, ...] = ("anchored", "nir") if standings.anchored else ("nir",)
        for figure in figures:
            lines = {
                model: visits
                for model in (row.model for row in standings.ordered)
                if (visits := _visits({d: _mark(b.get(model), figure) for d, b in boards.items()}))
            }
            if any(len(visits) > 1 for visits in lines.values()):
                return cls(figure, list(boards), lines)
        return None

    @cached_property
    def up(self) -> Axis:
        return Axis.around(end for line in self.lines.values() for v in line for end in v.mark)

    @cached_property
    def across(self) -> Axis:
        first, last = self.dates[0], self.dates[-1]
        return Axis.around([last.timestamp() - first.timestamp()])

    def x(self, as_of: datetime) -> str:
        return self.across.at(as_of.timestamp() - self.dates[0].timestamp())

    def y(self, value: float) -> str:
        return f"{1 - self.up.share(value):.1%}"


def _mark(row: Row | None, figure: Figure) -> Interval | None:
    return interval(row, figure) if row else None


def _visits(marks: dict[datetime, Interval | None]) -> list[HistoryPoint]:
    previous = [None, *marks.values()]
    return [
        HistoryPoint(as_of, mark, before is not None)
        for (as_of, mark), before in zip(marks.items(), previous, strict=False)
        if mark
    ]
