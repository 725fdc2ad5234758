"""An earlier run as it saw the lake: its configuration, its batch and its window."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from pydantic import ValidationError
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.board.selection import Selection, select_sessions
from nirboard.board.spark_table import SparkTable
from nirboard.bundled import release
from nirboard.config import ConfigFiles, Settings
from nirboard.configuration import Configuration
from nirboard.errors import InputError
from nirboard.ingest.holdings import limited
from nirboard.lake.runs import Run, find_run, kept_rules, load_runs
from nirboard.lake.scoring import sessions_as_of
from nirboard.lake.sessions import (
    linked_events,
)
from nirboard.lake.tables import Table
from nirboard.lake.upgrade.older_rows import in_former_terms
from nirboard.lake.workspace import Workspace
from nirboard.privacy.audit import last_use
from nirboard.review.table import all_labels, with_judged
from nirboard.signals.specification import COUNTING_VERSION
from nirboard.stats import Metrics
from nirboard.words import plural

#: The settings that decide a board once its events are stored. The rest are today's.
_SECTIONS = ("sessions", "board", "routing", "comparisons", "statistics")


@dataclass(frozen=True)
class RestoredRun:
    """An earlier run, in a `workspace` with as much of its configuration as can still be had."""

    workspace: Workspace
    run: Run
    rescores: bool  # whether sessions are scored again, or taken from the live table

    @classmethod
    def open(cls, today: Workspace, prefix: str | None, *, rescore: bool) -> Self:
        """Restore a run. Without `rescore`, the live sessions serve while they are its own."""
        run = find_run(load_runs(today.lake), prefix)
        workspace = replace(today, config=_configuration(today, run))
        return cls(workspace, run, rescore or _has_moved_on(workspace, run))

    @cached_property
    def sessions(self) -> DataFrame:
        """The sessions as the run had them, of every track and time."""
        if not self.rescores:
            return self.workspace.lake.read("sessions")
        fresh = sessions_as_of(self.workspace, self.run.batch, self._with_judged)
        sessions = self._with_frozen(fresh) if self._stock["erased"] else fresh
        has_tasks = "counting" in json.loads(self.run.configuration)
        return sessions if has_tasks else in_former_terms(sessions)

    @cached_property
    def selection(self) -> Selection[SparkTable]:
        """The sessions that the run's board covered."""
        run, board = self.run, self.workspace.config.settings.board
        own = limited(self.workspace, self.sessions, "past_links" if self.rescores else "links")
        on_track = board.changed(track=run.track)
        return select_sessions(SparkTable(own), on_track, as_of=run.window_end, now=run.started)

    @cached_property
    def events(self) -> DataFrame:
        """The events that the run had, each with its `session`."""
        _ = self.sessions  # scoring them again writes the links of their time
        links: Table = "past_links" if self.rescores else "links"
        events = linked_events(self.workspace.lake, links).where(F.col("batch") <= self.run.batch)
        return self._with_judged(events)

    @property
    def labelled_until(self) -> datetime | None:
        """When the last label that the run used was given. The first release used none."""
        return self.run.finished if "counting" in json.loads(self.run.configuration) else None

    def _with_judged(self, events: DataFrame) -> DataFrame:
        until = self.labelled_until
        return with_judged(self.workspace, events, until) if until else events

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
        if revised := self._stock["revised"]:
            yield f"A later read has replaced {plural(revised, 'event')}."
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
        if recorded.get("counting") != COUNTING_VERSION:
            yield "Sessions are now counted by newer code, which can move any figure."
        if (redacted := last_use(self.workspace.home, "redact")) and redacted > run.finished:
            yield f"`nirboard redact` rewrote the stored text on {redacted:%Y-%m-%d}."
        if "min_people" not in recorded["statistics"]:
            yield (
                "The run is older than the present method, which compares people with themselves "
                "and resamples randomised sessions singly. Use the release that made it."
            )
        if run.version != release():
            yield f"nirboard {run.version} made the run, and this is {release()}."

    @cached_property
    def _stock(self) -> dict[str, int]:
        counts = F.count("*").alias("events"), F.count("erased").alias("erased")
        revised = F.count_if(F.col("revised") > self.run.batch).alias("revised")
        events = self.workspace.lake.accepted().where(F.col("batch") <= self.run.batch)
        return events.agg(*counts, revised).collect()[0].asDict()

    def _with_frozen(self, fresh: DataFrame) -> DataFrame:
        """A session whose text is erased keeps its stored row, unless that has changed since."""
        lake, models = self.workspace.lake, self.workspace.config.models.digest()
        erased = linked_events(lake).where(F.col("erased") & (F.col("batch") <= self.run.batch))
        is_same = (F.col("batch") <= self.run.batch) & F.col("scoring").startswith(models)
        frozen = lake.read("sessions").where(is_same).join(erased, "session", "left_semi")
        others = fresh.join(frozen, "session", "left_anti")
        return others.unionByName(frozen, allowMissingColumns=True)


def _configuration(today: Workspace, run: Run) -> Configuration:
    recorded, config = json.loads(run.configuration), today.config
    try:
        settings = recorded_settings(recorded, config.settings)
        metrics = Metrics.model_validate(recorded["metrics"])
    except ValidationError:
        raise InputError(
            f"nirboard {run.version} made run {run.run_id[:8]}, and {release()} cannot read its "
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
    """Rebuild a run's settings. A key that is newer than the run takes its default.

    But a run that names no `fast_hash_from` used SHA-256 at any size.
    """
    recorded = {**recorded, "statistics": {"fast_hash_from": None, **recorded["statistics"]}}
    defaults, sections = ConfigFiles().settings(), {"readers": tuple(recorded["readers"])}
    for name in _SECTIONS:
        default = getattr(defaults, name)
        sections[name] = default.model_validate(default.model_dump() | recorded[name])
    return today.changed(**sections)


def _has_moved_on(workspace: Workspace, run: Run) -> bool:
    scoring = workspace.config.scoring().digest()
    is_later = (F.col("batch") > run.batch) | (F.col("scoring") != scoring)
    later, size = (
        workspace.lake.read("sessions").agg(F.count_if(is_later), F.count("*")).collect()[0]
    )
    newer = all_labels(workspace.lake).where(F.col("time") > F.lit(run.finished))
    return bool(later or size != run.counts["sessions"]) or not newer.isEmpty()
