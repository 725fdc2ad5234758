"""Measures what each kind of rule watches, or says why it cannot."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Final

from nirboard.monitor.measure.contrasts import Shift
from nirboard.monitor.measure.facts import Facts, Stretches
from nirboard.monitor.measure.measurement import AlertSubject, Measurement
from nirboard.monitor.measure.rates import RateMeter
from nirboard.monitor.measure.tallies import FAILED_CALLS, SESSIONS, Ratio, Traffic
from nirboard.monitor.scope import AlertKey, Scope
from nirboard.monitor.settings import AlertRule, IntervalSettings, Watch
from nirboard.stats import Board, Metrics, Row
from nirboard.stats.board import ALL

#: The turns that the detectors of people's words read.
_TURNS_READ: Final = "readable_follow_ups"

#: Logs that begin this much into the earlier stretch would make any later volume look larger.
_LATE_START: Final = 0.05

_DRIFT_ADVICE: Final = (
    "Either people now say other things, or the detectors miss how they say them. Label a sample "
    "with `nirboard review`, and run `nirboard calibrate`."
)


class UnjudgedError(Exception):
    """A rule cannot be applied in this run. The message says why."""


def ratios_of(rule: AlertRule, metrics: Metrics) -> dict[str, Ratio]:
    """Return the ratios of `sessions` that a rule needs, by subject."""
    if rule.metric in metrics.metrics:
        metric = metrics.metrics[rule.metric]
        return {rule.metric: Ratio(metric.numerator, metric.denominator or SESSIONS)}
    return {name: Ratio(f"signal_counts.{name}", _TURNS_READ) for name in rule.signals or ()}


@dataclass(frozen=True)
class RuleRun:
    """Applies one rule to the facts of one run."""

    name: str
    rule: AlertRule
    facts: Facts
    settings: IntervalSettings

    def measurements(self) -> list[Measurement]:
        """Take all of the rule's measurements, or raise `UnjudgedError` if there are none."""
        if measurements := list(_KINDS[self.rule.watch](self)):
            return measurements
        raise UnjudgedError("Too few sessions hold what it needs.")

    def tools(self) -> Iterator[Measurement]:
        """Measure the share of calls that fail, by model, scenario and tool."""
        meter = self._meter("calls", "Failed calls", unit="rate", ratio=FAILED_CALLS)
        tally = self._traffic().tally(FAILED_CALLS)
        return meter.rates(tally, by=Scope._fields, held=["scenario", "tool"])

    def metric(self) -> Iterator[Measurement]:
        """Measure the rule's metric, by model and scenario.

        The mix of models is not held, so a new model that does worse than the old one counts.
        """
        unlogged = {row.model for row in self._rows() if _is_unlogged(row)}
        [(name, ratio)] = ratios_of(self.rule, self.facts.metrics).items()
        metric, tally = self.facts.metrics.metrics[name], self._traffic().tally(ratio)
        logged = {cell: counts for cell, counts in tally.items() if cell.model not in unlogged}
        meter = self._meter(name, metric.title, unit=metric.unit, ratio=ratio)
        return meter.rates(logged, by=["model", "scenario"], held=["scenario"])

    def signals(self) -> Iterator[Measurement]:
        """Measure how often each of the rule's detectors fires, by scenario.

        A detector drifts for every model alike, so here the models are held and not sliced.
        """
        for name, ratio in ratios_of(self.rule, self.facts.metrics).items():
            title = f"The {name} detector's firing"
            meter = self._meter(name, title, unit="rate", ratio=ratio, advice=[_DRIFT_ADVICE])
            tally = self._traffic().tally(ratio)
            yield from meter.rates(tally, by=["scenario"], held=["model", "scenario"])

    def volume(self) -> Iterator[Measurement]:
        """Measure the number of sessions, overall and by scenario."""
        meter, limits = self._meter(SESSIONS, "Sessions", unit="count"), self.rule.limits
        (start, end), oldest = self._stretches().before, self.facts.oldest
        assert start
        assert end
        if oldest and oldest > start + _LATE_START * (end - start):
            limits = [limit for limit in limits if limit.standing or limit.direction < 0]
        return meter.volumes(self._traffic().tally(Ratio(SESSIONS)), limits)

    def nir(self) -> Iterator[Measurement]:
        """Measure each model's NIR on the board, and its trend."""
        rows, name, board = self._rows(), str(self.rule.metric), self._board()
        if board.treatment != "model":
            raise UnjudgedError(f"This board compares {board.treatment}, and not models.")
        ratio = ratios_of(self.rule, self.facts.metrics).get(name)
        when = "on this board"
        subject = AlertSubject(
            name=name, title=f"NIR on {name}", watch="nir", unit="rate", when=when, ratio=ratio
        )
        measurements = [*self._low_nirs(subject, rows), *self._falling_nirs(subject, board)]
        if not measurements:
            raise UnjudgedError(f"The board has no NIR on {name} to judge, or no trend in it.")
        return (m for m in measurements if m.key.scope.overlaps(Scope(self.rule.model)))

    def calibration(self) -> Iterator[Measurement]:
        """Measure how each detector's accuracy moved between the last two calibrations."""
        if isinstance(self.facts.drift, str):
            raise UnjudgedError(self.facts.drift)
        for drift in self.facts.drift:
            subject = AlertSubject(
                name=f"{drift.label} {drift.measure}",
                title=f"The {drift.label} detector's {drift.measure}",
                watch="calibration",
                unit="rate",
                earlier="in the calibration before",
                when="in the latest",
                advice=["Read the label-corrected NIR in `nirboard calibrate` beside the board."],
            )
            contrast = Shift.plain(drift.before, drift.after)
            key = AlertKey(self.name, subject.name, -1, False, Scope())
            yield Measurement(
                key, subject, contrast, self.rule.falls_by or 0, (drift.low, drift.high)
            )

    def freshness(self) -> Iterator[Measurement]:
        """Measure the age of the newest session."""
        clock, newest = self.facts.clock, self.facts.newest
        if newest is None:
            raise UnjudgedError("No session has a time.")
        subject = AlertSubject(
            name="age",
            title="The newest session's age",
            watch="freshness",
            unit="hours",
            when=f"at {clock:%Y-%m-%d %H:%M} UTC",
            headline="The logs are stale",
            advice=[f"It began at {newest:%Y-%m-%d %H:%M} UTC. Check that logs still arrive."],
        )
        yield self._exact(subject, self.rule.above or 0, (clock - newest) / timedelta(hours=1))

    def gate(self) -> Iterator[Measurement]:
        """Count the critical checks that failed."""
        subject = AlertSubject(
            name="gate",
            title="Critical checks that failed",
            watch="gate",
            unit="count",
            when="in this run",
            headline="The quality gate failed, so no board was published",
            advice=[f"Failed: {check}" for check in self.facts.failed_checks],
        )
        yield self._exact(subject, 0, len(self.facts.failed_checks))

    def _low_nirs(self, subject: AlertSubject, rows: list[Row]) -> Iterator[Measurement]:
        for row in rows:
            if self.rule.below is not None and row.nir is not None and row.nir_se:
                key = AlertKey(self.name, subject.name, -1, True, Scope(row.model))
                yield Measurement(key, subject, Shift.plain(self.rule.below, row.nir, row.nir_se))

    def _falling_nirs(self, subject: AlertSubject, board: Board) -> Iterator[Measurement]:
        if board.trend is None or self.rule.falls_by is None:
            return
        before, after = board.trend.before, board.trend.after
        subject = replace(subject, earlier=f"from {before}", when=f"from {after}")
        for move in board.trend.movements:
            if (move.metric, move.figure) == (subject.name, "nir") and move.se:
                key = AlertKey(self.name, subject.name, -1, False, Scope(move.model))
                contrast = Shift.plain(move.before, move.after, move.se)
                yield Measurement(key, subject, contrast, self.rule.falls_by)

    def _exact(self, subject: AlertSubject, threshold: float, value: float) -> Measurement:
        key = AlertKey(self.name, subject.name, 1, True, Scope())
        return Measurement(key, subject, Shift.plain(threshold, value))

    def _meter(self, name: str, title: str, **rest: Any) -> RateMeter:
        earlier, when = (f"in {stretch}" for stretch in self._stretches())
        subject = AlertSubject(
            name=name, title=title, watch=self.rule.watch, earlier=earlier, when=when, **rest
        )
        least = self._traffic().least_users
        return RateMeter(self.name, self.rule, subject, self.settings.min_buckets, least)

    def _rows(self) -> list[Row]:
        name = self.rule.metric
        rows = [row for row in self._board().rows if (row.metric, row.slice) == (name, ALL)]
        if all(map(_is_unlogged, rows)):
            raise UnjudgedError(f"The board has no data on {name}.")
        return rows

    def _board(self) -> Board:
        if self.facts.board is None:
            raise UnjudgedError("The quality gate failed.")
        return self.facts.board

    def _stretches(self) -> Stretches:
        self._board()
        if self.facts.stretches is None:
            raise UnjudgedError("No session has a time.")
        return self.facts.stretches

    def _traffic(self) -> Traffic:
        self._stretches()
        assert self.facts.traffic is not None
        return self.facts.traffic


def _is_unlogged(row: Row) -> bool:
    return row.status == "no_data" and row.raw is None


_KINDS: Final[Mapping[Watch, Callable[[RuleRun], Iterator[Measurement]]]] = {
    "tools": RuleRun.tools,
    "metric": RuleRun.metric,
    "nir": RuleRun.nir,
    "signals": RuleRun.signals,
    "calibration": RuleRun.calibration,
    "volume": RuleRun.volume,
    "freshness": RuleRun.freshness,
    "gate": RuleRun.gate,
}
