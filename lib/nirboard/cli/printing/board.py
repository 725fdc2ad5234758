"""A board in the terminal."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

from nirboard.cli.console import err, fail, out, plain, print_notes, print_simulated, print_table
from nirboard.cli.printing.findings import (
    print_changes,
    print_decision,
    print_findings,
    print_verdict,
)
from nirboard.home import DEFAULT_HOME
from nirboard.ingest.origins import in_brief
from nirboard.report.changes import movements, what_changed
from nirboard.report.outline import Outline
from nirboard.report.standings import Standings
from nirboard.report.switches import switch_columns, switch_title
from nirboard.stats import Board, Row
from nirboard.words import (
    MISSING,
    format_points,
    format_rank,
    format_value,
    legible,
    percent,
)

if TYPE_CHECKING:
    from nirboard.report.result import RunResult


def print_run(result: "RunResult", home: Path) -> None:
    summary = result.summary
    assert summary.board is not None
    board, outline = summary.board, Outline.of(summary, summary.board)
    print_simulated(summary.simulated)
    out.print(f"\n{board.sessions:,} {summary.track} sessions: {summary.window}")
    out.print(plain(legible(f"Sources: {', '.join(in_brief(summary.sources))}")), soft_wrap=True)
    _print_shortfall(board)
    if outline.success and "success" not in summary.lead:
        print_notes([f"Success: {outline.success.why_no_data}"])
    for lead in outline.lead:
        _print_metric(lead.rows, lead.metric.title, lead.metric.unit, lead.planted, board.shortfall)
    if board.shortfall:
        _print_raw_rates(board, [s for family in outline.families.values() for s in family])
    print_findings(board, summary.lead)
    for clash in (clash for other in summary.other_tracks for clash in other.disagreements):
        out.print(plain("Tracks disagree.", "bold yellow"), plain(legible(clash)))
    _print_verdict(board)
    for switch in board.before_after[:1]:
        print_table(legible(switch_title(switch)), switch_columns(switch, summary.metrics))
    print_notes(summary.unmet("warning") + _rejections(result))
    print_changes(what_changed(summary))
    print_decision(board)
    option = "" if home == DEFAULT_HOME else f" --home {quote(str(home))}"
    out.print(plain(f"\nReport: {result.report}"), soft_wrap=True)
    if not summary.is_preview:
        out.print(plain(f"MLflow: nirboard ui{option}"), soft_wrap=True)


def print_estimate(board: Board) -> None:
    names = dict.fromkeys(row.metric for row in board.rows)
    _print_shortfall(board)
    for name in names:
        _print_metric(_overall(board, name), name, "count", {}, board.shortfall)
    print_findings(board, names)
    print_changes(list(movements(board, names)))
    _print_verdict(board)
    print_decision(board)


def explain_failure(result: "RunResult") -> None:
    fail("the quality gate failed, so no board was published.")
    for line in result.summary.unmet("critical") + _rejections(result):
        err.print(plain(f"  {legible(line)}"))
    err.print(plain(f"Report: {result.report}"))


def _overall(board: Board, metric: str) -> list[Row]:
    return [row for row in board.rows if (row.metric, row.slice) == (metric, "all")]


def _print_metric(
    rows: Sequence[Row], title: str, unit: str, planted: Mapping[str, float], shortfall: str | None
) -> None:
    if shortfall:  # it has said once what each row's note would repeat
        rows = [replace(row, note=None) if row.raw is not None else row for row in rows]
    notes = list(dict.fromkeys(row.note for row in rows if row.note))
    signed = partial(percent, signed=True)
    points, value = partial(format_points, unit=unit), partial(format_value, unit=unit)
    marks = {None: ""} | {note: f" [{number}]" for number, note in enumerate(notes, 1)}
    # Each row shows one interval: that of its NIR, else of its points, else of its value.
    columns: dict[str, Callable[[Row], str]] = {
        "Rank": lambda r: format_rank(r.rank, r.rank_best, r.rank_worst),
        "Model": lambda r: r.model + marks[r.note],
        "NIR": lambda r: signed(r.nir),
        "95% interval": lambda r: _interval(r.nir_low, r.nir_high, signed),
        "Planted": lambda r: signed(planted.get(r.model)),
        "Points": lambda r: points(r.points),
        "Points, 95%": lambda r: (
            _interval(r.points_low, r.points_high, points) if r.nir is None else MISSING
        ),
        "Value": lambda r: value(r.raw if r.value is None else r.value),
        "Value, 95%": lambda r: (
            _interval(r.value_low, r.value_high, value) if r.points is None else MISSING
        ),
        "Sessions": lambda r: f"{r.sessions:,}",
    }
    if planted:  # room for that column in 80 characters; the report has the sessions
        del columns["Sessions"]
    cells = {name: list(map(write, rows)) for name, write in columns.items()}
    # A second column of intervals would squeeze the names, so its few cells go below the table.
    used = [name for name in cells if "95%" in name and set(cells[name]) != {MISSING}]
    below = {name: cells.pop(name) for name in used[1:]}
    print_table(title, cells)
    print_notes(
        f"{row.model}: {name.lower()} interval {interval}"
        for name, intervals in below.items()
        for row, interval in zip(rows, intervals, strict=True)
        if interval != MISSING
    )
    print_notes(f"[{number}] {note}" for number, note in enumerate(notes, 1))
    _print_other_standings([row for row in rows if row.open_rank or row.anchored is not None])


def _print_other_standings(rows: Sequence[Row]) -> None:
    signed = partial(percent, signed=True)
    columns = {
        "Model": [row.model for row in rows],
        "Rank among open weights": [
            format_rank(row.open_rank, row.open_rank_best, row.open_rank_worst) for row in rows
        ],
        "NIR to reference": [signed(row.anchored) for row in rows],
        "95% interval": [_interval(row.anchored_low, row.anchored_high, signed) for row in rows],
    }
    if rows:
        print_table("Other standings", columns)


def _print_shortfall(board: Board) -> None:
    if board.shortfall:
        words = f"{board.shortfall} These are raw rates, in name order."
        out.print(plain("No ranking.", "bold yellow"), plain(legible(words)))


def _print_raw_rates(board: Board, others: Sequence[Standings]) -> None:
    """With nothing to rank, the other metrics still show what the logs hold."""
    ranges = {
        standings.metric.title: [
            format_value(x, standings.metric.unit) for x in (min(raw), max(raw))
        ]
        for standings in others
        if (raw := [row.raw for row in standings.rows if row.raw is not None])
    }
    if ranges and len({row.model for row in board.rows}) > 1:
        lows, highs = zip(*ranges.values(), strict=True)
        columns = {"Metric": list(ranges), "Lowest model": lows, "Highest model": highs}
        print_table("Other raw rates (the report has each model's, with its interval)", columns)


def _interval(low: float | None, high: float | None, write: Callable[[float], str]) -> str:
    return MISSING if low is None or high is None else f"{write(low)} to {write(high)}"


def _print_verdict(board: Board) -> None:
    print_verdict(board)
    if not board.shortfall:
        print_notes(
            ["NIR compares a model with the average of the ranked ones; above 0 is better."]
        )


def _rejections(result: "RunResult") -> list[str]:
    return [
        f"{count:,} rejected: {kind.reason} (one is {kind.source}, line {kind.line})"
        for kind in result.summary.rejections
        if (count := result.summary.unread.get(kind.reason))
    ][:3]
