"""Writes a run's name and description for MLflow: enough to skip the report on a quiet week."""

import re
from dataclasses import replace

from nirboard.lake.runs import Run
from nirboard.monitor.alert import Monitoring
from nirboard.quality.coverage import Coverage
from nirboard.report.markdown import as_text, render_markdown
from nirboard.report.summary import RunSummary
from nirboard.tracking.record import TAG_LENGTH

_MOST_ALERTS = 5


def name_run(run: Run, coverage: Coverage) -> str:
    """Name a run by the period of its data, so that names sort by week and survive a rerun."""
    kind = f"{run.track} board" if run.status == "published" else "refused"
    return f"{coverage.date} {'simulated ' if run.simulated else ''}{kind}: {coverage.period}"


def describe_run(summary: RunSummary, coverage: Coverage) -> str:
    """Write the run's alerts, records and summary, in as many paragraphs as a tag holds."""
    _title, *rest = render_markdown(replace(summary, monitoring=Monitoring())).split("\n\n")
    page = "index.html" if summary.board else "data-docs/index.html"
    ending = f"The rest is in {page}, among the artifacts."
    paragraphs = (*_alerts(summary.monitoring), coverage.account, *rest)
    blocks = [f"{_for_mlflow(paragraph).strip()}\n\n" for paragraph in paragraphs]
    while sum(map(len, blocks)) + len(ending) > TAG_LENGTH or _ends_in_heading(blocks):
        blocks.pop()
    return "".join(blocks) + ending


def _ends_in_heading(blocks: list[str]) -> bool:
    return bool(blocks) and blocks[-1].startswith("### ")


def _alerts(monitoring: Monitoring) -> list[str]:
    lines = [
        f"**{'Alert' if alert.new else 'Continuing alert'}:** "
        + as_text(f"{alert.title.rstrip('.')}. {alert.detail}")
        for alert in monitoring.alerts
    ]
    if len(lines) > _MOST_ALERTS:
        return [*lines[:_MOST_ALERTS], f"The report lists all {len(lines)} alerts."]
    return lines


def _for_mlflow(markdown: str) -> str:
    """Respells the escapes of `as_text`, as not every dialect lets a backslash disarm `<`."""
    return re.sub(r"\\(.)", lambda escaped: f"&#{ord(escaped[1])};", markdown)
