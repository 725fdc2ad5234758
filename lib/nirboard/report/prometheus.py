"""A run in Prometheus's text format. A withheld figure has no sample, and is never 0."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final, NamedTuple

from prometheus_client import Metric, generate_latest
from prometheus_client.registry import Collector

from nirboard.stats.board import ALL

if TYPE_CHECKING:
    from nirboard.monitor.alert import Monitoring
    from nirboard.report.summary import RunSummary
    from nirboard.stats import Board

#: The fields of a board's row that become gauges.
_OF_ROWS: Final = {
    "value": "The metric's value for the model, in the metric's own unit.",
    "value_low": "The lower end of the value's 95% interval.",
    "value_high": "The upper end of the value's 95% interval.",
    "nir": "Net improvement rate over the baseline, as a fraction. Positive is better.",
    "nir_low": "The lower end of the NIR's 95% interval.",
    "nir_high": "The upper end of the NIR's 95% interval.",
    "rank": "The model's rank.",
    "rank_best": "The best rank that the data allow.",
    "rank_worst": "The worst rank that the data allow.",
}

Sample = tuple[Mapping[str, str], float | None]


class Gauge(NamedTuple):
    name: str
    help: str
    samples: Iterable[Sample]


@dataclass(frozen=True)
class _Gauges(Collector):
    gauges: Iterable[Gauge]
    common_labels: Mapping[str, str]

    def collect(self) -> Iterator[Metric]:
        for gauge in self.gauges:
            family = Metric(f"nirboard_{gauge.name}", gauge.help, "gauge")
            for labels, value in gauge.samples:
                if value is not None:
                    family.add_sample(family.name, {**self.common_labels, **labels}, value)
            if family.samples:
                yield family


def exposition(summary: RunSummary, labels: Mapping[str, str]) -> str:
    """Write a run's gauges in Prometheus's text format, adding `labels` to every sample."""
    gauges = [*_of_run(summary), *_of_rules(summary.monitoring)]
    gauges += _of_board(summary.board) if summary.board else ()
    return generate_latest(_Gauges(gauges, labels)).decode()


def _of_run(summary: RunSummary) -> Iterator[Gauge]:
    end = summary.as_of.timestamp() if summary.as_of else None
    failed = Counter(check.severity for check in summary.checks if not check.passed)
    for name, text, value in (
        ("run_timestamp_seconds", "When the run finished.", summary.finished.timestamp()),
        ("window_end_timestamp_seconds", "When the board's window ends.", end),
        ("published", "0 if the quality gate withheld the board.", summary.board is not None),
        ("simulated", "1 if any session on the board is simulated.", summary.simulated),
    ):
        yield Gauge(name, text, [({}, value)])
    checks = [({"severity": severity}, failed[severity]) for severity in ("critical", "warning")]
    yield Gauge("failed_checks", "Data-quality checks that failed.", checks)
    counts = [({"kind": kind}, count) for kind, count in summary.counts.items()]
    yield Gauge("lake_items", "Records, events and sessions in the lake, by their fate.", counts)


def _of_rules(monitoring: Monitoring) -> Iterator[Gauge]:
    firing = Counter(alert.rule for alert in monitoring.alerts)
    rules = [*monitoring.judged, *monitoring.unjudged]
    judged = [({"rule": rule}, rule in monitoring.judged) for rule in rules]
    alerts = [({"rule": rule}, firing[rule]) for rule in monitoring.judged]
    yield Gauge("rule_judged", "0 if the rule could not be applied in this run.", judged)
    yield Gauge("alerts", "Alerts that the rule leads.", alerts)


def _of_board(board: Board) -> Iterator[Gauge]:
    yield Gauge("verdict", "The board's verdict is the label.", [({"verdict": board.verdict}, 1)])
    # Ranked slices only: a drill-down by what the model did is no fair comparison.
    slices = {ALL, *(row.slice for row in board.rows if row.rank is not None)}
    rows = {(row.metric, row.slice, row.model): row for row in board.rows if row.slice in slices}
    sizes = {(row.slice, row.model): row.sessions for row in rows.values()}
    sessions = [({"slice": name, "model": model}, size) for (name, model), size in sizes.items()]
    yield Gauge("sessions", "The model's sessions in the window.", sessions)
    labelled = [
        (dict(zip(("metric", "slice", "model"), key, strict=True)), row)
        for key, row in rows.items()
    ]
    for field, text in _OF_ROWS.items():
        yield Gauge(field, text, [(labels, getattr(row, field)) for labels, row in labelled])
