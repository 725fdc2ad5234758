"""Surveys the traffic in histograms, to find what would bend a comparison if it were left alone.

It finds a weekly rhythm in the models' shares, a model that gets the longer requests, verdicts
that have yet to come, and costs so far out that they would decide a test by themselves.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nirboard.stats.metrics import Metrics
from nirboard.stats.sums.first_pass import FirstPass
from nirboard.stats.sums.sessions import Arithmetic, Sessions, value_field
from nirboard.time_range import MICROSECONDS_PER_DAY, moment_of

#: The flags of a session's `kind`. Each that is in use splits the strata in two.
OFF_BEAT, LONG_REQUEST = 1, 2

#: The columns that say nothing yet while a session's verdict may still come.
VERDICT_COLUMNS: Final = (
    "success", "has_grade", "has_verdict", "confirmed", "has_witness", "graded_cost",
    "graded_success", "costed_success",
)  # fmt: skip

_HOUR: Final = MICROSECONDS_PER_DAY // 24
_SLOT_HOURS, _SLOTS = 6, 28
_STEPS: Final = 16  # of a logarithmic histogram, for each factor of e
_NONE: Final = -(2.0**40)
#: A split must be this many standard errors from chance, and move this much of a model's sessions.
_SPLIT_ERRORS, _SPLIT_SHARE = 3.29, 0.05
_ARRIVED: Final = 0.9
#: Costs are capped at this quantile, if the largest is so many times beyond it.
_CAP, _HEAVY_TAIL = 0.99, 3

_Counts = NDArray[np.float64]


@dataclass(frozen=True)
class Survey:
    """What the sums must allow for. By default that is nothing."""

    off_beat: int = 0  # a bit for each quarter-day of the week that has shares of its own
    long_from: int | None = None  # the step of length at which a request counts as long
    verdicts_until: int | None = None  # later sessions may still get a verdict
    caps: Mapping[str, float] = field(default_factory=dict)

    @property
    def flags(self) -> int:
        return OFF_BEAT * bool(self.off_beat) + LONG_REQUEST * (self.long_from is not None)

    def kind(self, of: Arithmetic) -> Any:
        """Return the sum of each session's flags."""
        kind = of.column("has_time") * 0.0
        if self.off_beat:
            bit = _modulo(of, of.floor(self.off_beat / 2.0 ** _slot(of)), 2)
            kind = kind + OFF_BEAT * bit * of.column("has_time")
        if self.long_from is not None:
            kind = kind + of.where(_step(of, "length") >= self.long_from, LONG_REQUEST, 0)
        return kind

    def settled(self, of: Arithmetic, name: str, value: Any) -> Any:
        """Return a column's value, or 0 where it depends on a verdict that may still come."""
        if self.verdicts_until is None or name not in VERDICT_COLUMNS:
            return value
        return of.where(of.column("time") < self.verdicts_until, value, 0.0)

    def notes(self) -> Iterator[str]:
        """Say what was allowed for."""
        if self.off_beat:
            yield "The models' shares vary with the time of the week, so that is a stratum."
        if self.long_from is not None:
            yield "The models got opening requests of different lengths, so length is a stratum."
        if self.verdicts_until is not None:
            yield (
                "Verdicts take time to arrive, so those of sessions that started after "
                f"{moment_of(self.verdicts_until):%Y-%m-%d %H:%M} UTC do not count yet."
            )
        if self.caps:
            yield (
                "A few sessions cost far more than the rest, so costs are compared with a cap at "
                "the 99th percentile. The raw figures have no cap."
            )


class _Histogram(NamedTuple):
    values: _Counts  # in order
    counts: _Counts  # by model and value

    def quantile(self, share: float, model: int | None = None) -> float:
        counts = self.counts.sum(axis=0) if model is None else self.counts[model]
        return float(self.values[np.searchsorted(counts.cumsum(), share * counts.sum())])

    def around(self, value: float) -> _Counts:
        """Count the sessions below `value`, and the others."""
        below = self.counts[:, self.values < value].sum()
        return np.array([below, self.counts.sum() - below])


def take_survey(
    sessions: Sessions, first_pass: FirstPass, metrics: Metrics, *, is_chosen: bool, is_timed: bool
) -> Survey:
    """Make one pass over the sessions, if there is anything to look for.

    Args:
        sessions: The table.
        first_pass: Its counts and ranges.
        metrics: What will be measured.
        is_chosen: Nothing is known of how sessions got their model.
        is_timed: It matters when a session ran.
    """
    costs = {
        metric.numerator: value_field(metrics.columns.index(metric.numerator))
        for metric in metrics.metrics.values()
        if metric.unit == "usd" and first_pass.values[metric.numerator].high > 0
    }
    terms: dict[str, Callable[[Arithmetic], Any]] = {
        cost: lambda of, cost=cost: _step(of, cost)  # type: ignore[misc]
        for cost in costs.values()
    }
    if is_chosen and first_pass.time.count:
        terms["slot"] = lambda of: _if_logged(of, "time", _slot(of))
    if is_chosen and first_pass.users and first_pass.length.low < first_pass.length.high:
        terms["length"] = lambda of: _step(of, "length")
    if is_timed and first_pass.time.count and first_pass.delay.high >= 3600:
        terms |= _LATENESS
    found = _histograms(sessions, metrics, terms) if terms else {}
    caps = {name: _cap(found[cost]) for name, cost in costs.items()}
    return Survey(
        off_beat=_off_beat(found["slot"]) if "slot" in found else 0,
        long_from=_long_from(found["length"]) if "length" in found else None,
        verdicts_until=_verdicts_until(found) if "delay" in found else None,
        caps={n: cap for n, cap in caps.items() if first_pass.values[n].high > _HEAVY_TAIL * cap},
    )


def _modulo(of: Arithmetic, number: Any, base: int) -> Any:
    return number - base * of.floor(number / base)


def _slot(of: Arithmetic) -> Any:
    return _modulo(of, of.floor(of.column("time") / (_SLOT_HOURS * _HOUR)), _SLOTS)


def _step(of: Arithmetic, name: str) -> Any:
    """Rounded, so that no plain number lies on a border where two logarithms might differ."""
    value = of.column(name)
    return of.where(
        value > 0, of.floor(_STEPS * of.log(of.where(value > 0, value, 1.0)) + 0.5), _NONE
    )


def _if_logged(of: Arithmetic, name: str, value: Any) -> Any:
    return of.where(of.column(f"has_{name}") > 0, value, _NONE)


def _hour(of: Arithmetic, later_by: Any = 0) -> Any:
    return _if_logged(of, "time", of.floor((of.column("time") + later_by) / _HOUR))


_LATENESS: Final[dict[str, Callable[[Arithmetic], Any]]] = {
    "delay": lambda of: _if_logged(of, "delay", of.floor(of.column("delay") / 3600)),
    "start": _hour,
    "judged": lambda of: _if_logged(of, "delay", _hour(of)),
    "arrival": lambda of: _hour(of, of.column("delay") * 1e6),
}


def _histograms(
    sessions: Sessions, metrics: Metrics, terms: Mapping[str, Callable[[Arithmetic], Any]]
) -> dict[str, _Histogram]:
    rows = defaultdict(list)
    for row in sessions.histograms(metrics.columns, terms).to_pylist():
        if row["value"] != _NONE:
            rows[row["name"]].append(row)
    return {name: _histogram(own) for name, own in rows.items()}


def _histogram(rows: Sequence[Mapping[str, Any]]) -> _Histogram:
    models, model = np.unique([row["model"] for row in rows], return_inverse=True)
    values, value = np.unique([row["value"] for row in rows], return_inverse=True)
    counts = np.zeros((len(models), len(values)))
    counts[model, value] = [row["sessions"] for row in rows]
    return _Histogram(values, counts)


def _cap(costs: _Histogram) -> float:
    return math.exp((costs.quantile(_CAP) + 0.5) / _STEPS)


def _off_beat(slots: _Histogram) -> int:
    """Order the slots by the share of the model that swings most, and split them in two."""
    counts = slots.counts
    swings = _chi_squares(counts)
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    if not freedom or not _is_beyond_chance(swings.sum(), freedom):
        return 0
    order = np.argsort(counts[swings.round(6).argmax()] / counts.sum(axis=0), kind="stable")
    cut = _best_split(counts[:, order])
    return sum(2 ** int(slot) for slot in slots.values[order[cut:]]) if cut else 0


def _long_from(lengths: _Histogram) -> int | None:
    cut = _best_split(lengths.counts)
    return int(lengths.values[cut]) if cut else None


def _best_split(counts: _Counts) -> int | None:
    """The column before which a cut best tells the models apart, if any cut really does."""
    if min(counts.shape) < 2:
        return None
    totals = counts.sum(axis=1)
    halves = [np.column_stack([left, totals - left]) for left in counts.cumsum(axis=1).T[:-1]]
    best = int(np.argmax([_chi_squares(half).sum().round(6) for half in halves]))
    is_real = _is_beyond_chance(_chi_squares(halves[best]).sum(), len(counts) - 1)
    return best + 1 if is_real and np.ptp(halves[best][:, 0] / totals) >= _SPLIT_SHARE else None


def _chi_squares(counts: _Counts) -> _Counts:
    """Each model's part of Pearson's statistic."""
    due = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return np.asarray(((counts - due) ** 2 / due).sum(axis=1))


def _is_beyond_chance(chi_square: float, freedom: int) -> bool:
    """By Wilson and Hilferty's cube root."""
    variance = 2 / (9 * freedom)
    return bool((chi_square / freedom) ** (1 / 3) > 1 - variance + _SPLIT_ERRORS * variance**0.5)


def _verdicts_until(found: Mapping[str, _Histogram]) -> int | None:
    """Verdicts that were all given in one late batch are slow too, but none is still to come."""
    delays = found["delay"]
    wait = max(
        delays.quantile(_ARRIVED, model)
        for model, counts in enumerate(delays.counts)
        if counts.sum() >= 0.02 * delays.counts.sum()
    )
    until = found["arrival"].values[-1] - wait
    sessions, judged = found["start"].around(until), found["judged"].around(until)
    if not wait or not sessions.all():
        return None
    old, young = judged / sessions
    error = math.sqrt(old * (1 - old) * (1 / sessions).sum())
    return int(until) * _HOUR if young < min(_ARRIVED * old, old - 2 * error) else None
