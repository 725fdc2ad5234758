"""Checks that the models, once standardised, served the same sort of sessions."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

import numpy as np

from nirboard.stats.estimates.bootstrap import ROUNDING, Estimate, alarm_threshold
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.estimates.within_person import standardise
from nirboard.stats.findings import Balance, Diagnostic
from nirboard.stats.summed import Summed
from nirboard.stats.sums.cells import Floats
from nirboard.stats.sums.covariates import START_TIME, product
from nirboard.stats.sums.survey import LONG_REQUEST

#: Stands in for how hard a task is. Strata adjust for it, but never for all of the difficulty.
LONG_REQUESTS: Final = "long opening requests"

_FROM_MIDDLE: Final = f"{START_TIME}=far from the middle"
#: The variance of the squares of evenly spread, standardised times.
_EVEN_SPREAD: Final = 0.8


class _Gap(NamedTuple):
    covariate: str
    model: int
    smd: Estimate


def check_balance(summed: Summed) -> tuple[Diagnostic, list[Balance]]:
    """Check the covariates' balance, and list each standardised mean difference."""
    ranked = summed.roster.ranked
    if ranked is None:
        return Diagnostic("balance", None, "Balance was not checked: no models are ranked."), []
    gaps = list(_gaps(summed, ranked, ranked.models))
    for model, beside in summed.roster.provisional.items():
        gaps += _gaps(summed, beside, [model])
    gaps += _long_requests(summed, ranked)
    limit, most = alarm_threshold(len(gaps)), summed.settings.max_imbalance
    table = [
        Balance(
            covariate=gap.covariate,
            model=summed.cells.models[gap.model],
            smd=gap.smd.value,
            adjusted=gap.covariate != LONG_REQUESTS,
            failed=abs(gap.smd.value) > max(most, limit * gap.smd.se),
        )
        for gap in gaps
    ]
    return _diagnose(table), [*table, *_strata_as_logged(summed, ranked)]


def _diagnose(table: list[Balance]) -> Diagnostic:
    if not table:
        return Diagnostic("balance", None, "Balance was not checked: no covariate varies.")
    failed = sorted((entry for entry in table if entry.failed), key=lambda entry: -abs(entry.smd))
    if not failed:
        checked = ", ".join(dict.fromkeys(entry.covariate.partition("=")[0] for entry in table))
        return Diagnostic("balance", True, f"The models' sessions are alike in {checked}.")
    worst, names = failed[0], dict.fromkeys(entry.covariate.partition("=")[0] for entry in failed)
    note = (
        f"The models' sessions differ in {', '.join(names)}: on {worst.covariate}, {worst.model} "
        f"lies {abs(worst.smd):.2f} standard deviations from the average model."
    )
    fixes = []
    if START_TIME in names:
        fixes.append("Log each session's probability, or list each change in routing.periods.")
    if LONG_REQUESTS in names:
        fixes.append("People may give one model the harder tasks; route at random to find out.")
    if others := [name for name in names if name not in (START_TIME, LONG_REQUESTS)]:
        fixes.append(f"Route regardless of {', '.join(others)}, or make that a stratum.")
    return Diagnostic("balance", False, note, " ".join(fixes))


def _gaps(summed: Summed, among: Standardised, models: Sequence[int]) -> Iterator[_Gap]:
    extra = among.cells.extra
    for covariate in summed.plan.covariates:
        # When a paired run gave a task to a model has no bearing on which task it was.
        if covariate.adjusts or summed.design != "paired":
            sums, squares = extra[covariate.key], extra[product(covariate.key, covariate.key)]
            yield from _standardised(covariate.name, among, models, sums, squares)
            if covariate.key == "time":
                yield from _from_middle(among, models, sums, squares)
    for name in summed.columns.balance:
        if name in summed.facets and len(summed.facets[name].levels) > 1:
            cells = among.within(summed.facets[name])
            split = standardise(cells, among.models, summed.settings)
            for level, value in enumerate(cells.levels):
                sums = cells.weight * (cells.level == level)
                label = value if value in summed.levels[name] else f"(unnamed {level + 1})"
                yield from _standardised(f"{name}={label}", split, models, sums, sums)


def _long_requests(summed: Summed, ranked: Standardised) -> Iterator[_Gap]:
    if summed.plan.survey.long_from is not None:
        cells = ranked.cells.uncrossed(len(summed.columns.strata))
        among, sums = (
            standardise(cells, ranked.models, summed.settings),
            cells.weight * (cells.kind >= LONG_REQUEST),
        )
        yield from _standardised(LONG_REQUESTS, among, ranked.models, sums, sums)


def _standardised(
    name: str, among: Standardised, models: Sequence[int], sums: Floats, squares: Floats
) -> Iterator[_Gap]:
    weight = among.cells.weight.sum()
    variance = squares.sum() / weight - (sums.sum() / weight) ** 2
    if variance > ROUNDING:
        yield from _scaled(name, among, models, sums / np.sqrt(variance))


def _from_middle(
    among: Standardised, models: Sequence[int], times: Floats, squares: Floats
) -> Iterator[_Gap]:
    """A ramp that is rolled back leaves the mean time alone, but not the distance from it."""
    weight = among.cells.weight
    middle = times.sum() / weight.sum()
    distances = squares - 2 * middle * times + middle**2 * weight
    variance = distances.sum() / weight.sum()
    if variance > ROUNDING:
        scale = variance * np.sqrt(_EVEN_SPREAD)
        yield from _scaled(_FROM_MIDDLE, among, models, distances / scale)


def _scaled(name: str, among: Standardised, models: Sequence[int], sums: Floats) -> Iterator[_Gap]:
    means = among.mean(sums)
    smd = means - means.mean(axis=0)
    yield from (_Gap(name, m, Estimate.of(smd[among.models.index(m)])) for m in models)


def _strata_as_logged(summed: Summed, ranked: Standardised) -> Iterator[Balance]:
    cells = summed.cells
    sessions = cells.by_model(cells.sessions)[ranked.models]
    for place, name in enumerate(summed.columns.strata):
        for value in summed.levels[name]:
            inside = cells.by_model(cells.sessions * cells.labelled(place, value))[ranked.models]
            shares, overall = inside / sessions, inside.sum() / sessions.sum()
            if not 0 < overall < 1:
                continue
            smds = (shares - shares.mean()) / np.sqrt(overall * (1 - overall))
            for model, smd in zip(ranked.models, smds.tolist(), strict=True):
                yield Balance(
                    covariate=f"{name}={value}",
                    model=cells.models[model],
                    smd=smd,
                    adjusted=False,
                    failed=False,
                )
