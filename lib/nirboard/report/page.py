"""The report: one page that is whole without its script, and requests nothing."""

from itertools import count
from pathlib import Path
from typing import Any

from nirboard.pages import content_security_policy
from nirboard.report import exports, sentences
from nirboard.report.commands import Commands
from nirboard.report.history import History
from nirboard.report.opening import Opening
from nirboard.report.outline import Outline, other_tracks
from nirboard.report.summary import RunSummary
from nirboard.report.templating import asset, fill


def render(summary: RunSummary) -> str:
    """Write a run as one HTML page."""
    style = asset("colours.css", "page.css", "chart.css", "board.css", "parts.css")
    script = asset("page.js")
    return fill(
        "page.html",
        run=summary,
        style=style,
        script=script,
        policy=content_security_policy(style, script),
        exports=exports.files_of(summary),
        commands=Commands(summary),
        new_id=map("n{}".format, count()).__next__,
        **_findings(summary),
    )


def is_report(path: Path) -> bool:
    """Say whether a file is a report, which a new one may replace."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'<meta name="generator" content="nirboard">' in file.read(4096)


def _findings(summary: RunSummary) -> dict[str, Any]:
    if summary.board is None:
        return {"outline": None, "opening": Opening.of(summary, [], None)}
    outline = Outline.of(summary, summary.board)
    return {
        "outline": outline,
        "opening": Opening.of(summary, outline.lead, outline.success),
        "picks": sentences.describe_picks(summary.board, summary.metrics),
        "generations": [
            f"{outline.overall[step.metric].metric.title}: "
            + sentences.describe_generation(step, summary.board)
            for step in summary.board.generations
        ],
        "histories": {lead.name: History.of(summary, lead) for lead in outline.lead},
        "tracks": other_tracks(summary),
    }
