"""What a lead should learn in ten seconds: which model is best for what, and what changed."""

import math
import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from nirboard.report.outline import Outline
from nirboard.report.sentences import DECISIONS, direction_of, movement_figure
from nirboard.report.standings import Standings
from nirboard.report.summary import RunSummary
from nirboard.stats import Board, Score
from nirboard.stats.board import ALL
from nirboard.stats.findings import Generation, Movement
from nirboard.stats.metrics import SUCCESS
from nirboard.words import day, format_value, in_a_sentence

MAX_SCENARIOS, MAX_SCORES, MAX_NAMES = 3, 2, 3
NO_TREND: Final = (
    "No two periods were compared: that needs sessions with times, and comparisons.trend_days."
)
_CLOCK: Final = re.compile(r" \d\d:\d\d| UTC")


class Pick(NamedTuple):
    """The answer to "which model for this?". It is `clear` if it names one, beyond noise."""

    purpose: str
    answers: list[str]
    basis: str
    clear: bool


def picks(outline: Outline, board: Board) -> list[Pick]:
    """Answer "which model for this?", which only a randomised board can."""
    if board.verdict != "randomised":
        return []
    scenarios = [
        _pick(f"Best for {part.value}{_measure(part.boards[0])}", part.boards[0])
        for part in outline.scenarios
        if part.boards[0].ranked
    ]
    scores = [
        _pick(f"Best on {in_a_sentence(standings.metric.title)}", standings)
        for standings in outline.overview
        if isinstance(standings.metric, Score) and standings.ranked
        if standings not in outline.lead
    ]
    return [*scenarios[:MAX_SCENARIOS], *scores[:MAX_SCORES], *_bargain(board)]


def changes(summary: RunSummary, outline: Outline) -> list[str]:
    """Only what was tested. Earlier boards differ in baseline and mix, and so show no change."""
    assert summary.board is not None
    subjects = {name: in_a_sentence(s.metric.title) for name, s in outline.overall.items()}
    generations = [
        _generation(step, subjects[step.metric])
        for step in summary.board.generations
        if step.metric in summary.lead and (step.low > 0 or step.high < 0)
    ]
    trend = _trend(summary.board, summary.lead, subjects)
    return [*trend, *_canaries(summary), *_elsewhere(summary, subjects), *generations]


def period(board: Board) -> str:
    """When the trend's changes happened, without the times of day."""
    if not (board.trend and board.trend.movements):
        return ""
    return f"{_CLOCK.sub('', board.trend.after)}, against the period before"


def _pick(purpose: str, standings: Standings) -> Pick:
    top, contenders = standings.ranked[0], standings.contenders
    if standings.best:
        return Pick(purpose, [standings.best], "Clearly first", True)
    if top.rank_worst == 1:
        return Pick(purpose, ["Not settled"], f"{top.model} had the best figure", False)
    if len(contenders) == len(standings.ranked):
        return Pick(purpose, ["No clear difference"], f"All {len(contenders)} are tied", False)
    if len(contenders) == 1:
        return Pick(purpose, contenders, f"Best estimate; rank 1 to {top.rank_worst}", False)
    named = contenders if len(contenders) <= MAX_NAMES else [f"Any of {len(contenders)} models"]
    return Pick(purpose, named, "Tied for first", False)


def _measure(standings: Standings) -> str:
    """The best is the most successful, unless it says otherwise."""
    return "" if standings.name == SUCCESS else f", on {in_a_sentence(standings.metric.title)}"


def _bargain(board: Board) -> Iterator[Pick]:
    for bargain in board.bargains:
        if bargain.slice == ALL:
            doubt = f"; {len(bargain.undecided)} cheaper undecided" if bargain.undecided else ""
            basis = f"{format_value(bargain.cost, 'usd')} per success{doubt}"
            yield Pick("Cheapest that is no worse", [bargain.model], basis, not bargain.undecided)


def _trend(board: Board, lead: list[str], subjects: dict[str, str]) -> list[str]:
    if board.trend is None:
        return [NO_TREND]
    if not board.trend.movements:
        return board.trend.notes
    movements = [movement for movement in board.trend.movements if movement.metric in lead]
    tested = " or ".join(dict.fromkeys(subjects[movement.metric] for movement in movements))
    if not tested:
        return [f"The trend does not cover {' or '.join(subjects[name] for name in lead)}."]
    real = sorted((m for m in movements if m.moved or m.overtook), key=lambda m: -abs(m.change))
    still = f"No model gained or lost ground on {tested}, and no rank changed, beyond noise."
    return [_movement(movement, subjects[movement.metric]) for movement in real] or [still]


def _movement(movement: Movement, subject: str) -> str:
    many = len(movement.overtook) > MAX_NAMES
    others = f"{len(movement.overtook)} models" if many else ", ".join(movement.overtook)
    passed = f"overtook {others}"
    if not movement.moved:
        return f"{movement.model} {passed} on {subject}."
    before, after = (movement_figure(movement, x) for x in (movement.before, movement.after))
    # It is relative: one model's rise lifts the baseline, and so lowers every other.
    span = f"from {before} to {after} against the baseline"
    shift = f"{movement.model} {direction_of(movement)} on {subject}, {span}"
    return f"{shift}, and {passed}." if movement.overtook else f"{shift}."


def _elsewhere(summary: RunSummary, subjects: dict[str, str]) -> Iterator[str]:
    """Changes on the metrics that do not lead. Each is a further test, and says so."""
    trend = summary.board.trend if summary.board else None
    moved = [m for m in (trend.movements if trend else []) if m.moved]
    for metric in dict.fromkeys(m.metric for m in moved if m.metric not in summary.lead):
        events = (f"{m.model} {direction_of(m)}" for m in moved if m.metric == metric)
        yield f"On {subjects[metric]}, {', '.join(events)}; one metric in twenty moves by chance."


def _canaries(summary: RunSummary) -> Iterator[str]:
    """A decision that the last board had already is no news."""
    since = max((past.as_of.timestamp() for past in summary.history), default=-math.inf)
    for look in summary.canaries:
        if look.as_of.timestamp() > since:
            decision = DECISIONS[look.decision].lower()
            pair = f"{look.candidate} against {look.incumbent}"
            yield f"Canary of {pair}, {day(look.as_of)}: {decision}."


def _generation(step: Generation, subject: str) -> str:
    side = "ahead of" if step.gain > 0 else "behind"
    return (
        f"Over the whole window, {step.model} is {abs(step.gain) * 100:.1f} points of NIR {side} "
        f"its predecessor {step.predecessor} on {subject}"
        f"{', compared indirectly' if step.indirect else ''}."
    )
