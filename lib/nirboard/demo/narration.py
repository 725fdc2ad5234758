"""Tells what happened in each chapter of the demo, in words that are taken from its results."""

from collections.abc import Iterator

from nirboard.canary.result import CanaryResult
from nirboard.report.result import RunResult
from nirboard.report.summary import Planted
from nirboard.stats import Board, Row
from nirboard.stats.board import ALL
from nirboard.words import format_points, format_rank, percent

_DECISIONS = {
    "roll_back": "The canary says roll back.",
    "promote": "The canary says promote.",
    "continue": "The canary cannot decide yet.",
    "inconclusive": "The canary has ended with no decision.",
}


def describe_run(result: RunResult, rivals: tuple[str, str] | None = None) -> Iterator[str]:
    """Say which model leads a run's board and what it decides, or why the gate withheld it.

    `rivals` are a new model and the one that it is meant to succeed.
    """
    board = result.summary.board
    if board is None:
        yield "The quality gate fails, and no board is published."
        for rejection in result.summary.rejections[:1]:
            yield f"{rejection.count:,} records are rejected: {rejection.reason}."
        yield from (f"Not met: {check.description}" for check in result.failed("critical"))
        return
    ranked = sorted(_ranked(board, board.lead), key=lambda row: row.rank or 0)
    if not ranked:
        yield f"A board of {board.sessions:,} sessions is published, which ranks no one."
        return
    top = ranked[0]
    place = format_rank(top.rank, top.rank_best, top.rank_worst)
    yield (
        f"On {board.sessions:,} sessions, {top.model} has the highest {top.metric}: "
        f"{percent(top.value)}, rank {place} of {len(ranked)}."
    )
    if rivals:
        yield from _describe_rivals(board, *rivals)
    yield f"{board.decision.text} {board.decision.next}"


def _describe_rivals(board: Board, new: str, old: str) -> Iterator[str]:
    for pair in board.pairs:
        if (pair.metric, pair.slice, {pair.model, pair.other}) == (board.lead, ALL, {new, old}):
            gap = _interval(pair.difference, pair.low, pair.high)
            if not pair.significant:
                yield f"{pair.model} leads {pair.other} by {gap}, which could still be noise."
            elif pair.model == new:
                yield f"{new} has overtaken {old}, by {gap}."
            else:
                yield f"{new} is behind: {old} leads it by {gap}."


def describe_look(result: CanaryResult) -> Iterator[str]:
    """Say where a canary stands, what it decided, and what became of the allocation."""
    for bound in result.bounds[:1]:
        gap = _interval(bound.difference, bound.low, bound.high, bound.unit)
        yield (
            f"After {result.sessions[result.candidate]:,} sessions, {result.candidate} stands at "
            f"{gap} against {result.incumbent} on {bound.metric}."
        )
    yield _DECISIONS[result.decision]
    yield result.applied or "The allocation stays as it is."


def describe_truth(result: RunResult, planted: Planted) -> Iterator[str]:
    """Say how many of the planted effects lie within the board's intervals."""
    board = result.summary.board
    covered = [
        row.nir_low <= truth[row.model] <= row.nir_high
        for metric, truth in planted.items()
        for row in (_ranked(board, metric) if board else ())
        if row.model in truth and row.nir_low is not None and row.nir_high is not None
    ]
    if covered:
        yield f"{sum(covered)} of {len(covered)} planted effects lie within their 95% intervals."


def _ranked(board: Board, metric: str | None) -> list[Row]:
    return [row for row in board.rows if (row.metric, row.slice) == (metric, ALL) and row.rank]


def _interval(value: float, low: float | None, high: float | None, unit: str = "rate") -> str:
    middle, *ends = (format_points(x, unit) for x in (value, low, high))
    return f"{middle} ({' to '.join(ends)})"
