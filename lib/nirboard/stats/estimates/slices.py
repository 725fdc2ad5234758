"""Makes the rows and pairs of the whole board, of each stratum, and of each drill-down."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Final

import numpy as np

from nirboard.stats.board import ALL, Pair, Row
from nirboard.stats.estimates.eligibility import Roster
from nirboard.stats.estimates.improvement import annotate
from nirboard.stats.estimates.measures import Measure, make_measures
from nirboard.stats.estimates.ranking import Ranking
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.summed import Summed, is_outcome
from nirboard.stats.sums.cells import Cells
from nirboard.stats.sums.sessions import bin_labels
from nirboard.words import plural

#: The drill-down whose last bin holds the long sessions.
LENGTH: Final = "turns"

_DESCRIPTIVE: Final = (
    "Descriptive: a model shapes which of its sessions fall here, so there are no ranks."
)


@dataclass
class Slices:
    """Collects the rows, pairs and notes of a board's slices."""

    summed: Summed
    rows: list[Row] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    strata: dict[str, tuple[Standardised, dict[str, Measure]]] = field(default_factory=dict)

    def add(self, name: str, cells: Cells, roster: Roster) -> None:
        """Add one slice's rows and pairs.

        Cells of a facet hold only the headline metrics.
        """
        summed = self.summed
        metrics = summed.metrics.only(summed.headline) if cells.plan.facets else summed.metrics
        measures = make_measures(metrics, cells, summed.first_pass.values, roster.ranked)
        if roster.ranked and name != ALL and not cells.plan.facets:
            self.strata[name] = roster.ranked, {measure.name: measure for measure in measures}
        for measure in measures:
            if cells.plan.facets and measure.name not in summed.headline:
                continue
            ranking = Ranking(name, cells, roster, measure, summed.settings, summed.study)
            rows, pairs = ranking.results()
            self.rows += _name_smaller_baseline(rows, roster)
            self.pairs += pairs
        if roster.dropped_share:
            self.notes.append(
                f"Slice {name} leaves out {roster.dropped_share:.1%} of its traffic: strata in "
                "which some ranked model has too few sessions."
            )

    def add_field(self, name: str) -> None:
        """Add a slice for each value of a stratum or a drill-down that may be shown."""
        summed, shown = self.summed, 0.0
        descriptive = is_outcome(name, summed.metrics)
        for label, cells in summed.parts(name):
            shown += cells.sessions.sum()
            self.add(label, cells, _no_ranks(cells) if descriptive else summed.roster_of(cells))
        if hidden := summed.first_pass.sessions - int(shown):
            held = plural(hidden, "session")
            self.notes.append(
                f"Slices of {name} with {held} in all are not shown: each has fewer "
                f"than {summed.settings.min_slice_users} users, or is not among the "
                f"{summed.settings.max_slices} largest. They still count in the whole."
            )

    def add_weighted_length(self, weight: float) -> None:
        """Add a slice of the raw rates in which each long session counts `weight` times."""
        summed, start = self.summed, len(self.rows)
        cells, long = summed.facets[LENGTH], bin_labels(summed.columns.bins[LENGTH])[-1]
        times = np.where(np.array(cells.levels) == long, weight, 1)[cells.level]
        heavier = replace(
            cells,
            raw={name: sums * times for name, sums in cells.raw.items()},
            nonzero={name: sums * times for name, sums in cells.nonzero.items()},
        )
        self.add(f"{LENGTH}={long}, counted {weight:g} times", heavier, _no_ranks(cells))
        self.rows[start:] = [
            replace(row, sessions=summed.first_pass.models[row.model].sessions)
            for row in self.rows[start:]
        ]


def make_slices(summed: Summed) -> Slices:
    """Rank the models overall, in each stratum and in each drill-down."""
    slices, columns = Slices(summed), summed.columns
    slices.add(ALL, summed.cells, summed.roster)
    for name in sliced_fields(summed):
        slices.add_field(name)
    weight = summed.study.comparisons.long_weight
    if weight and LENGTH in columns.by and LENGTH in columns.bins:
        slices.add_weighted_length(weight)
    return slices


def sliced_fields(summed: Summed) -> Iterator[str]:
    """Yield the strata and the drill-downs by which the board is sliced.

    A drill-down that puts every session in one slice would only repeat the board.
    """
    yield from summed.columns.strata
    for name in dict.fromkeys(summed.columns.by):
        if name in summed.facets and len(summed.facets[name].levels) > 1:
            yield name


def _no_ranks(cells: Cells) -> Roster:
    return Roster(None, {}, dict.fromkeys(range(len(cells.models)), _DESCRIPTIVE))


def _name_smaller_baseline(rows: list[Row], roster: Roster) -> list[Row]:
    names = sorted(row.model for row in rows if row.status == "ranked")
    if roster.ranked is None or len(names) == len(roster.ranked.models):
        return rows
    note = f"This metric's baseline is the mean of {', '.join(names)}."
    return [row if row.baseline is None else annotate(row, note) for row in rows]
