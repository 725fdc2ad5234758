"""Finds the cheapest model that is shown to be no worse than the best.

Failing to find a gap does not show that there is none.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from nirboard.stats.board import Pair, Row
from nirboard.stats.findings import Bargain
from nirboard.stats.metrics import COST_PER_SUCCESS, SUCCESS


def find_bargains(rows: Sequence[Row], pairs: Sequence[Pair], margin: float) -> Iterator[Bargain]:
    """Find in each slice the cheapest model whose success is within `margin` of the best.

    Only slices in which models are ranked on both success and its cost have one.
    """
    ranked = defaultdict(list)
    for row in rows:
        if row.rank:
            ranked[row.metric, row.slice].append(row)
    for where in [where for metric, where in ranked if metric == COST_PER_SUCCESS]:
        gaps = [pair for pair in pairs if (pair.metric, pair.slice) == (SUCCESS, where)]
        if gaps and (found := _bargain(ranked[COST_PER_SUCCESS, where], gaps, margin)):
            yield found


def _bargain(by_cost: Sequence[Row], gaps: Sequence[Pair], margin: float) -> Bargain | None:
    """Pairs come in order of rank, each with its better model first."""
    compared = {name for gap in gaps for name in (gap.model, gap.other)}
    in_doubt = {gap.other for gap in gaps if gap.high is None or gap.high > margin}
    worse = {gap.other for gap in gaps if gap.significant}
    undecided: list[str] = []
    for row in (row for row in by_cost if row.model in compared):
        if row.model not in in_doubt:
            assert row.value is not None
            return Bargain(
                slice=row.slice,
                model=row.model,
                best=gaps[0].model,
                cost=row.value,
                cost_low=row.value_low,
                cost_high=row.value_high,
                undecided=undecided,
            )
        if row.model not in worse:
            undecided.append(row.model)
    return None
