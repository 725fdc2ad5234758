"""What changed since the board before: the leader, the models, the batches and the work."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from typing import Final

from nirboard.canary.result import CanaryResult
from nirboard.report.sentences import DECISIONS, direction_of
from nirboard.report.summary import PastBoard, RunSummary
from nirboard.stats import Board, Row
from nirboard.stats.board import ALL
from nirboard.words import day, few, format_value, plural

SCENARIO: Final = "scenario="
#: The work has changed if a scenario's share moved by so much and by so many standard errors,
#: or if an amount grew or shrank by this factor.
_SHIFT, _ERRORS, _FACTOR = 0.1, 3, 1.5
_WEEK: Final = timedelta(days=7)


def what_changed(run: RunSummary) -> list[str]:
    """Say what is new on a run's board, the most important first."""
    board, before = run.board, run.previous
    if board is None:
        return []
    refused = dict.fromkeys(one.records for one in run.refused)  # a rerun is no other batch
    news = [
        *(_leader(board, before) if before else ()),
        *(_roster(board.rows, before.rows) if before else ()),
        *(_unranked(board, before) if before else ()),
        *(f"A batch of {plural(records, 'record')} was refused." for records in refused),
        *(_workload(board.rows, before) if before else _work_of_a_switch(board)),
        *(describe_look(look) for look in run.canaries if is_news(look, run)),
        *movements(board, run.lead[:1]),
    ]
    if before is None:
        return news or ([] if run.is_preview else ["This is the first board."])
    if not before.has_same_rules:
        news.append("Sessions are scored by other rules than last time.")
    return news or ["Nothing beyond chance."]


def is_news(look: CanaryResult, run: RunSummary) -> bool:
    """Say whether a canary's last look came after the board before, or else in the last week."""
    since = run.previous.as_of if run.previous else (run.as_of or run.finished) - _WEEK
    return look.as_of.timestamp() > since.timestamp()


def describe_look(look: CanaryResult) -> str:
    pair = f"{look.candidate} against {look.incumbent}"
    return f"Canary of {pair}, {day(look.as_of)}: {DECISIONS[look.decision].lower()}."


def movements(board: Board, metrics: Collection[str]) -> Iterator[str]:
    """Name the models that the trend test saw move on these metrics."""
    moved = [m for m in (board.trend.movements if board.trend else ()) if m.metric in metrics]
    for m in sorted(moved, key=lambda m: -abs(m.change)):
        events = [direction_of(m)] if m.moved else []
        events += [f"overtook {few(m.overtook)}"] if m.overtook else []
        if events:
            where = f" on {m.metric}" if len(metrics) > 1 else ""
            yield f"Lately, {m.model} {' and '.join(events)}{where}."


def _leader(board: Board, before: PastBoard) -> Iterator[str]:
    """Two tied models that only swap places are no news."""
    now, then = _ranked(board.rows, board.lead), _ranked(before.rows, board.lead)
    if not (now and then) or (new := next(iter(now))) == (old := next(iter(then))):
        return
    if board.decision.winner:
        yield f"{new} took first place from {old}."
    elif new not in then or old not in now or now[old].rank_best != 1:
        yield f"{new} now has the best figure, in place of {old}, but has not won."


def _ranked(rows: Sequence[Row], metric: str | None) -> dict[str, Row]:
    ranked = [row for row in rows if (row.metric, row.slice) == (metric, ALL) and row.rank]
    return {row.model: row for row in sorted(ranked, key=lambda row: (row.rank, row.model))}


def _roster(rows: Sequence[Row], earlier: Sequence[Row]) -> Iterator[str]:
    now, then = ({row.model for row in own} for own in (rows, earlier))
    for what, models in (("New on the board", now - then), ("Gone from the board", then - now)):
        if models:
            yield f"{what}: {few(sorted(models))}."


def _unranked(board: Board, before: PastBoard) -> Iterator[str]:
    stayed = _ranked(before.rows, board.lead).keys() & {row.model for row in board.rows}
    if models := stayed - _ranked(board.rows, board.lead).keys():
        yield f"No longer ranked: {few(sorted(models))}."


def _workload(rows: Sequence[Row], before: PastBoard) -> Iterator[str]:
    now, then = _sessions(rows), _sessions(before.rows)
    if not (now[ALL] and then[ALL]):
        return
    if before.has_same_window and max(now[ALL] / then[ALL], then[ALL] / now[ALL]) >= _FACTOR:
        yield f"The workload went from {then[ALL]:,} to {now[ALL]:,} sessions."
    if len(now) == 1 or len(then) == 1:  # one of the boards was not divided by scenario
        return
    shares = {name: (then[name] / then[ALL], now[name] / now[ALL]) for name in sorted(now | then)}
    name = max(shares, key=lambda name: round(abs(shares[name][1] - shares[name][0]), 9))
    old, new = shares[name]
    error = math.sqrt((old + new) * (2 - old - new) / 4 * (1 / now[ALL] + 1 / then[ALL]))
    if abs(new - old) >= max(_SHIFT, _ERRORS * error):
        kind = name.removeprefix(SCENARIO)
        yield f"The workload changed: {kind} went from {old:.0%} to {new:.0%} of sessions."


def _sessions(rows: Sequence[Row]) -> Counter[str]:
    """Count the sessions in all, and in each scenario."""
    sizes: Counter[str] = Counter()
    for (name, _), size in {(row.slice, row.model): row.sessions for row in rows}.items():
        if name == ALL or name.startswith(SCENARIO):
            sizes[name] += size
    return sizes


def _work_of_a_switch(board: Board) -> Iterator[str]:
    """With no earlier board, a change of model still has a before and an after."""
    for switch in board.before_after[:1]:
        group = max(switch.groups, key=lambda one: min(one.sessions_before, one.sessions_after))
        for work in group.workload:
            low, high = sorted((work.before, work.after))
            if high - low >= _SHIFT if work.unit == "rate" else high >= _FACTOR * low > 0:
                old, new = (format_value(x, work.unit) for x in (work.before, work.after))
                whose = f" ({group.who})" if len(switch.groups) > 1 else ""
                yield f"The work changed: {work.name.lower()} went from {old} to {new}{whose}."
                return
