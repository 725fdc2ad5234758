"""A before-and-after comparison as a table, for the page, the terminal and Markdown alike."""

from collections.abc import Iterator
from typing import Final

from nirboard.stats import Metrics
from nirboard.stats.findings import BeforeAfter, MetricChange
from nirboard.words import format_points, format_value, in_a_sentence

HEADINGS: Final = ("What", "Before", "After", "Change (95% interval)")


def switch_title(switch: BeforeAfter) -> str:
    """Name the two models, and when one replaced the other."""
    return f"From {switch.old} to {switch.new}, around {switch.around}"


def switch_columns(switch: BeforeAfter, metrics: Metrics) -> dict[str, list[str]]:
    """Return each group's results and workload, by column."""
    columns = zip(*_lines(switch, metrics), strict=True)
    return dict(zip(HEADINGS, map(list, columns), strict=True))


def _lines(switch: BeforeAfter, metrics: Metrics) -> Iterator[tuple[str, ...]]:
    for group in switch.groups:
        yield (
            f"{group.who}: sessions",
            f"{group.sessions_before:,}",
            f"{group.sessions_after:,}",
            "",
        )
        yield from (_cells(change, metrics) for change in group.changes)
        for work in group.workload:
            before, after = (format_value(x, work.unit) for x in (work.before, work.after))
            yield work.name, before, after, ""
    for change in switch.net:
        title, *_, gap = _cells(change, metrics)
        yield f"Net of others: {in_a_sentence(title)}", "", "", gap


def _cells(change: MetricChange, metrics: Metrics) -> tuple[str, ...]:
    metric = (metrics.metrics | metrics.scores)[change.metric]
    before, after = (format_value(x, metric.unit) for x in (change.before, change.after))
    gap, low, high = (
        format_points(x, metric.unit)
        for x in (change.after - change.before, change.low, change.high)
    )
    interval = "" if change.low is None else f" ({low} to {high})".replace(" pp", "")
    return metric.title, before, after, gap + interval
