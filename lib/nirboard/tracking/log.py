"""Logs a finished run. Metric names are fixed, so MLflow can compare any model across weeks.

Every step can be taken again: an attempt that was cut short is completed, and never doubled.
"""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import groupby
from operator import attrgetter

import pandas as pd
from mlflow import MlflowClient
from mlflow.data.delta_dataset_source import DeltaDatasetSource
from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Param

from nirboard.stats import Row
from nirboard.stats.board import ALL
from nirboard.tracking.client import ANONYMOUS, connect, find_runs
from nirboard.tracking.history import update_history
from nirboard.tracking.record import KIND, RUN_ID, TAG_LENGTH, Input, TrackedRun
from nirboard.tracking.store import Store
from nirboard.tracking.views import save_boards_view

__all__ = ["Input", "TrackedRun", "log_run"]

_FIGURES = (
    *("nir", "nir_low", "nir_high", "points", "points_low", "points_high"),
    *("value", "value_low", "value_high", "raw", "rank", "rank_best", "rank_worst"),
    *("anchored", "anchored_low", "anchored_high", "open_rank"),
)
_TABLE = "leaderboard.json"


def log_run(store: Store, run: TrackedRun) -> str:
    """Log the board, a child run for each model and their history. Return MLflow's run id."""
    with connect(store) as (client, experiment):
        attempt = _Attempt(client, experiment, run, _begun(client, experiment, run))
        parent = attempt.log_board()
        overall = sorted((row for row in run.rows if row.slice == ALL), key=attrgetter("model"))
        for model, rows in groupby(overall, key=attrgetter("model")):
            attempt.log_model(parent, model, list(rows))
        attempt.end(parent, "FINISHED" if run.published else "FAILED")
        if overall:
            save_boards_view(client, experiment, run)
            update_history(client, store, experiment, run)
    return parent


def _begun(client: MlflowClient, experiment: str, run: TrackedRun) -> dict[str | None, str]:
    """The runs of an earlier attempt, by model. The board's own has none."""
    if RUN_ID not in run.tags:
        return {}
    found = find_runs(client, experiment, {f"tags.`{RUN_ID}`": run.tags[RUN_ID]})
    return {entry.data.tags.get("model"): entry.info.run_id for entry in found}


@dataclass(frozen=True)
class _Attempt:
    client: MlflowClient
    experiment: str
    run: TrackedRun
    begun: Mapping[str | None, str]

    def log_board(self) -> str:
        run, client = self.run, self.client
        tags = {
            KIND: "leaderboard",
            "mlflow.note.content": run.description,
            "sources": "; ".join(table.name for table in run.inputs if table.role == "raw"),
        }
        parent = self._start(run.name, tags, run.counts, run.findings)
        client.log_inputs(parent, [_dataset(t) for t in run.inputs if t.version is not None])
        if run.artifacts.is_dir():  # old reports may be cleared away while a server is down
            client.log_artifacts(parent, str(run.artifacts))
        if run.rows:
            # As `log_table` does, which would add the rows again on a second attempt.
            table = pd.DataFrame(map(asdict, run.rows)).to_json(orient="split", index=False)
            client.log_text(parent, table, _TABLE)
            listed = json.dumps([{"path": _TABLE, "type": "table"}])
            client.set_tag(parent, "mlflow.loggedArtifacts", listed)
        return parent

    def log_model(self, parent: str, model: str, rows: Sequence[Row]) -> None:
        tags = {KIND: "model", "model": model, "mlflow.parentRunId": parent}
        name = f"{self.run.tags.get('date', '')} {model}".lstrip()
        self.end(self._start(name, tags, _model_metrics(rows), {}), "FINISHED")

    def end(self, run_id: str, status: str) -> None:
        finished = self.run.finished
        self.client.set_terminated(run_id, status, _millis(finished) if finished else None)

    def _start(
        self,
        name: str,
        own: Mapping[str, str],
        metrics: Mapping[str, float],
        findings: Mapping[str, str],
    ) -> str:
        params = {**self.run.params, **{k: v[:TAG_LENGTH] for k, v in findings.items()}}
        time = _millis(self.run.started)
        tags = {k: v[:TAG_LENGTH] for k, v in {**ANONYMOUS, **self.run.tags, **own}.items()}
        run_id: str = (
            self.begun.get(tags.get("model"))
            or self.client.create_run(self.experiment, time, tags, name[:250]).info.run_id
        )
        self.client.log_batch(
            run_id,
            metrics=[Metric(key, float(value), time, 0) for key, value in metrics.items()],
            params=[Param(key, value) for key, value in params.items()],
        )
        return run_id


def _millis(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


def _model_metrics(rows: Sequence[Row]) -> dict[str, float]:
    """A withheld figure is left out: MLflow has no null, and NaN hides from its filters."""
    metrics: dict[str, float] = {"sessions": max(row.sessions for row in rows)}
    for row in rows:
        name = re.sub(r"[^\w-]", "_", row.metric)
        figures = {f"{name}.{figure}": getattr(row, figure) for figure in _FIGURES}
        metrics |= {key: value for key, value in figures.items() if value is not None}
    return metrics


def _dataset(table: Input) -> DatasetInput:
    source = DeltaDatasetSource(path=table.name, delta_table_version=table.version)
    # MLflow drops version 0 from a source, so the version is a tag as well.
    tags = {"mlflow.data.context": table.role, "delta_version": str(table.version)}
    digest = hashlib.sha256(f"{table.name}@{table.version}".encode()).hexdigest()[:8]
    return DatasetInput(
        Dataset(table.name[-200:], digest, "delta_table", source.to_json()),
        [InputTag(key, value) for key, value in tags.items()],
    )
