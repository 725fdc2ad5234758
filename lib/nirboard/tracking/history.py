"""Keeps a run for each model with a point for every board, which MLflow draws as lines.

MLflow cannot take a point back. So a line is only a view of the models' own runs: it is extended
when a board comes after its last, and drawn anew when a board replaces or precedes one.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run
from mlflow.exceptions import MlflowException

from nirboard.stats.metrics import SUCCESS
from nirboard.tracking.client import ANONYMOUS, find_runs, open_experiment
from nirboard.tracking.record import KIND, SERIES, TrackedRun, digest_of
from nirboard.tracking.store import Store
from nirboard.tracking.views import save_lines_view

#: Boards share a line only if they agree on all of these. `specification` covers what a success is.
#: A longer window narrows an interval, and measures the same thing.
_COMPARABLE = (
    "specification", "metrics_digest", "track", "treatment", "strata", "reference", "replay",
    "sources_digest", "simulated", "corrected_by",
)  # fmt: skip
_CHARTED = re.compile(r"sessions|.+\.(rank|(nir|value|anchored)(_low|_high)?)")
_HOLDS = "nirboard.points"

# Told apart by the colour-blind too. MLflow's own choice can give two models the same green.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999")

_NOTE = (
    "One point for each day on which a board's window ended. The step counts days from {first}, "
    "and a point's time is the end of its window. NIR is relative to the models of its own board."
)


class Point(NamedTuple):
    """One model's figures on one board."""

    step: int
    time: int  # in milliseconds
    metrics: Mapping[str, float]


def update_history(client: MlflowClient, store: Store, experiment: str, run: TrackedRun) -> None:
    """Brings up to date the lines that `run` belongs on."""
    terms = _terms({**run.tags, **run.params})
    place = _experiment_for_lines(client, store, experiment)
    if place is None or "specification" not in terms:
        return
    lines = _lines(_models(client, experiment, terms))
    _Series(client, place, terms).draw(lines)
    charted = {name for line in lines.values() for point in line for name in point.metrics}
    save_lines_view(client, place, digest_of(terms), run.tags.get("lead", SUCCESS), charted)


def _models(client: MlflowClient, experiment: str, terms: Mapping[str, str]) -> list[Run]:
    """Of the boards on these terms. Deleting a board need not delete its children."""
    where = {"params.specification": terms["specification"]}
    runs = {run.info.run_id: run for run in find_runs(client, experiment, where)}
    return [
        run
        for run in runs.values()
        if run.data.tags.get(KIND) == "model"
        and run.data.tags.get("mlflow.parentRunId") in runs
        and _terms(run.data.tags | run.data.params) == terms
        and run.data.metrics
    ]


def _terms(facts: Mapping[str, str]) -> dict[str, str]:
    return {name: facts[name] for name in _COMPARABLE if name in facts}


def _experiment_for_lines(client: MlflowClient, store: Store, boards: str) -> str | None:
    """Among runs that have one point each, MLflow's charts would bury the lines.

    None if the team has deleted that experiment, and so wants no lines.
    """
    try:
        own = open_experiment(client, store, store.history)
    except MlflowException as error:
        if error.error_code != "PERMISSION_DENIED":
            raise
        return boards
    return own if client.get_experiment(own).lifecycle_stage == "active" else None


def _lines(models: Iterable[Run]) -> dict[str, list[Point]]:
    """Of the boards that end on one day, the one that was run last stands."""
    by_day = defaultdict(list)
    for model in models:
        by_day[_as_of(model).date()].append(model)
    lines = defaultdict(list)
    for day, runs in sorted(by_day.items()):
        last = max(run.info.start_time for run in runs)
        standing = [run for run in runs if run.info.start_time == last]
        for run in sorted(standing, key=lambda run: run.data.tags["model"]):
            metrics = {k: v for k, v in run.data.metrics.items() if _CHARTED.fullmatch(k)}
            point = Point((day - min(by_day)).days, int(_as_of(run).timestamp() * 1000), metrics)
            lines[run.data.tags["model"]].append(point)
    return lines


def _as_of(run: Run) -> datetime:
    end = run.data.params.get("window_end") or run.data.tags.get("period_end")
    started = datetime.fromtimestamp(run.info.start_time / 1000, UTC)
    return datetime.fromisoformat(end) if end else started


@dataclass(frozen=True)
class _Series:
    client: MlflowClient
    experiment: str
    terms: Mapping[str, str]

    def draw(self, lines: Mapping[str, Sequence[Point]]) -> None:
        """A line's tag says which points it holds, and is set once they are all there."""
        found = find_runs(self.client, self.experiment, {f"tags.`{SERIES}`": digest_of(self.terms)})
        drawn = {run.info.run_id: run.data.tags for run in found}
        holding = {(tags["history_of"], tags.get(_HOLDS)): run for run, tags in drawn.items()}
        current = set()
        for place, (model, points) in enumerate(lines.items()):
            if whole := holding.get((model, digest_of(points))):
                current.add(whole)
                continue
            shorter = holding.get((model, digest_of(points[:-1])))
            run_id = shorter or self._start(model, points[0], _COLOURS[place % len(_COLOURS)])
            self._extend(run_id, points[-1:] if shorter else points, digest_of(points))
            current.add(run_id)
        for outdated in drawn.keys() - current:
            self.client.delete_run(outdated)

    def _start(self, model: str, first: Point, colour: str) -> str:
        origin = datetime.fromtimestamp(first.time / 1000 - first.step * 86_400, UTC).date()
        notice = "**Simulated data.** " if self.terms.get("simulated") == "true" else ""
        tags = {
            **ANONYMOUS,
            KIND: "history",
            SERIES: digest_of(self.terms),
            "history_of": model,
            "mlflow.runColor": colour,
            "mlflow.note.content": notice + _NOTE.format(first=origin),
        }
        name = f"{model[:200]} · {self.terms.get('track')} · {digest_of(self.terms)[:6]}"
        run_id: str = self.client.create_run(self.experiment, first.time, tags, name).info.run_id
        self.client.log_batch(run_id, params=[Param(*term) for term in self.terms.items()])
        return run_id

    def _extend(self, run_id: str, points: Sequence[Point], holds: str) -> None:
        metrics = [
            Metric(name, value, point.time, point.step)
            for point in points
            for name, value in point.metrics.items()
        ]
        # Unmarked meanwhile, so that a line with half a point is never taken for whole.
        self.client.set_tag(run_id, _HOLDS, "unfinished")
        self.client.log_batch(run_id, metrics=metrics)
        self.client.set_terminated(run_id, end_time=points[-1].time)
        self.client.set_tag(run_id, _HOLDS, holds)
