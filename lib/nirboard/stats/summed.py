"""Sums the sessions once into all that the estimates, the checks and the comparisons need."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Final

import pyarrow as pa
import pyarrow.compute as pc

from nirboard.config import Design, StatisticsSettings
from nirboard.errors import ConfigError
from nirboard.stats.checks.chooser import find_chooser
from nirboard.stats.checks.pairing import pair_up
from nirboard.stats.checks.periods import Schedule
from nirboard.stats.estimates.eligibility import Roster, make_roster
from nirboard.stats.estimates.measures import Measure, make_measures
from nirboard.stats.estimates.timeline import Timeline, make_timeline
from nirboard.stats.findings import Diagnostic
from nirboard.stats.metrics import Metrics
from nirboard.stats.study import Study
from nirboard.stats.sums.cells import Cells, Mask
from nirboard.stats.sums.first_pass import Extent, FirstPass, bar_for, take_first_pass
from nirboard.stats.sums.plan import Plan, make_plan
from nirboard.stats.sums.sessions import Columns, Sessions, bin_labels
from nirboard.stats.sums.survey import Survey, take_survey
from nirboard.time_range import MICROSECONDS_PER_DAY, TimeRange, microseconds, moment_of

#: A model shapes these, so holding them fixed would hide part of its effect or invent one.
SESSION_LENGTHS: Final = ("turns", "tool_calls", "commands")


@dataclass(frozen=True)
class Summed:
    """The sums of a table of sessions, with the settings under which they were made.

    Each pass beyond the first two is made when something asks for it, and only once.
    """

    sessions: Sessions
    metrics: Metrics
    settings: StatisticsSettings
    design: Design
    study: Study
    first_pass: FirstPass
    plan: Plan
    stretches: tuple[TimeRange, TimeRange] | None
    pairing: Diagnostic | None

    @property
    def columns(self) -> Columns:
        return self.sessions.columns

    @cached_property
    def schedule(self) -> Schedule:
        routing, strata = self.study.routing, self.columns.strata
        if not routing.is_stratified:
            return Schedule(routing.periods, self.plan.edges)
        if routing.stratum not in strata or routing.stratum in self.columns.bins:
            raise ConfigError(
                f"the shares differ by {routing.stratum}, so it must be a stratum, with no bins"
            )
        return Schedule(routing.periods, self.plan.edges, strata.index(routing.stratum))

    @cached_property
    def cells(self) -> Cells:
        return self._collect(self.sessions.aggregate(self.plan), self.plan)

    @cached_property
    def timeline(self) -> Timeline:
        if self.design == "paired":  # such runs often give the tasks to one model after another
            return Timeline.unchecked(self.plan.edges)
        return make_timeline(self.cells, self.plan.edges, self.settings)

    @cached_property
    def roster(self) -> Roster:
        return self.roster_of(self.cells)

    @cached_property
    def measures(self) -> dict[str, Measure]:
        found = make_measures(self.metrics, self.cells, self.first_pass.values, self.roster.ranked)
        return {measure.name: measure for measure in found}

    @cached_property
    def headline(self) -> list[str]:
        """The metrics that are looked into: those configured, or all if none of them exists."""
        defined = [*self.metrics.metrics, *self.metrics.scores]
        return [name for name in self.study.comparisons.metrics if name in defined] or defined

    @cached_property
    def levels(self) -> dict[str, list[str]]:
        """For each stratum and facet, the values that may be named, in order."""
        least = min(self.settings.min_slice_users, self.first_pass.users)
        return {
            name: self._in_order(name, [value for value, count in users.items() if count >= least])
            for name, users in self._users_by_level.items()
        }

    @cached_property
    def _users_by_level(self) -> dict[str, dict[str, int]]:
        """The commonest values only. A session that names no user counts as one."""
        fields, limit = self.columns.label_fields, self.settings.max_slices
        users: dict[str, dict[str, int]] = {name: {} for name in fields.values()}
        for row in self.sessions.levels(limit).to_pylist() if fields and limit else []:
            nameless = row["sessions"] - row["with_user"]
            users[fields[row["facet"]]][row["level"]] = row["users"] + nameless
        return users

    @cached_property
    def facets(self) -> dict[str, Cells]:
        """The cells again, split by each facet. One pass serves them all."""
        fields = self.columns.facet_fields
        if not fields:
            return {}
        kept = {field: list(self._users_by_level[name]) for field, name in fields.items()}
        plan = self.plan.split_by(kept, self.metrics.only(self.headline))
        table = self.sessions.aggregate(plan)
        return {
            name: self._collect(table.filter(pc.field("facet") == field), plan)
            for field, name in fields.items()
        }

    def roster_of(self, cells: Cells) -> Roster:
        """Decide which models are ranked in the slice that these cells make up."""
        return make_roster(cells, self.timeline, self.settings, self.plan.clusters.usual)

    def parts(self, name: str) -> Iterator[tuple[str, Cells]]:
        """Yield the name and the cells of each slice of a field that may be shown."""
        for value in self.levels[name]:
            cells, inside = self.split(name, value)
            yield f"{name}={value}", cells.where(inside)

    def split(self, name: str, value: str) -> tuple[Cells, Mask]:
        """Return cells that hold every session, and a mask of those in one slice."""
        if name in self.columns.strata:
            return self.cells, self.cells.labelled(self.columns.strata.index(name), value)
        cells = self.facets[name]
        return cells, cells.level == cells.levels.index(value)

    def _collect(self, table: pa.Table, plan: Plan) -> Cells:
        cells = Cells.collect(table, plan, list(self.columns.stratum_fields))
        if plan.survey.flags:
            return cells.crossed(cells.kind, plan.survey.flags + 1)
        if not self.study.starts or self.design == "paired":
            return cells
        return cells.crossed(self.schedule.epochs(cells.period))

    def _in_order(self, name: str, values: list[str]) -> list[str]:
        bins = bin_labels(self.columns.bins[name]) if name in self.columns.bins else []
        return [label for label in bins if label in values] + sorted(set(values) - set(bins))


def sum_sessions(
    sessions: Sessions,
    metrics: Metrics,
    settings: StatisticsSettings,
    design: Design,
    study: Study,
    window_end: datetime | None = None,
) -> Summed | None:
    """Make the first pass and plan the sums, or return None if there are no sessions."""
    _check_columns(sessions.columns, metrics)
    first_pass, pairing = take_first_pass(sessions, metrics), None
    if not first_pass.sessions:
        return None
    settings = bar_for(first_pass.runner_up, settings)
    if design == "paired":
        sessions, first_pass, pairing = pair_up(sessions, first_pass, metrics, settings)
        first_pass = _without_probabilities(first_pass)
    weeks = None if design == "paired" else _last_weeks(first_pass, study, window_end)
    stretches = study.stretches or weeks
    ends = [microseconds(end) + 1 for stretch in stretches or () for end in stretch if end]
    chooser, survey = find_chooser(sessions, first_pass, design, study), Survey()
    if not study.among:  # a canary has a follow-up period and caps of its own
        is_chosen = chooser == "people" and len(first_pass.models) > 1
        survey = take_survey(
            sessions, first_pass, metrics, is_chosen=is_chosen, is_timed=design != "paired"
        )
    cuts = [*study.starts, *ends]
    plan = make_plan(
        first_pass, metrics, settings, window_end, cuts, chooser=chooser, survey=survey
    )
    if plan.clusters.within_person:
        settings = settings.changed(min_buckets=settings.min_people)
    return Summed(sessions, metrics, settings, design, study, first_pass, plan, stretches, pairing)


def is_outcome(name: str, metrics: Metrics) -> bool:
    """Say whether the model influences this column, so that it cannot be held fixed."""
    return name in (*metrics.summed, *SESSION_LENGTHS)


def _check_columns(columns: Columns, metrics: Metrics) -> None:
    roles = {
        "a stratum": columns.strata,
        "a covariate": columns.covariates,
        "checked for balance": columns.balance,
    }
    for role, names in roles.items():
        for name in names:
            if names.count(name) > 1:
                raise ConfigError(f"{name!r} is given twice as {role}")
            if name == columns.model or is_outcome(name, metrics):
                raise ConfigError(
                    f"{name!r} cannot be {role}, because it depends on the model; use something "
                    "that is fixed before the model acts, such as the kind of task"
                )
    if columns.model in columns.by:
        raise ConfigError(f"{columns.model!r} is what the board compares, so it is no drill-down")


def _without_probabilities(first_pass: FirstPass) -> FirstPass:
    """In a paired run every model gets every task, whatever chance a router logged."""
    return replace(first_pass, probability=Extent(0, 0, 0))


def _last_weeks(
    first_pass: FirstPass, study: Study, window_end: datetime | None
) -> tuple[TimeRange, TimeRange] | None:
    days = study.comparisons.trend_days
    if days is None or not first_pass.time.count:
        return None
    end = microseconds(window_end) if window_end else int(first_pass.time.high)
    middle = end - days * MICROSECONDS_PER_DAY
    if first_pass.time.low > middle:
        return None
    start = max(2 * middle - end, int(first_pass.time.low) - 1)
    first, cut, last = map(moment_of, (start, middle, end))
    return TimeRange(first, cut), TimeRange(cut, last)
