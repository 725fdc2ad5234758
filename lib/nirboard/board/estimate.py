"""A leaderboard from any table with one row per session."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nirboard.board.build import (
    HISTORY,
    columns_of,
    history_of,
    make_study,
    measurable,
    with_covariates,
)
from nirboard.board.frames import (
    SESSION_LABELS,
    SESSION_NUMBERS,
    columns_in,
    open_any,
    open_session_table,
)
from nirboard.board.metric_specs import choose_metrics
from nirboard.board.selection import select_sessions
from nirboard.config import ConfigFiles, Design, Settings
from nirboard.configuration import with_allocation_file
from nirboard.errors import ConfigError, InputError
from nirboard.flags import Names, PathName, When, as_settings, given, parse_as_of, several
from nirboard.models import Models
from nirboard.stats import Board, Columns, Metrics, leaderboard


def estimate(
    frame: Any,
    metrics: Names | None = None,
    *,
    model: str | None = None,
    strata: Names = (),
    cluster: str | None = None,
    probability: str | None = None,
    mass: str | None = None,
    design: Design | None = None,
    task: str | None = None,
    time: str | None = None,
    covariates: Names = (),
    balance: Names = (),
    by: Names = (),
    bins: Mapping[str, Sequence[float]] | None = None,
    shares: Mapping[str, float] | None = None,
    unit: str | None = None,
    reference: Names = (),
    test: tuple[str, str] | None = None,
    replicates: int | None = None,
    seed: int | None = None,
    window: str | None = None,
    as_of: When | None = None,
    track: str | None = None,
    config: PathName | None = None,
) -> Board:
    """Rank the models of a Spark, pandas or Arrow frame, or of a CSV or Parquet file.

    On nirboard's own `sessions` table it gives the job's board, with the job's user, time, strata,
    track and window. Any argument that is given takes the place of the job's.

    Args:
        frame: One row per session.
        metrics: Each the name of a shipped metric, or `[name=]numerator[/denominator][:lower]`,
            such as `errors/commands:lower`. A `sessions` table needs none, and then gets them all.
        model: The column that names each session's model, or any other treatment.
        strata: Columns fixed before the model acted. All models are compared on one mix of them.
        cluster: The column whose sessions belong together, usually the user. If people chose
            their models, each is compared with themselves.
        probability: The column with each session's chance of getting its model.
        mass: A column that says how much each session should count.
        design: How sessions got their model.
        task: The column with the task, in a paired design. By default `cluster` is taken for it.
        time: The column with each session's start.
        covariates: Numbers fixed before the model acted, which narrow the intervals by CUPED.
        balance: Columns whose values must be spread alike over the models.
        by: Columns to drill down by.
        bins: Where to cut a number that is a stratum, a drill-down or checked for balance.
        shares: Each model's planned share. Overrides `routing.periods` and `.file`.
        unit: `session` or `user`, whichever the router chose for. Overrides `routing.unit`.
        reference: The models whose mean is a fixed baseline. Overrides `comparisons.reference`.
        test: Two models for a randomisation test on the first metric.
        replicates: Overrides `statistics.replicates`.
        seed: Overrides `statistics.seed`.
        window: The days of a `sessions` table to cover, such as `28d`, or `all`.
        as_of: The day or time at which that window ends.
        track: The track of a `sessions` table to cover.
        config: A configuration file, or a folder made by `nirboard init`.

    Raises:
        ConfigError: An argument or the configuration is wrong.
        InputError: The table is missing or empty, or a column cannot be used.
    """
    names, files = columns_in(frame), ConfigFiles.at(None if config is None else Path(config))
    flags = as_settings(
        {"design": design, "unit": unit, "shares": shares or None, "reference": reference or None}
        | {"window": window, "track": track}
    )
    flags["statistics"] = given(replicates=replicates, seed=seed)
    flags.setdefault("board", {}).update(given(bins=bins))
    lists = {"strata": strata, "covariates": covariates, "balance": balance, "by": by}
    roles = given(
        model=model, user=cluster, task=task, probability=probability, mass=mass, time=time
    )
    roles |= {role: several(own) for role, own in lists.items() if own}
    request = _Request(
        frame, names, several(metrics or ()), roles, files, files.settings(flags), test
    )
    if {*SESSION_LABELS, *SESSION_NUMBERS} <= set(names):
        return request.as_the_job_would(parse_as_of(as_of), has_shares=bool(shares))
    if window or as_of or track:
        raise ConfigError("only nirboard's own `sessions` table has a window and a track")
    return request.as_it_stands(design or "observational", has_shares=bool(shares))


@dataclass(frozen=True)
class _Request:
    frame: Any
    names: list[str]  # of its columns
    specs: Sequence[str]
    roles: dict[str, Any]  # the fields of `Columns` that were given
    files: ConfigFiles
    settings: Settings
    test: tuple[str, str] | None

    def as_the_job_would(self, as_of: datetime | None, *, has_shares: bool) -> Board:
        """Estimate the board of a `sessions` table."""
        models, shipped = Models.load(self.files), self.files.load(Metrics, "metrics.yaml")
        board = given(treatment=self.roles.get("model"), covariates=self.roles.get("covariates"))
        settings = self.settings.changed(board=board)
        settings = settings if has_shares else with_allocation_file(settings, models)
        columns = replace(columns_of(settings.board), **self.roles)
        wanted = choose_metrics(self.specs, shipped, self.names) if self.specs else shipped
        stored = replace(columns, covariates=tuple(c for c in columns.covariates if c != HISTORY))
        table = open_session_table(self.frame, stored, wanted)
        chosen = select_sessions(table, settings.board, as_of=as_of, now=datetime.now(UTC))
        metrics = measurable(wanted, chosen.track, settings.board.design)
        if not metrics.metrics:
            raise InputError("no person saw these replies, so there is no experience to measure")
        sessions = with_covariates(chosen.sessions, table, chosen.window.start, settings)
        result = leaderboard(
            sessions.for_estimator(columns),
            metrics,
            settings.statistics,
            design=settings.board.design,
            window_end=chosen.window.end,
            study=make_study(settings, models, test=self.test),
            history=history_of(chosen, columns),
        )
        return replace(result, notes=[*result.notes, *chosen.warnings])

    def as_it_stands(self, design: Design, *, has_shares: bool) -> Board:
        """Estimate the board of a team's own table, all of whose rows count."""
        shipped = self.files.load(Metrics, "metrics.yaml")
        metrics = choose_metrics(self.specs, shipped, self.names, columns_first=True)
        settings = self.settings.changed(
            comparisons={"metrics": [*metrics.metrics, *metrics.scores]}
        )
        if not has_shares:
            settings = with_allocation_file(settings, None)  # names are taken as they stand
        columns = Columns(bins=settings.board.bins, **self.roles)
        if {"session", "user_id", "started"} <= set(self.names):  # part of a `sessions` table
            columns = replace(
                columns, user=columns.user or "user_id", time=columns.time or "started"
            )
        study = make_study(settings, Models.load(self.files), test=self.test)
        if design == "paired" and columns.task is None and "user" in self.roles:
            study = replace(study, assumed_task=columns.user)
            columns = replace(columns, task=columns.user, user=None)
        sessions = open_any(self.frame, columns, metrics)
        if settings.routing.unit == "user" and columns.user is None and design != "paired":
            raise ConfigError("routing is by user, so name the user's column as the cluster")
        board = leaderboard(sessions, metrics, settings.statistics, design=design, study=study)
        if not board.sessions:
            raise InputError("the table has no rows")
        return board
