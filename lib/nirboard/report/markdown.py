"""A run in a few lines, for chat or a pull request."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Final

from nirboard.ingest.origins import in_brief
from nirboard.report.changes import what_changed
from nirboard.report.outline import Outline
from nirboard.report.sentences import NO_BOARD, SIMULATED, cautions, describe_picks, verdict_of
from nirboard.report.standings import Figure, Standings, interval
from nirboard.report.summary import RunSummary
from nirboard.report.switches import switch_columns, switch_title
from nirboard.stats import Board, Row
from nirboard.words import MISSING, format_rank, legible, plural

MAX_ROWS, MAX_POINTS = 15, 8

# An underscore inside a word is no emphasis, and is left as it is for those who read the source.
_SYNTAX: Final = re.compile(r"[\\`*\[\]<>|~$&]|(?<![^\W_])_|_(?![^\W_])")
#: Where a mention, a reference to an issue, a link or an emoji would begin.
_LIVE: Final = re.compile(r"[@#]|:(?=//|[\w+-]+:)|(?i:\bwww)(?=\.)")
_COMMAND: Final = re.compile(r"(`(?:nirboard |--)[\w ,./:=@+-]+`)", re.ASCII)
#: What would open a list at the start of a line.
_OPENING: Final = re.compile(r"^\s*(\d*)([-+.)])")


def render_markdown(summary: RunSummary) -> str:
    blocks = ["## Model leaderboard"]
    if summary.simulated:
        blocks.append(f"**Simulated data.** {SIMULATED}")
    blocks += _findings(summary, summary.board) if summary.board else _failure(summary)
    blocks += _points("Warnings", summary.warnings)
    return "\n\n".join([*blocks, f"nirboard run {as_text(summary.run_id)}"]) + "\n"


def _findings(summary: RunSummary, board: Board) -> Iterator[str]:
    outline, verdict = Outline.of(summary, board), verdict_of(board)
    yield f"**Decision.** {as_text(board.decision.text)}"
    yield f"**Next.** {_with_commands(board.decision.next)}"
    yield f"**{verdict.title}.** {as_text(' '.join(verdict.lines))}"
    by = "" if board.treatment == "model" else f", compared by {board.treatment}"
    sessions = plural(board.sessions, f"{summary.track} session")
    yield _line(f"{sessions}{by}: {summary.window.rstrip('.')}.")
    if summary.sources:
        yield _line(f"Sources: {', '.join(in_brief(summary.sources))}.")
    yield from _points("What changed", what_changed(summary))
    yield from _alerts(summary)
    for switch in board.before_after[:1]:
        columns = switch_columns(switch, summary.metrics)
        yield f"### {as_text(switch_title(switch))}"
        yield _table({name: list(map(as_text, cells)) for name, cells in columns.items()})
        yield "These figures keep to the people and repositories that used both models, if any did."
    for standings in outline.lead:
        yield from _board(standings)
    yield from _points("Best for what", describe_picks(board, summary.metrics))
    for title, lines in cautions(board, outline.success).items():
        yield from _points(title, lines)
    clashes = (clash for other in summary.other_tracks for clash in other.disagreements)
    yield from _points("Tracks disagree", clashes)


def _failure(summary: RunSummary) -> Iterator[str]:
    yield NO_BOARD
    if summary.window:
        yield _line(f"The data: {summary.window.rstrip('.')}.")
    yield from _points("Failed", summary.unmet("critical"))
    yield from _alerts(summary)


def _alerts(summary: RunSummary) -> Iterator[str]:
    """Each with its figures and its likeliest cause."""
    alerts = summary.monitoring.alerts
    lines = (" ".join([f"{a.title.rstrip('.')}.", a.detail, *a.causes[:1]]) for a in alerts)
    return _points("Alerts", lines)


def _board(standings: Standings) -> Iterator[str]:
    metric, rows = standings.metric, standings.ordered[:MAX_ROWS]
    gain = "NIR" if standings.figure == "nir" else "Points"
    columns = {
        "Rank (range)": [_rank(row) for row in rows],
        "Model": [as_text(row.model) for row in rows],
        f"{gain} (95% interval)": [_estimate(standings, row, standings.figure) for row in rows],
        "Value (95% interval)": [_estimate(standings, row, "value") for row in rows],
        "Sessions": [f"{row.sessions:,}" for row in rows],
    }
    if not standings.ranked:
        del columns["Rank (range)"], columns[f"{gain} (95% interval)"]
    yield f"### {as_text(metric.title)}{'' if standings.ranked else ': not a ranking'}"
    yield _table(columns)
    yield _line(" ".join(_key(standings)))


def _table(columns: Mapping[str, list[str]]) -> str:
    rule = [":--" if name in ("Rank (range)", "Model", "What") else "--:" for name in columns]
    lines = [list(columns), rule, *zip(*columns.values(), strict=True)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _with_commands(words: str) -> str:
    """Keep commands as code, so that they can be pasted. One with an odd model name stays text."""
    parts = _COMMAND.split(words)
    return "".join(part if place % 2 else as_text(part) for place, part in enumerate(parts))


def _key(standings: Standings) -> Iterator[str]:
    yield standings.metric.description
    if standings.ranked:
        share = ", as a share of that mean" if standings.figure == "nir" else ""
        yield f"The gain is over the mean of the {len(standings.ranked)} ranked models{share};"
        yield "above 0 is better."
    if any(row.status == "provisional" for row in standings.rows):
        yield "A provisional model is compared with them on its own period and strata."
    if any(row.status == "unranked" for row in standings.rows):
        yield "Unranked models are in name order, with their raw values."
    if more := len(standings.rows[MAX_ROWS:]):
        yield f"The report has {plural(more, 'more model')}."


def _rank(row: Row) -> str:
    status = row.status.replace("_", " ")
    return format_rank(row.rank, row.rank_best, row.rank_worst) if row.rank else status


def _estimate(standings: Standings, row: Row, figure: Figure) -> str:
    if (mark := interval(row, figure)) is None:
        return "no data" if row.status == "no_data" else MISSING
    value, low, high = (standings.write(x, figure) for x in mark)
    return as_text(value if mark.low is None else f"{value} ({low} to {high})")


def _points(title: str, lines: Iterable[str]) -> Iterator[str]:
    if points := list(lines):
        if more := len(points[MAX_POINTS:]):
            points[MAX_POINTS:] = [f"And {more:,} more, in the report."]
        yield f"### {title}"
        yield "\n".join(f"- {_line(point)}" for point in points)


def _line(words: str) -> str:
    return _OPENING.sub(r"\1\\\2", as_text(words)).lstrip()


def as_text(words: str) -> str:
    """Words that format nothing, link to nothing and notify no one."""
    inert = _LIVE.sub("\\g<0>\N{ZERO WIDTH SPACE}", legible(words))
    return _SYNTAX.sub(r"\\\g<0>", inert)
