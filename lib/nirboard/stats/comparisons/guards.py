"""Looks for signs that a good figure on this board is misleading."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Final, Literal

from nirboard.stats.board import ALL, Row
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.estimates.pairs import Gap, compare
from nirboard.stats.findings import Gaming, SilenceOrder
from nirboard.stats.metrics import FEEDBACK_RATE, SUCCESS
from nirboard.stats.summed import Summed
from nirboard.stats.sums.cells import Cells
from nirboard.stats.witnesses import DELIVERED

_SilenceName = Literal["failure", "success"]

_SILENCES: Final[dict[_SilenceName, str]] = {
    "failure": "If sessions with no verdict count as failures",
    "success": "If sessions with no verdict count as successes",
}


def task_mix(summed: Summed) -> dict[str, float]:
    """Return each stratum's share of the traffic that the ranked models' values stand for."""
    if summed.roster.ranked is None:
        return {}
    cells = summed.roster.ranked.cells
    shares = {
        f"{name}={value}": float(cells.mass[cells.labelled(place, value)].sum() / cells.mass.sum())
        for place, name in enumerate(summed.columns.strata)
        for value in summed.levels[name]
    }
    return {name: share for name, share in shares.items() if share}


def find_gaming(summed: Summed, rows: Sequence[Row]) -> Iterator[Gaming]:
    """Find the models that may make fewer errors only because they do less.

    A model that does nothing makes no mistakes. One that succeeds more on less is efficient.
    Where success is not measured, what it delivers stands in.
    """
    defined = summed.metrics.metrics | summed.metrics.scores
    low = {(r.model, r.metric) for r in rows if r.slice == ALL and _is_clearly_low(r)}
    overall = [r for r in rows if r.slice == ALL and r.points_low is not None]
    outcome = SUCCESS if any(r.metric == SUCCESS for r in overall) else DELIVERED
    winners = {r.model for r in overall if r.metric == outcome and (r.points_low or 0) > 0}
    for metric, companions in summed.study.comparisons.gaming.items():
        for model in summed.cells.models:
            fell = [name for name in companions if (model, name) in low]
            if fell and (model, metric) in low and model not in winners:
                titles = " and ".join(defined[name].title.lower() for name in fell)
                note = (
                    f"{model} is clearly below the baseline in {defined[metric].title.lower()}, "
                    f"but also in {titles}: it may make fewer errors only because it does less."
                )
                yield Gaming(model=model, metric=metric, fell=fell, note=note)


def _is_clearly_low(row: Row) -> bool:
    if row.value is None or row.baseline is None or row.points_low == row.points_high:
        return False
    assert row.points_low is not None
    assert row.points_high is not None
    return row.value < row.baseline and row.points_low * row.points_high > 0


def read_silence(summed: Summed) -> Iterator[SilenceOrder]:
    """Order the models on success again, with sessions that have no verdict read otherwise.

    The board leaves silence out. Here it counts as failure, and then as success.
    """
    for name, measure in silence_readings(summed.measures, summed.cells).items():
        yield from _read(summed, name, measure)


def silence_readings(measures: Mapping[str, Measure], cells: Cells) -> dict[_SilenceName, Measure]:
    """Return success with silence counted as failure and as success, if any session is silent."""
    if SUCCESS not in measures or FEEDBACK_RATE not in measures:
        return {}
    usual, verdicts = measures[SUCCESS], measures[FEEDBACK_RATE].parts[0]
    if usual.parts[0].numerator in cells.plan.corrected:  # a random sample speaks for the silent
        return {}
    if cells.raw[usual.parts[0].denominator].sum() == cells.raw[verdicts.denominator].sum():
        return {}
    among_all = usual.parts[0].changed(denominator=verdicts.denominator)
    return {
        "failure": replace(usual, parts=(among_all,)),
        "success": replace(usual, parts=(among_all, verdicts), weights=(1, -1), offset=1),
    }


def _read(summed: Summed, name: _SilenceName, measure: Measure) -> Iterator[SilenceOrder]:
    models = sorted(measure.measurable(summed.roster.ranked))
    if len(models) < 2:
        return
    names = [summed.cells.models[model] for model in models]
    usual = {(g.leader, g.follower): g for g in _gaps(summed, summed.measures[SUCCESS], models)}
    gaps = _gaps(summed, measure, models)
    turned = [
        (names[gap.leader], names[gap.follower])
        for gap in gaps
        if (was := usual.get((gap.follower, gap.leader)))
        and min(gap.difference, was.difference) > 0
        and (gap.significant or was.significant)
    ]
    order = dict.fromkeys(names[place] for gap in gaps for place in (gap.leader, gap.follower))
    changes = "; ".join(f"{ahead} passes {behind}" for ahead, behind in turned)
    outcome = f"the order changes: {changes}" if turned else "no clear gap is reversed"
    yield SilenceOrder(
        name=name, order=list(order), reversed=turned, note=f"{_SILENCES[name]}, {outcome}."
    )


def _gaps(summed: Summed, measure: Measure, models: list[int]) -> list[Gap]:
    ranked = summed.roster.ranked
    assert ranked is not None
    return compare(measure.sign * measure.combine(lambda part: ranked.ratio(part, models)))[1]
