"""The demo's story: five Mondays of the real job, and one look at a canary."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any

from nirboard import experiment
from nirboard.configuration import Configuration
from nirboard.demo import narration
from nirboard.demo.first_board import raw_logs_of
from nirboard.demo.raw_table import simulate
from nirboard.demo.run import demo_workspace
from nirboard.errors import GateError
from nirboard.ingest.sources import find_sources
from nirboard.lake.workspace import Workspace
from nirboard.models import Models
from nirboard.monitor.settings import AlertSettings
from nirboard.pipeline.canary import run_canary
from nirboard.pipeline.weekly import run_job
from nirboard.privacy import DEMO_KEY
from nirboard.progress import Progress
from nirboard.report.result import RunResult
from nirboard.report.summary import Planted
from nirboard.simulate.story import Delivery, Story, StoryPlot, plot
from nirboard.words import percent

_ALLOCATION = "demo-allocation.json"


@dataclass(frozen=True, kw_only=True)
class Chapter:
    name: str
    day: str
    setting: str  # what the simulation did
    outcome: str  # what nirboard made of it
    status: str  # of the run, or the canary's decision
    report: str | None = None
    data_docs: str | None = None


def run_story(
    home: Path,
    story: Story,
    config: Configuration,
    progress: Progress,
    tell: Callable[[Chapter], None],
) -> RunResult:
    """Tells each chapter as it ends, and returns the last run."""
    with demo_workspace(home, _with_its_cast(config), progress) as workspace:
        truth = simulate(raw_logs_of(home), story, workspace.config.settings.spark, progress)
        return _Telling(workspace, plot(), tell).all_of_it(truth.nir)


def _with_its_cast(config: Configuration) -> Configuration:
    """The catalogue that ships knows no fictional model."""
    old, new = plot().incumbent, plot().newcomer
    models = config.models.model_dump()
    models["models"] |= {old: {}, new: {"predecessor": old}}
    models["models"] |= {name: {"open_weights": True} for name in plot().open_weights}
    return replace(config, models=Models.model_validate(models))


@dataclass(frozen=True)
class _Telling:
    workspace: Workspace
    plot: StoryPlot
    tell: Callable[[Chapter], None]

    def all_of_it(self, planted: Planted) -> RunResult:
        new, old = self.plot.newcomer, self.plot.incumbent
        habits = self._run("habits", "7d")
        setting = (
            "People choose their own models, seldom rate them, and leave some work to scripts."
        )
        self._tell_run("habits", setting, habits)

        first = self._run("opening", "7d")
        self._tell_run("opening", "A router has drawn each session's model for a week.", first)

        self._canary()

        launch = self._run("launch", "14d")
        setting = f"{new}, the generation after {old}, has had a share of traffic for two weeks."
        self._tell_run("launch", setting, launch, narration.describe_run(launch, (new, old)))

        torn = self._run("torn", "14d")
        self._tell_run("torn", "A faulty export has cut the end off every record.", torn)

        last = self._run("last", "28d", planted)
        outcome = [
            *narration.describe_run(last, (new, old)),
            *narration.describe_truth(last, planted),
        ]
        self._tell_run("last", "The export is mended, and sends its logs again.", last, outcome)
        return last

    def _run(self, delivery: Delivery, window: str, planted: Planted | None = None) -> RunResult:
        """As `nirboard run LOGS --where … --window … --as-of … --reference …` would."""
        monday = self.plot.deliveries[delivery]
        design = "observational" if delivery == "habits" else "randomised"
        changes = {
            "source": {"where": f"delivery = '{delivery}'"},
            "board": {"window": window, "design": design},
            "comparisons": {"reference": self.plot.regulars},  # a steady baseline for the history
        }
        with self._quietly(f"Running the job of {monday.day} {monday:%B}", changes) as workspace:
            raw = str(raw_logs_of(workspace.home))
            sources = find_sources([raw], workspace.home, workspace.config)
            return run_job(
                workspace,
                sources,
                DEMO_KEY,
                alerts=AlertSettings.shipped(),
                as_of=_start_of(monday),
                planted=planted,
            )

    def _canary(self) -> None:
        """As `nirboard canary --apply` would."""
        opening, candidate, incumbent = self.plot.opening, self.plot.candidate, self.plot.incumbent
        monday, path = self.plot.deliveries["opening"], self.workspace.home / _ALLOCATION
        path.unlink(missing_ok=True)
        experiment.create(path, experiment.Experiment.begin(opening.shares, at=opening.start))
        with self._quietly("Looking at the canary", {"routing": {"file": path}}) as workspace:
            try:
                look = run_canary(
                    workspace,
                    candidate=candidate,
                    incumbent=incumbent,
                    apply=True,
                    now=_start_of(monday),
                )
                status, outcome = str(look.decision), " ".join(narration.describe_look(look))
            except GateError:
                status, outcome = "failed", "The quality gate fails, so nothing is decided."
        share = percent(opening.shares[candidate])
        setting = f"The cheaper {candidate} is on trial against {incumbent}, on {share} of traffic."
        self.tell(
            Chapter(name="canary", day=str(monday), setting=setting, outcome=outcome, status=status)
        )

    def _tell_run(
        self, delivery: Delivery, setting: str, result: RunResult, outcome: Iterable[str] = ()
    ) -> None:
        chapter = Chapter(
            name=delivery,
            day=str(self.plot.deliveries[delivery]),
            setting=setting,
            outcome=" ".join(outcome or narration.describe_run(result)),
            status="published" if result.summary.board else "failed",
            report=str(result.report),
            data_docs=str(result.report.parent / str(result.summary.data_docs)),
        )
        self.tell(chapter)

    @contextmanager
    def _quietly(self, doing: str, changes: dict[str, Any]) -> Iterator[Workspace]:
        """The workspace under other settings, with one line of progress for all its stages."""
        workspace = self.workspace
        config = workspace.config.changed(**changes)
        with workspace.progress.step(doing):
            yield replace(workspace, config=config, progress=_Warnings(workspace.progress))


@dataclass(frozen=True)
class _Warnings(Progress):
    outer: Progress

    def warn(self, message: str) -> None:
        self.outer.warn(message)


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)
