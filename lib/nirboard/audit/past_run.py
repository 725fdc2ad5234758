"""An earlier run as it saw the lake: its configuration, its batch and its window."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from pydantic import ValidationError
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard import __version__
from nirboard.board.selection import Selection, select_sessions
from nirboard.config import ConfigFiles, Settings
from nirboard.configuration import Configuration
from nirboard.errors import InputError
from nirboard.lake.runs import Run, kept_rules, load_runs
from nirboard.lake.scoring import sessions_as_of
from nirboard.lake.sessions import stored_links, with_sessions
from nirboard.lake.tables import Table
from nirboard.lake.workspace import Workspace
from nirboard.privacy.audit import last_use
from nirboard.stats import Metrics
from nirboard.words import plural

#: The settings that decide a board once its events are stored. The rest are today's.
_SECTIONS = ("sessions", "board", "routing", "comparisons", "statistics")


@dataclass(frozen=True)
class RestoredRun:
    """`workspace` has the run's own configuration, as far as that can still be had."""

    workspace: Workspace
    run: Run
    rescores: bool  # whether sessions are scored again, or taken from the live table

    @classmethod
    def open(cls, today: Workspace, prefix: str | None, *, rescore: bool) -> Self:
        """Without `rescore`, the live sessions serve for as long as they are the run's own."""
        run = _choose(load_runs(today.lake), prefix)
        workspace = replace(today, config=_configuration(today, run))
        return cls(workspace, run, rescore or _has_moved_on(workspace, run))

    @cached_property
    def sessions(self) -> DataFrame:
        """Of every track and time."""
        if not self.rescores:
            return self.workspace.lake.read("sessions")
        fresh = sessions_as_of(self.workspace, self.run.batch)
        return self._with_frozen(fresh) if self._stock["erased"] else fresh

    @cached_property
    def selection(self) -> Selection:
        run, board = self.run, self.workspace.config.settings.board
        on_track = board.model_copy(update={"track": run.track})
        return select_sessions(self.sessions, on_track, as_of=run.window_end, now=run.started)

    @cached_property
    def events(self) -> DataFrame:
        """Each with its `session`."""
        lake = self.workspace.lake
        if not self.rescores:
            return with_sessions(self._stored_events, stored_links(lake))
        _ = self.sessions  # scoring them writes the links of their time
        links = lake.read("past_links") if lake.exists("past_links") else None
        return with_sessions(self._stored_events, links)

    def published(self, table: Table) -> DataFrame:
        """The run's rows in `boards` or `pairs`."""
        rows = self.workspace.lake.read(table)
        return rows.where(F.col("run_id") == self.run.run_id).drop("run_id")

    def changes(self) -> Iterator[str]:
        """All that is no longer as the run had it, in sentences."""
        run, config = self.run, self.workspace.config
        recorded = json.loads(run.configuration)
        if (gone := run.counts["events"] - self._stock["events"]) > 0:
            yield f"The lake has since lost {plural(gone, 'event')} to `forget` or a deletion."
        if erased := self._stock["erased"]:
            yield f"The text of {plural(erased, 'event')} is erased, so stored counts stand in."
        for name, then, now in (
            ("signal specification", run.specification, config.signals),
            ("list of models and prices", recorded["models_digest"], config.models),
            ("set of redaction rules", recorded["redaction_digest"], config.redaction),
        ):
            if then != now.digest():
                yield (
                    f"The {name} was {then}, and only {now.digest()} is at hand. If you have the "
                    "run's files, give them with --config."
                )
        if (redacted := last_use(self.workspace.home, "redact")) and redacted > run.finished:
            yield f"`nirboard redact` rewrote the stored text on {redacted:%Y-%m-%d}."
        if run.version != __version__:
            yield f"nirboard {run.version} made the run, and this is {__version__}."

    @property
    def _stored_events(self) -> DataFrame:
        return self.workspace.lake.accepted().where(F.col("batch") <= self.run.batch)

    @cached_property
    def _stock(self) -> dict[str, int]:
        counts = F.count("*").alias("events"), F.count("erased").alias("erased")
        return self._stored_events.agg(*counts).collect()[0].asDict()

    def _with_frozen(self, fresh: DataFrame) -> DataFrame:
        """A session whose text is erased keeps its stored row, unless that has changed since."""
        lake, models = self.workspace.lake, self.workspace.config.models.digest()
        erased = with_sessions(self._stored_events.where("erased"), stored_links(lake))
        is_same = (F.col("batch") <= self.run.batch) & F.col("scoring").startswith(models)
        frozen = lake.read("sessions").where(is_same).join(erased, "session", "left_semi")
        others = fresh.join(frozen, "session", "left_anti")
        return others.unionByName(frozen, allowMissingColumns=True)


def _choose(runs: Sequence[Run], prefix: str | None) -> Run:
    published = [run for run in runs if run.status == "published"]
    if not published:
        raise InputError("no run has published a board yet; start with `nirboard run`")
    found = [run for run in runs if run.run_id.startswith(prefix)] if prefix else published[-1:]
    latest = ", ".join(f"{r.run_id[:8]} ({r.finished:%Y-%m-%d})" for r in published[:-9:-1])
    if len(found) != 1:
        raise InputError(f"{len(found)} runs have an id like {prefix}; the latest are {latest}")
    if found[0].status != "published":
        raise InputError(f"run {prefix} failed the quality gate, so it has no board; try {latest}")
    return found[0]


def _configuration(today: Workspace, run: Run) -> Configuration:
    recorded, config = json.loads(run.configuration), today.config
    try:
        settings = recorded_settings(recorded, config.settings)
        metrics = Metrics.model_validate(recorded["metrics"])
    except ValidationError:
        raise InputError(
            f"nirboard {run.version} made run {run.run_id[:8]}, and {__version__} cannot read its "
            "configuration; use that release"
        ) from None
    return replace(
        config,
        settings=settings,
        metrics=metrics,
        signals=kept_rules(today.home, run.specification, config.signals),
        models=kept_rules(today.home, recorded["models_digest"], config.models),
    )


def recorded_settings(recorded: Mapping[str, Any], today: Settings) -> Settings:
    """A key that is newer than the run takes its default, whatever the team has set since."""
    defaults, sections = ConfigFiles().settings(), {"readers": tuple(recorded["readers"])}
    for name in _SECTIONS:
        default = getattr(defaults, name)
        sections[name] = default.model_validate(default.model_dump() | recorded[name])
    return today.model_copy(update=sections)


def _has_moved_on(workspace: Workspace, run: Run) -> bool:
    scoring = workspace.config.scoring().digest()
    is_later = (F.col("batch") > run.batch) | (F.col("scoring") != scoring)
    later, size = (
        workspace.lake.read("sessions").agg(F.count_if(is_later), F.count("*")).collect()[0]
    )
    return bool(later or size != run.counts["sessions"])
