"""Saves the views that MLflow's UI opens on: the table of boards, and the charts of their lines.

Left alone, the UI opens on traces, lists no figure, and draws a hundred charts in name order. A
saved view is a tag of its experiment. It holds the UI's state as JSON, and may leave parts out.
"""

import json
import time
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from mlflow import MlflowClient
from mlflow.entities import Experiment

from nirboard.tracking.record import KIND, SERIES, TrackedRun
from nirboard.tracking.standings import DECISION, STANDING

_TAG = "mlflow.sharedViewState."
_MOST_COLUMNS = 12  # of models, so that the view fits in a tag

#: The figures on each chart. MLflow draws the first as a solid line, and the others broken.
_CHARTS = (
    ("nir",),
    ("nir", "nir_low", "nir_high"),
    ("anchored", "anchored_low", "anchored_high"),
    ("value", "value_low", "value_high"),
)


class View(NamedTuple):
    """One of our saved views."""

    key: str
    name: str
    mode: str

    def route(self, experiment: Experiment) -> str:
        """The part of the UI's address that opens the experiment's runs, in this view if saved."""
        saved = f"&viewStateShareKey={self.key}" if _TAG + self.key in experiment.tags else ""
        query = f"workflowType=machine_learning&compareRunsMode={self.mode}{saved}"
        return f"#/experiments/{experiment.experiment_id}/runs?{query}"


BOARDS = View("nirboard-boards", "Boards by week", "TABLE")
LINES = View("nirboard-lines", "Models across weeks", "CHART")


def save_boards_view(client: MlflowClient, experiment: str, run: TrackedRun) -> None:
    """List the boards alone, newest week first, with the decision and the models of `run`."""
    models = sorted(name for name in run.findings if name.startswith(STANDING))[:_MOST_COLUMNS]
    columns = [f"params.`{name}`" for name in (DECISION, *models)]
    state = {
        "searchFilter": f"tags.`{KIND}` = 'leaderboard'",
        "orderByKey": "tags.`date`",
        "orderByAsc": False,
        "selectedColumns": columns,
    }
    _save(client, experiment, BOARDS, state)


def save_lines_view(
    client: MlflowClient, experiment: str, series: str, lead: str, metrics: Collection[str]
) -> None:
    """Chart the lead metric of one series by date, ahead of the charts that MLflow adds."""
    charts = [
        _chart([f"{lead}.{figure}" for figure in figures])
        for figures in _CHARTS
        if f"{lead}.{figures[0]}" in metrics
    ]
    section = {"uuid": "lead", "name": "Lead metric", "display": True, "isReordered": True}
    state = {
        "searchFilter": f"tags.`{SERIES}` = '{series}'",
        "runsHiddenMode": "SHOW_ALL",
        "compareRunCharts": charts,
        "compareRunSections": [section | {"columns": 2, "cardHeight": 400}],
        "isAccordionReordered": True,
        "globalLineChartConfig": {"xAxisKey": "time", "lineSmoothness": 0},
    }
    _save(client, experiment, LINES, state)


def _chart(metrics: list[str]) -> dict[str, Any]:
    return {
        "uuid": metrics[-1],
        "type": "LINE",
        "metricSectionId": "lead",
        "metricKey": metrics[0],
        "selectedMetricKeys": metrics,
        "xAxisKey": "time",
        "displayPoints": True,
        "lineSmoothness": 0,
    }


def _save(client: MlflowClient, experiment: str, view: View, state: Mapping[str, Any]) -> None:
    saved = {"name": view.name, "createdAt": int(time.time() * 1000), "state": json.dumps(state)}
    client.set_experiment_tag(experiment, _TAG + view.key, json.dumps(saved))
