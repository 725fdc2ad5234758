"""Makes the rows and pairs of one measure in one slice."""

from dataclasses import dataclass, replace

import numpy as np

from nirboard.config import StatisticsSettings
from nirboard.stats.board import Pair, Row
from nirboard.stats.estimates.bootstrap import Estimate
from nirboard.stats.estimates.eligibility import Roster
from nirboard.stats.estimates.improvement import NO_SPREAD, Improvement, annotate
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.estimates.pairs import Gap, compare
from nirboard.stats.estimates.raw import raw_interval, raw_rates
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.study import Study
from nirboard.stats.sums.cells import Cells


@dataclass(frozen=True)
class Ranking:
    """Ranks the models on one measure in one slice."""

    slice: str
    cells: Cells
    roster: Roster
    measure: Measure
    settings: StatisticsSettings
    study: Study

    def results(self) -> tuple[list[Row], list[Pair]]:
        """Return a row for every model, best first, and every pair of ranked models."""
        rows = self._logged()
        ranked = sorted(self.measure.measurable(self.roster.ranked))
        pairs: list[Pair] = []
        if self.roster.ranked and len(ranked) >= 2:
            improvement = Improvement(self.roster.ranked, self.measure, self.settings, ranked)
            ranks, gaps = compare(self.measure.sign * improvement.values)
            pairs = [self._pair(gap, ranked) for gap in gaps]
            for model, (rank, best, worst) in zip(ranked, ranks, strict=True):
                row = replace(rows[model], rank=rank, rank_best=best, rank_worst=worst)
                row = improvement.fill(replace(row, status="ranked"), model)
                rows[model] = self._anchor(row, model, self.roster.ranked, ranked)
            rows |= self._rank_open_weights(rows, improvement, ranked)
        for model, row in rows.items():
            if row.status == "unranked":
                rows[model] = self._outsider(row, model, ranked)
        noted = [r if r.raw is None else annotate(r, self.measure.note) for r in rows.values()]
        return sorted(noted, key=lambda row: (row.rank or np.inf, row.model)), pairs

    def _anchor(self, row: Row, model: int, among: Standardised, ranked: list[int]) -> Row:
        """Adds the NIR against the reference models, if every one of them is ranked."""
        reference = self.study.reference_among(self.cells.models, ranked)
        if not reference:
            return row
        replicates = Improvement(among, self.measure, self.settings, reference, [model]).nir(model)
        if replicates is None:
            return row
        nir = Estimate.of(replicates)
        return replace(row, anchored=nir.value, anchored_low=nir.low, anchored_high=nir.high)

    def _rank_open_weights(
        self, rows: dict[int, Row], improvement: Improvement, ranked: list[int]
    ) -> dict[int, Row]:
        """A second ranking, which leaves the baseline and so every NIR as they are."""
        free = [model for model in ranked if rows[model].model in self.study.open_weights]
        if not free:
            return {}
        ranks, _ = compare(self.measure.sign * improvement.values[np.isin(ranked, free)])
        return {
            model: replace(rows[model], open_rank=rank, open_rank_best=best, open_rank_worst=worst)
            for model, (rank, best, worst) in zip(free, ranks, strict=True)
        }

    def _logged(self) -> dict[int, Row]:
        """A row for every model with sessions, holding what can be said without comparing."""
        sessions, raw = (
            self.cells.by_model(self.cells.sessions),
            raw_rates(self.cells, self.measure),
        )
        no_data = self.measure.no_data
        return {
            model: Row(
                metric=self.measure.name,
                slice=self.slice,
                model=self.cells.models[model],
                sessions=int(sessions[model]),
                raw=None if model in no_data else float(raw[model]),
                status="no_data" if model in no_data else "unranked",
                note=no_data.get(model),
            )
            for model in np.flatnonzero(sessions).tolist()
        }

    def _outsider(self, row: Row, model: int, ranked: list[int]) -> Row:
        if model in ranked:
            return self._unadjusted(row, model, "No other model can be ranked on this metric.")
        if model not in self.roster.reasons and self.cells.plan.clusters.within_person:
            reason = (
                f"Under {self.settings.min_people} people have data on both it and another model."
            )
            return self._unadjusted(row, model, reason)
        if model not in self.roster.reasons:
            return annotate(
                row,
                "It has no value or rank, because its denominator rests on too few sessions: that "
                f"must be spread over {self.settings.min_buckets} or more buckets, with none "
                "holding nearly all of it.",
            )
        reason = self.roster.reasons[model]
        beside = self.roster.provisional.get(model)
        if not beside or len(ranked) < 2 or not self.measure.measurable(beside) >= {model, *ranked}:
            return self._unadjusted(row, model, reason)
        row = annotate(
            replace(row, status="provisional"),
            reason,
            "It is provisional: compared with the ranked models on its own period and strata.",
        )
        row = Improvement(beside, self.measure, self.settings, ranked, [model]).fill(row, model)
        return self._anchor(row, model, beside, ranked)

    def _unadjusted(self, row: Row, model: int, reason: str) -> Row:
        assert row.raw is not None
        interval = raw_interval(self.cells, self.measure, model, row.raw)
        row = annotate(replace(row, value=row.raw), reason, "The value is the raw rate.")
        if interval is None:
            return annotate(row, "It rests on one session, user or task, so it has no interval.")
        low, high = interval
        row = replace(row, value_low=low, value_high=high)
        return annotate(row, NO_SPREAD if low == high else None)

    def _pair(self, gap: Gap, ranked: list[int]) -> Pair:
        return Pair(
            metric=self.measure.name,
            slice=self.slice,
            model=self.cells.models[ranked[gap.leader]],
            other=self.cells.models[ranked[gap.follower]],
            difference=gap.difference,
            low=gap.low,
            high=gap.high,
            p_adjusted=gap.p_adjusted,
            significant=gap.significant,
        )
