"""Stand-alone images of a run. They are SVG, which MLflow's artifact viewer shows inline."""

from nirboard.report.outline import Outline
from nirboard.report.summary import RunSummary
from nirboard.report.templating import asset, fill


def pictures(summary: RunSummary) -> dict[str, bytes]:
    """By file name. A picture that would have nothing in it is left out."""
    if summary.board is None:
        return {}
    outline = Outline.of(summary, summary.board)
    wanted = {"board.svg": outline.lead, "success-against-cost.svg": outline.frontier.offers}
    style = asset("colours.css", "chart.css", "picture.css")
    return {
        name: fill(name, run=summary, outline=outline, style=style).strip().encode()
        for name, content in wanted.items()
        if content
    }
