"""Says in a few sentences what changed when one model replaced another."""

from collections.abc import Sequence
from typing import Final

from nirboard.stats.findings import BeforeAfter, MetricChange, SwitchGroup
from nirboard.stats.metrics import Metrics
from nirboard.words import format_points, format_value, in_a_sentence

#: A figure of the workload is mentioned if it grew or shrank by this factor.
_NOTABLE: Final = 1.3


def describe_switch(switch: BeforeAfter, metrics: Metrics) -> str:
    """Give the change in the first metric, and say why it proves nothing."""
    opening = f"{switch.new} replaced {switch.old}"
    groups = switch.groups[:1] if switch.pooled else switch.groups
    changes = [change for group in groups for change in group.changes]
    if not changes:
        return f"{opening}, but the logs do not say how their sessions went."
    changes = [change for change in changes if change.metric == changes[0].metric]
    metric = (metrics.metrics | metrics.scores)[changes[0].metric]
    subject = f"“{in_a_sentence(metric.title)}”"
    if switch.pooled:
        who = f" for {switch.people} people" if switch.people else ""
        result = f"{opening}{who}, and {subject} {_moved(changes[0], metric.unit)}."
        for net in (net for net in switch.net if net.metric == changes[0].metric):
            gap = format_points(net.after - net.before, metric.unit).replace(" pp", " points")
            result += f" Against those who did not switch, that is {gap}{_chance(net)}."
    else:
        who = "One person" if switch.people == 1 else f"{switch.people} people"
        result = (
            f"{opening}. {who} used both, too few to pool: {subject} {_each(changes, metric.unit)}."
        )
    cause = (
        "The work changed too"
        if any(map(_has_shifted, groups))
        else "Nobody was assigned at random"
    )
    return f"{result} {cause}, so this is observational and names no winner."


def _moved(change: MetricChange, unit: str) -> str:
    before, after = (format_value(x, unit) for x in (change.before, change.after))
    return f"went from {before} to {after}{_chance(change)}"


def _each(changes: Sequence[MetricChange], unit: str) -> str:
    if len(changes) == 1:
        return _moved(changes[0], unit)
    rose, fell = sum(c.after > c.before for c in changes), sum(c.after < c.before for c in changes)
    clear = sum(map(_is_clear, changes))
    chance = f"beyond chance for {clear}" if clear else "all within chance"
    return f"rose for {rose or 'none'} and fell for {fell or 'none'}, {chance}"


def _chance(change: MetricChange) -> str:
    if change.low is None:
        return ""
    return ", beyond chance" if _is_clear(change) else ", within chance"


def _is_clear(change: MetricChange) -> bool:
    return change.low is not None and change.high is not None and change.low * change.high > 0


def _has_shifted(group: SwitchGroup) -> bool:
    return any(max(w.before, w.after) > _NOTABLE * min(w.before, w.after) for w in group.workload)
