"""Tests how often the router's luck alone would open so wide a gap between two models."""

from functools import partial

import numpy as np
import pyarrow as pa

from nirboard.errors import ConfigError
from nirboard.stats.checks.exposure import users_keep_models
from nirboard.stats.comparisons.redraw import DRAWS, Redraw
from nirboard.stats.estimates.bootstrap import ROUNDING
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.findings import RandomisationTest
from nirboard.stats.metrics import Metric
from nirboard.stats.summed import Summed
from nirboard.stats.sums.cells import Floats, Ints, encode, total
from nirboard.stats.sums.plan import UNTIMED


def randomisation_test(summed: Summed, verdict: str) -> RandomisationTest | None:
    """Run the randomisation test on the first headline metric, for the study's pair.

    It returns None if the study names no pair.
    """
    pair, names = summed.study.test, summed.cells.models
    if pair is None:
        return None
    if pair[0] == pair[1] or not set(pair) <= set(names):
        raise ConfigError(f"the randomisation test needs two of these: {', '.join(names)}")
    measure, unit = summed.measures[summed.headline[0]], summed.study.routing.unit
    result = partial(
        RandomisationTest, metric=measure.name, model=pair[0], other=pair[1], unit=unit, draws=DRAWS
    )
    if obstacle := _obstacle(summed, verdict, measure, pair):
        return result(p=None, note=f"There is no randomisation test: it needs {obstacle}.")
    test = _redraw(summed, measure, pair)
    sums = summed.sessions.redraw(summed.plan, test)
    if not sums.num_rows:
        return result(p=None, note="There is no randomisation test: the two never ran together.")
    gaps = _gaps(sums, test, measure)
    # A draw with nothing to compare is NaN, and counts against the finding.
    p = float(np.mean(~(gaps < gaps[0] * (1 - ROUNDING))))
    note = (
        f"Randomisation test: if no session's {measure.name} depended on whether it got {pair[0]} "
        f"or {pair[1]}, routing {unit}s at random would give so wide a gap with p = {p:.3f}."
    )
    return result(p=p, note=note)


def _obstacle(summed: Summed, verdict: str, measure: Measure, pair: tuple[str, str]) -> str | None:
    if summed.design != "randomised" or verdict != "randomised":
        return "random routing that passed its checks"
    if not set(map(summed.cells.models.index, pair)) <= measure.measurable(summed.roster.ranked):
        return f"both models to be ranked on {measure.name}"
    if _chances(summed, pair) is None and not _logged_alone(summed):
        if summed.study.routing.is_stratified:
            return "shares that are the same in all strata, or just two models with probabilities"
        return "both models' chances for every session; list the shares in routing.periods"
    if users_keep_models(summed):
        return "--unit user, because hardly any user met two models"
    return None


def _logged_alone(summed: Summed) -> bool:
    first_pass = summed.first_pass
    return len(first_pass.models) == 2 and first_pass.probability.count == first_pass.sessions


def _chances(summed: Summed, pair: tuple[str, str]) -> tuple[float, ...] | None:
    periods = _periods(summed)
    logged = [summed.first_pass.models[name].probability for name in pair]
    if all(extent.count and extent.low == extent.high for extent in logged):
        return (logged[0].low / (logged[0].low + logged[1].low),) * len(periods)
    if set(pair) <= set(summed.schedule.models) and not summed.study.routing.is_stratified:
        first, second = (summed.schedule.shares(name, periods) for name in pair)
        return tuple((first / np.where(first + second, first + second, np.nan)).tolist())
    return None


def _periods(summed: Summed) -> Ints:
    return np.array([*range(len(summed.plan.edges) + 1), UNTIMED])


def _redraw(summed: Summed, measure: Measure, pair: tuple[str, str]) -> Redraw:
    columns = {
        name for part in measure.parts for name in (part.numerator, part.denominator) if name
    }
    return Redraw(
        pair=pair,
        unit_fields=("user", "session") if summed.study.routing.unit == "user" else ("session",),
        strata=tuple(summed.columns.stratum_fields),
        values=tuple(sorted(columns)),
        chances=_chances(summed, pair),
        epochs=tuple(summed.schedule.epochs(_periods(summed)).tolist()),
        seed=summed.settings.seed,
    )


def _gaps(sums: pa.Table, test: Redraw, measure: Measure) -> Floats:
    """For each draw, the standardised gap on the strata in which both arms have sessions."""
    strata, stratum = encode(sums, [*test.strata, "epoch"])
    keys = (np.asarray(sums["draw"]), np.asarray(sums["arm"]), stratum)

    def dense(name: str) -> Floats:
        return total(np.asarray(sums[name]), keys, (DRAWS + 1, 2, len(strata)))

    weight = dense("weight")
    mix = dense("mass").sum(axis=1, keepdims=True) * weight.all(axis=1, keepdims=True)

    def standardised(name: str | None) -> Floats:
        column = weight if name is None else dense(f"sum{test.values.index(name)}")
        return np.asarray((mix * column / np.where(weight, weight, 1)).sum(axis=2))

    def ratio(metric: Metric) -> Floats:
        denominator = standardised(metric.denominator)
        return standardised(metric.numerator) / np.where(denominator, denominator, np.nan)

    values = measure.combine(ratio)
    return np.asarray(np.abs(values[:, 0] - values[:, 1]))
