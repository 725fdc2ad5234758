"""One metric in one slice, arranged as the page shows it."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from nirboard.report.charts.plot import Axis, Interval, tick_label
from nirboard.stats import Metric, Pair, Row, Score
from nirboard.words import few, format_points, format_value, percent

Figure = Literal["nir", "points", "value", "anchored"]

_STATUS_ORDER = ("ranked", "provisional", "unranked", "no_data")


class Note(NamedTuple):
    """`models` is empty when the note holds for every row."""

    text: str
    models: list[str]


def interval(row: Row, figure: Figure) -> Interval | None:
    value, low, high = (getattr(row, figure + end) for end in ("", "_low", "_high"))
    return None if value is None else Interval(value, low, high)


def _who_leads(best_ranks: list[tuple[str, int | None]]) -> str:
    first = [model for model, best in best_ranks if best == 1]
    if len(first) == len(best_ranks):
        return "No clear difference" if first else "Not ranked"
    if len(first) == 1:
        return f"{first[0]} has the best figure"
    return f"Tied for first: {few(first)}"


@dataclass(frozen=True)
class Standings:
    name: str
    metric: Metric | Score
    rows: list[Row]
    pairs: list[Pair] = field(default_factory=list)
    feedback: dict[str, float | None] = field(default_factory=dict)
    truth: dict[str, float] = field(default_factory=dict)
    best: str | None = None  # the model that the board may call best here, by the rule for a winner

    @cached_property
    def ordered(self) -> list[Row]:
        """Models with no rank stay in name order: any other would suggest one."""
        return sorted(self.rows, key=lambda r: (_STATUS_ORDER.index(r.status), r.rank, r.model))

    @cached_property
    def ranked(self) -> list[Row]:
        return [row for row in self.ordered if row.status == "ranked"]

    @cached_property
    def by_model(self) -> dict[str, Row]:
        return {row.model: row for row in self.rows}

    @property
    def finding(self) -> str:
        """Who is best, in a few words. It rests on the rank ranges, and never on the order."""
        if self.best:
            return f"{self.best} is clearly best"
        return _who_leads([(row.model, row.rank_best) for row in self.ranked])

    @property
    def open_finding(self) -> str:
        """The same among the models with open weights."""
        ranges = [(row.model, row.open_rank_best) for row in self.ranked if row.open_rank]
        return _who_leads(ranges) if len(ranges) > 1 else ""

    def side(self, row: Row) -> str:
        """Say whether a row is `better` or `worse` than average, as far as its ranks agree."""
        side = mark.side if (mark := interval(row, "points")) else "unclear"
        if not row.rank:
            return side
        if row.rank_worst == 1 or (side == "better" and row.rank_worst != len(self.ranked)):
            return "better"
        is_last = row.rank_best == len(self.ranked)
        return "worse" if is_last or (side == "worse" and row.rank_best != 1) else "unclear"

    @property
    def clear(self) -> list[str]:
        """The models that are clearly better or worse than average."""
        return [row.model for row in self.rows if self.side(row) != "unclear"]

    @property
    def sessions(self) -> int:
        return sum(row.sessions for row in self.rows)

    @property
    def has_data(self) -> bool:
        return any(row.status != "no_data" for row in self.rows)

    @cached_property
    def anchored(self) -> bool:
        return any(row.anchored is not None for row in self.rows)

    @property
    def why_no_data(self) -> str:
        if not self.notes:
            return "No data."
        text, models = self.notes[0]
        if not models:
            return text
        return f"No data for any model. {models[0]}: {text.removeprefix('No data.').strip()}"

    @cached_property
    def notes(self) -> list[Note]:
        """Each note once, those that concern the most models first."""
        models = defaultdict(list)
        for row in self.ordered:
            if row.note:
                models[row.note].append(row.model)
        return [
            Note(text, names if len(names) < len(self.rows) else [])
            for text, names in sorted(models.items(), key=lambda item: -len(item[1]))
        ]

    @cached_property
    def all_noted(self) -> bool:
        """Then a mark on each row would single none out."""
        return all(row.note for row in self.rows)

    @cached_property
    def figure(self) -> Figure:
        """What is plotted: NIR, else points where NIR is withheld, else the values themselves."""
        if not self.ranked:
            return "value"
        return "points" if any(row.nir is None for row in self.ranked) else "nir"

    @cached_property
    def planted(self) -> dict[str, float]:
        """NIR depends on who takes part, so the truth needs the same models to be ranked."""
        comparable = self.figure == "nir" and set(self.truth) == {r.model for r in self.ranked}
        return self.truth if comparable else {}

    @cached_property
    def axis(self) -> Axis:
        marks = filter(None, (interval(row, self.figure) for row in self.rows))
        return Axis.around([*(end for mark in marks for end in mark), *self.planted.values()])

    @property
    def ticks(self) -> dict[float, str]:
        return self.axis.labels(self._axis_unit, signed=self.figure != "value")

    def label(self, tick: float) -> str:
        return tick_label(tick, self._axis_unit, signed=self.figure != "value")

    @property
    def _axis_unit(self) -> str:
        unit: str = "rate" if self.figure == "nir" else self.metric.unit
        return "pp" if self.figure == "points" and unit == "rate" else unit

    def write(self, x: float | None, figure: Figure | None = None) -> str:
        """A number as the given figure, else as the one that is plotted."""
        match figure or self.figure:
            case "value":
                return format_value(x, self.metric.unit)
            case "points":
                baseline = self.ranked[0].baseline if self.ranked else None
                return format_points(x, self.metric.unit, baseline)
        return percent(x, signed=True)

    def gap(self, model: str, other: str) -> tuple[float, bool] | None:
        """How much better `model` is than `other`, and whether that is beyond noise."""
        return self._gaps.get((model, other))

    @cached_property
    def _gaps(self) -> dict[tuple[str, str], tuple[float, bool]]:
        ahead = {(p.model, p.other): (p.difference, p.significant) for p in self.pairs}
        return ahead | {(b, a): (-gap, clear) for (a, b), (gap, clear) in ahead.items()}
