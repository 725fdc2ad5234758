"""A replay: plan under the lake's lock, run without it, then store the runs and publish a board.

A run is done once it is in the journal or in the lake, and moves from one to the other by
`prepare`, which adds nothing twice. So the same command finishes a replay that was killed.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

from nirboard.config import ConfigFiles
from nirboard.configuration import Configuration
from nirboard.errors import InputError
from nirboard.events import REPLAY
from nirboard.ingest.log_files import SourceFiles
from nirboard.lake.tables import Lake, field_of
from nirboard.lake.workspace import Workspace, check_key, open_workspace
from nirboard.monitor.settings import AlertSettings
from nirboard.pipeline.prepare import prepare
from nirboard.pipeline.signals import run_signals
from nirboard.pipeline.weekly import run_job
from nirboard.privacy import Anonymiser, Key, load_key
from nirboard.privacy.audit import audit
from nirboard.progress import Progress
from nirboard.replay import shadow
from nirboard.replay.checks import check_request, shortfall
from nirboard.replay.counts import RunCounts, count_runs
from nirboard.replay.execution import AttemptRunner
from nirboard.replay.journal import Journal, open_journal
from nirboard.replay.plan import Attempt, Request, plan_runs
from nirboard.replay.shadow import LiveSample
from nirboard.replay.tasks import ReplayTask
from nirboard.replay.transcript import Transcriber, Transcript
from nirboard.report.result import RunResult


@dataclass(frozen=True)
class ReplayCounts:
    """How many runs a replay has, and how each model's runs ended."""

    id: str
    tasks: int
    runs: int
    pending: int  # the runs that were still to be made when the command started
    models: list[RunCounts]


@dataclass(frozen=True)
class Replayed:
    """A replay's counts and, unless it was a dry run, the run that published its board."""

    counts: ReplayCounts
    result: RunResult | None

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with `--json`."""
        return self.result.to_dict() if self.result else {"replay": asdict(self.counts)}


@dataclass(frozen=True)
class _Plan:
    id: str
    key: Key
    journal: Journal
    runs: list[Attempt]
    stored: set[str]  # the sessions that the lake has
    messages: dict[int, ReplayTask]  # the tasks that copy a live message, by its event's id
    config: Configuration  # with the privacy settings that the lake remembers

    @property
    def pending(self) -> list[Attempt]:
        return [r for r in self.runs if r.session not in self.stored and not self.journal.holds(r)]

    @property
    def tasks(self) -> int:
        return len({run.task.id for run in self.runs})


@dataclass(frozen=True, kw_only=True)
class Replay:
    """The same tasks, run on several models."""

    home: Path
    config: Configuration
    alerts: AlertSettings
    request: Request
    tasks: Sequence[ReplayTask] | LiveSample
    raw_folder: Path | None = None
    spark: SparkSession | None = None
    progress: Progress = field(default_factory=Progress)

    def run(self, *, dry: bool = False) -> Replayed:
        """Make the runs that are still missing, and publish their board."""
        check_request(self.request, self.config.models, self.home, self.raw_folder)
        with self._planned() as plan:
            pending = plan.pending
            counts = ReplayCounts(plan.id, plan.tasks, len(plan.runs), len(pending), [])
            self._announce(plan, len(pending))
            if dry:
                return Replayed(counts, None)
            self._carry_out(plan, pending)
            with open_workspace(
                self.home, self._for_board(plan.id), self.progress, spark=self.spark
            ) as workspace:
                _store(workspace, plan)
                result = run_job(workspace, alerts=self.alerts)
                models = count_runs(_counts(workspace.lake, plan.id))
        warnings = [*result.summary.warnings, *(w for model in models for w in model.warnings())]
        summary = replace(result.summary, warnings=warnings)
        counts = replace(counts, models=models)
        return Replayed(counts, replace(result, summary=summary, extra={"replay": asdict(counts)}))

    @contextmanager
    def _planned(self) -> Iterator[_Plan]:
        """The journal stays locked, and the lake does not: runs can take hours."""
        create = not isinstance(self.tasks, LiveSample)
        with ExitStack() as held:
            with open_workspace(
                self.home, self.config, self.progress, create=create, spark=self.spark
            ) as workspace:
                key = load_key(workspace.home)
                has_lake = check_key(workspace.lake, key)
                name = key.pseudonym(REPLAY, self._digest())
                journal = held.enter_context(open_journal(workspace.home, name))
                name, messages = self._sample(workspace, journal, key) or (name, {})
                stored = _stored(workspace.lake, name) if has_lake else set()
            tasks = list(messages.values()) if isinstance(self.tasks, LiveSample) else self.tasks
            runs = list(plan_runs(name, self.request, tasks, key))
            try:
                yield _Plan(name, key, journal, runs, stored, messages, workspace.config)
            finally:
                if not any(map(journal.holds, runs)):  # there is nothing to resume
                    journal.clear()

    def _digest(self) -> str:
        if isinstance(self.tasks, LiveSample):
            window = self.config.settings.board.window
            return self.request.digest(self.tasks.size, self.tasks.as_of, window)
        return self.request.digest(sorted(task.pairing_id for task in self.tasks))

    def _sample(
        self, workspace: Workspace, journal: Journal, key: Key
    ) -> tuple[str, dict[int, ReplayTask]] | None:
        """A shadow replay is named after its draw too, so next week's is another one."""
        if not isinstance(self.tasks, LiveSample):
            return None
        run_signals(workspace)
        if drawn := journal.sample():
            messages = shadow.fetch_messages(workspace, drawn)
        else:
            messages = shadow.draw_messages(workspace, self.tasks, self.request.settings.seed)
            journal.keep_sample(drawn := sorted(messages))
        return key.pseudonym(REPLAY, self.request.digest(drawn)), messages

    def _announce(self, plan: _Plan, pending: int) -> None:
        request, total = self.request, len(plan.runs)
        self.progress.note(
            f"{plan.tasks:,} tasks × {len(request.models)} models × {request.settings.repeats} = "
            f"{total:,} runs"
            + (f", of which {total - pending:,} are done" if pending < total else "")
        )
        if few := shortfall(plan.tasks, request.settings.repeats, self.config.settings.statistics):
            self.progress.warn(few)
        for other in plan.journal.others():
            self.progress.warn(
                f"{other} holds the runs of another replay, which has not ended. They are not "
                "used. Repeat its own command to finish it, or delete that folder."
            )

    def _carry_out(self, plan: _Plan, pending: Sequence[Attempt]) -> None:
        if not pending:
            return
        config, done = plan.config, Counter[bool]()
        privacy = config.settings.privacy
        if plan.messages:
            audit(plan.journal.home, "replay", replay=plan.id, messages=len(plan.messages))

        def record(transcript: Transcript) -> None:
            plan.journal.record(transcript)
            done[transcript.failure is not None] += 1
            if done.total() % max(len(pending) // 10, 10) == 0:
                self.progress.note(f"{done.total():,} runs ended, {done[True]:,} in a fault")

        transcriber = Transcriber(
            Anonymiser(plan.key, config.redaction, privacy.keep, config.signals),
            config.models,
            copies_messages=privacy.retention_days is None,  # a copy would outlive its original
        )
        execution = AttemptRunner(self.request, transcriber, record, self.raw_folder)
        with self.progress.step(f"Making {len(pending):,} runs"):
            execution.carry_out(pending, has_worked=len(pending) < len(plan.runs))

    def _for_board(self, name: str) -> Configuration:
        paired = {"design": "paired", "treatment": "model", "window": "all", "covariates": ()}
        return self.config.changed(board={**paired, "track": self.request.track, "replay": name})


def _store(workspace: Workspace, plan: _Plan) -> None:
    """Someone may have been forgotten while the runs were made."""
    runs = plan.runs
    if plan.messages:
        standing = shadow.still_stored(workspace.lake, plan.messages)
        tasks = {plan.messages[event].id for event in standing}
        runs = [run for run in runs if run.task.id in tasks]
    paths = [plan.journal.file_of(run) for run in runs if plan.journal.holds(run)]
    if paths:
        # A team's own column mappings and readers are meant for its own logs.
        native = workspace.config.changed(source=ConfigFiles().settings().source, readers=())
        source = SourceFiles(plan.id, paths)
        prepare(replace(workspace, config=native), [source], plan.key)
    plan.journal.drop_runs()
    if not runs:
        raise InputError("every message of this replay has since been forgotten or erased")


def _stored(lake: Lake, replay: str) -> set[str]:
    """From `events`, since the last attempt may have died before it scored them."""
    openings = lake.read("events").where(field_of(f"attributes.{REPLAY}") == replay)
    return {row.session_id for row in openings.select("session_id").collect()}


def _counts(lake: Lake, replay: str) -> list[dict[str, Any]]:
    sessions = lake.read("sessions").where(field_of(f"attributes.{REPLAY}") == replay)
    return [row.asDict() for row in sessions.select("model", "attributes", "has_verdict").collect()]
