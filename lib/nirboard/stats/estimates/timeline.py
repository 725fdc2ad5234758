"""Finds the models that served throughout the window, and shrinks it if too few did."""

from dataclasses import dataclass, field, replace
from typing import Final

import numpy as np

from nirboard.config import StatisticsSettings
from nirboard.stats.sums.cells import Cells, Mask, total
from nirboard.stats.sums.plan import UNTIMED
from nirboard.time_range import TimeRange, moment_of

#: A model must appear in this share of the sessions at each end of the window.
END_SHARE: Final = 0.1
#: A small model may miss more, unless luck would have it do so this seldom.
_BY_LUCK: Final = 0.001


@dataclass(frozen=True)
class PeriodSpan:
    """The periods from `first` to `last`, both included."""

    first: int
    last: int

    def __and__(self, other: "PeriodSpan") -> "PeriodSpan":
        return PeriodSpan(max(self.first, other.first), min(self.last, other.last))

    def holds(self, cells: Cells) -> Mask:
        """Mark the cells that lie in these periods."""
        return (self.first <= cells.period) & (cells.period <= self.last)


@dataclass(frozen=True)
class Timeline:
    """The periods on which models are compared, and the models that served only in part."""

    edges: tuple[int, ...]
    window: PeriodSpan
    partial: dict[int, PeriodSpan] = field(
        default_factory=dict
    )  # models that came late or left early
    notes: tuple[str, ...] = ()

    @classmethod
    def unchecked(cls, edges: tuple[int, ...]) -> "Timeline":
        """Make a timeline that takes every model to have served throughout."""
        return cls(edges, PeriodSpan(UNTIMED, len(edges)))

    def between(self, stretch: TimeRange) -> PeriodSpan:
        """Return the periods of a stretch that has an end. Time must be cut at both its ends."""
        start, end = stretch.in_microseconds()
        assert end is not None
        first = 0 if start is None else self.edges.index(start + 1) + 1
        return PeriodSpan(first, self.edges.index(end + 1))

    def dates(self, span: PeriodSpan) -> str:
        """Write a span's first and last moments in words."""
        start, stop = self.edges[span.first - 1], self.edges[span.last] - 1
        return f"{moment(start)} to {moment(stop)} UTC"


def large_enough(cells: Cells, settings: StatisticsSettings) -> list[int]:
    """Return the models with the sessions, and the spread over buckets, to be compared."""
    enough = cells.by_model(cells.sessions) >= settings.min_sessions
    enough &= cells.buckets_with(cells.weight) >= settings.min_buckets
    return [int(model) for model in np.flatnonzero(enough)]


def make_timeline(cells: Cells, edges: tuple[int, ...], settings: StatisticsSettings) -> Timeline:
    """Choose the window in which at least two models served throughout.

    Routing is a fact about a model, so it is judged once, on all sessions, for every slice.
    """
    large = large_enough(cells, settings)
    spans = spans_of(cells, large)
    whole = Timeline.unchecked(edges)
    if len(large) < 2 or not spans:
        return whole
    whole = replace(whole, partial=_partial(cells, spans), notes=_untimed(cells, large, spans))
    if len(set(large) - set(whole.partial)) >= 2 or len(spans) < 2:
        return whole
    return _shrink(cells, whole, spans, settings) or whole


def steady(cells: Cells, settings: StatisticsSettings) -> set[int]:
    """Return the models that are large enough, and served from end to end of these cells."""
    large = large_enough(cells, settings)
    return set(large) - set(_partial(cells, spans_of(cells, large)))


def _shrink(
    cells: Cells, whole: Timeline, spans: dict[int, PeriodSpan], settings: StatisticsSettings
) -> Timeline | None:
    sessions = cells.by_model(cells.sessions)
    busiest, second = sorted(spans, key=lambda model: -sessions[model])[:2]
    window = spans[busiest] & spans[second]
    shared = cells.where(window.holds(cells))
    large = large_enough(shared, settings)
    partial = _partial(shared, {model: span & window for model, span in spans.items()})
    if len(set(large) - set(partial)) < 2:
        return None
    note = (
        "Fewer than two models served throughout the window, so it is shrunk to the period that "
        f"{cells.models[busiest]} and {cells.models[second]} share: {whole.dates(window)}, with "
        f"{shared.sessions.sum():,.0f} of {sessions.sum():,.0f} sessions."
    )
    return Timeline(whole.edges, window, partial, (note,))


def spans_of(cells: Cells, models: list[int]) -> dict[int, PeriodSpan]:
    """Return each model's span from its first session to its last.

    A model is left out unless most of its sessions have a time.
    """
    timed = cells.period != UNTIMED
    known = cells.by_model(cells.sessions * timed) > cells.by_model(cells.sessions) / 2
    periods = {model: cells.period[timed & (cells.model == model)] for model in models}
    return {m: PeriodSpan(int(own.min()), int(own.max())) for m, own in periods.items() if known[m]}


def _partial(cells: Cells, spans: dict[int, PeriodSpan]) -> dict[int, PeriodSpan]:
    timed = cells.where(cells.period != UNTIMED)
    sessions = total(timed.sessions, (timed.period,), (int(timed.period.max(initial=0)) + 1,))
    allowed = np.maximum(
        END_SHARE, 1 - _BY_LUCK ** (1 / np.maximum(cells.by_model(cells.sessions), 1))
    )
    return {
        model: span
        for model, span in spans.items()
        if max(sessions[: span.first].sum(), sessions[span.last + 1 :].sum())
        >= allowed[model] * sessions.sum()
    }


def _untimed(cells: Cells, large: list[int], spans: dict[int, PeriodSpan]) -> tuple[str, ...]:
    names = ", ".join(cells.models[model] for model in large if model not in spans)
    note = f"Most sessions of {names} have no time, and may come from another period than the rest."
    return (note,) if names else ()


def moment(microseconds: int) -> str:
    """Write microseconds since 1970 as a date and a time in UTC."""
    try:
        when = moment_of(microseconds)
    except OverflowError:
        return "an impossible date"
    return f"{when:%Y-%m-%d %H:%M}"
