"""Says what to run, and for how long, to learn which model is better."""

import math
import shlex
from collections.abc import Sequence
from statistics import NormalDist
from typing import Final

from nirboard.stats.decision.hearing import CLAIM_ALPHA, Ruling
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.estimates.raw import raw_rates
from nirboard.stats.summed import Summed
from nirboard.time_range import MICROSECONDS_PER_DAY

#: A gap of so many standard errors is found four times in five.
_ERRORS: Final = NormalDist().inv_cdf(1 - CLAIM_ALPHA / 2) + NormalDist().inv_cdf(0.8)
_GAPS: Final = (0.03, 0.05, 0.1, 0.15, 0.2)
#: A trial covers a whole week, and if it can, fits in a board's usual window.
_WEEK, _MONTH, _LONGEST = 7, 28, 60


def start_trial(summed: Summed, measure: Measure | None, models: Sequence[str]) -> str:
    """Give the command that splits the traffic evenly, and the days that it takes."""
    if summed.columns.model != "model":
        return "Split the traffic at random, and run again with `--design randomised --shares`."
    file = shlex.quote(str(summed.study.routing.file or "allocation.json"))
    shares = ",".join(f"{model}={1 / len(models):.4g}" for model in models)
    shares = f"={shlex.quote(shares)}" if shares.startswith("-") else f" {shlex.quote(shares)}"
    days, gap = _size(summed, measure, len(models))
    length = (
        f" for about {days} days, enough to show a gap of {gap * 100:.0f} points" if days else ""
    )
    window = f" --window {days}d" if days > _MONTH else ""
    return (
        f"Have your gateway pick at random{length}: "
        f"`nirboard allocate --allocation {file} --shares{shares}`. "
        f"Then run again with `--design randomised --allocation {file}{window}`."
    )


def more_days(summed: Summed, ruling: Ruling) -> int | None:
    """Return the further days that would settle the gap between the best two, if few enough do.

    The gap is taken to be as large as it looks, and at least the margin.
    """
    hearing, first = ruling.hearing, ruling.first
    gain, days = hearing.gain(hearing.lead, first, ruling.rivals(first)[0]), _days(summed)
    if gain is None or not days:
        return None
    gap = max(gain.value, summed.study.comparisons.margin * (hearing.lead.bounds == (0, 1)))
    more = days * ((_ERRORS * gain.se / gap) ** 2 - 1) if gap else math.inf
    return max(math.ceil(more), _WEEK) if more <= _LONGEST else None


def days_to_rank(summed: Summed) -> int | None:
    """Return the further days until two models have the sessions for a rank, if they lack any."""
    lacking = summed.settings.min_sessions / summed.first_pass.runner_up - 1
    return math.ceil(lacking * _days(summed)) if lacking > 0 else None


def _size(summed: Summed, measure: Measure | None, models: int) -> tuple[int, float]:
    """The days that show the smallest gap which a month can, at the traffic of this window."""
    cells, days = summed.cells, _days(summed)
    if measure is None or measure.bounds != (0, 1) or not days:
        return 0, 0
    if measure.parts[0].numerator in cells.plan.corrected:  # its error is that of the few labels
        return 0, 0
    sessions, units = (cells.by_model(cells.raw[n]) for n in (None, measure.parts[0].denominator))
    # A session's tasks resemble each other, so it counts as one at most.
    independent = min(sessions.sum(), units.sum())
    rate = (raw_rates(cells, measure) @ units / units.sum() * independent + 2) / (independent + 4)
    variance = 2 * models * rate * (1 - rate) * days / independent
    sizes = [(max(math.ceil(variance * (_ERRORS / gap) ** 2), _WEEK), gap) for gap in _GAPS]
    return next((size for size in sizes if size[0] <= _MONTH), sizes[-1])


def _days(summed: Summed) -> float:
    time = summed.first_pass.time
    return max((time.high - time.low) / MICROSECONDS_PER_DAY, 1) if time.count else 0
