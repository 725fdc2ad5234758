"""Compares each model with its predecessor.

The pair is named in advance, so its interval is not widened for other comparisons.
"""

from collections.abc import Iterator

from nirboard.stats.estimates.bootstrap import Estimate
from nirboard.stats.estimates.improvement import Improvement
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.findings import Generation
from nirboard.stats.summed import Summed
from nirboard.stats.sums.cells import Floats


def compare_generations(summed: Summed) -> Iterator[Generation]:
    """Yield each model's NIR less its predecessor's, on each headline metric."""
    roster, names = summed.roster, summed.cells.models
    for new, name in enumerate(names):
        predecessor = summed.study.predecessors.get(name)
        if roster.ranked is None or predecessor not in names or predecessor == name:
            continue
        old = names.index(predecessor)
        # Both are read on the period of the one that is provisional; if both are, each on its own.
        new_side = roster.provisional.get(new) or roster.provisional.get(old) or roster.ranked
        old_side = roster.provisional.get(old) or new_side
        for measure in (summed.measures[metric] for metric in summed.headline):
            after, before = (
                _nir(summed, new_side, measure, new),
                _nir(summed, old_side, measure, old),
            )
            if after is not None and before is not None:
                gain = Estimate.of(after - before)
                yield Generation(
                    metric=measure.name,
                    model=name,
                    predecessor=names[old],
                    gain=gain.value,
                    low=gain.low,
                    high=gain.high,
                    indirect=new_side is not old_side,
                )


def _nir(summed: Summed, side: Standardised, measure: Measure, model: int) -> Floats | None:
    ranked = sorted(measure.measurable(summed.roster.ranked))
    if len(ranked) < 2 or not measure.measurable(side) >= {model, *ranked}:
        return None
    return Improvement(side, measure, summed.settings, ranked, [model]).nir(model)
