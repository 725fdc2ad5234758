"""A canary: the sequential test on the lake's sessions, and the change that it decides."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from pyspark.sql import DataFrame

from nirboard.board.build import (
    check_fields,
    columns_of,
    metrics_for,
    with_covariates,
)
from nirboard.board.spark_table import SparkTable
from nirboard.canary.bounds import Watch
from nirboard.canary.cohort import Cohort, find_cohort, within_follow_up
from nirboard.canary.decide import Canary
from nirboard.canary.decisions import DecisionFile
from nirboard.canary.result import CanaryResult
from nirboard.canary.rollout import Rollout
from nirboard.canary.trial import Trial
from nirboard.configuration import Configuration, board_name, following, under_board_names
from nirboard.errors import ConfigError
from nirboard.experiment import clock, load
from nirboard.ingest.sources import Source
from nirboard.lake.workspace import Workspace
from nirboard.pipeline.leaderboard import read_and_check
from nirboard.privacy import Key
from nirboard.stats.study import Study
from nirboard.stats.summed import Summed, sum_sessions


def plan_canary(
    config: Configuration, candidate: str, incumbent: str, *, as_of: datetime, apply: bool = False
) -> tuple[Canary, Trial]:
    """Work out a canary's test and trial, so that a wrong request is refused before any work."""
    settings = config.settings
    check_fields(settings.board)
    if apply and settings.routing.file is None:
        raise ConfigError("--apply needs an allocation file; give --allocation or routing.file")
    if settings.board.treatment != "model":
        raise ConfigError("a canary compares models, so board.treatment must be model")
    if settings.canary.min_buckets > settings.statistics.buckets:
        raise ConfigError("canary.min_buckets is above statistics.buckets, so it is never reached")
    candidate, incumbent = (board_name(name, config.models) for name in (candidate, incumbent))
    routing = under_board_names(settings.routing, config.models)
    if settings.board.design == "paired":  # both ran every task, whatever the gateway does
        routing = routing.changed(periods=(), file=None)
    trial = Trial.latest(candidate, incumbent, routing, as_of)
    watches = Watch.all_of(settings.canary, config.metrics)
    return Canary(*trial.pair, settings.canary, watches), trial


def run_canary(
    workspace: Workspace,
    sources: Sequence[Source] = (),
    key: Key | None = None,
    *,
    candidate: str,
    incumbent: str,
    as_of: datetime | None = None,
    since: datetime | None = None,
    apply: bool = False,
    now: datetime | None = None,
) -> CanaryResult:
    """Reads any `sources`, then looks at the canary and records the look in the home.

    With `apply`, it also changes the file in `routing.file`, and dates the change `now`.
    Raises GateError if the inputs fail the quality gate.
    """
    read_and_check(workspace, sources, key)
    now = now or clock.now()
    as_of, config = as_of or now, workspace.config
    path = config.settings.routing.file
    experiment = load(path) if path else None  # again, as reading the logs may have taken long
    if experiment:
        config = replace(config, settings=following(config.settings, experiment, config.models))
    canary, trial = plan_canary(config, candidate, incumbent, as_of=as_of, apply=apply)
    trial = trial.since(since)
    with workspace.step("Comparing the candidate with the incumbent"):
        look, cohort = _look(replace(workspace, config=config), canary, trial, as_of, now)
    rollout = None
    if apply and path and experiment:
        version = experiment.current.version
        rollout = Rollout(path, version, canary.rules, config.models, now, cohort.newest)
    return DecisionFile(workspace.home, trial, config.settings).settle(look, now, rollout)


def _look(
    workspace: Workspace, canary: Canary, trial: Trial, as_of: datetime, now: datetime
) -> tuple[CanaryResult, Cohort]:
    settings = workspace.config.settings
    cohort = find_cohort(workspace.lake.read("sessions"), trial, settings, as_of)
    sessions, notes = _followed_up(workspace, cohort)
    sample = _sample(workspace, canary, cohort, sessions) if cohort.size else None
    is_over = bool(cohort.is_complete and cohort.horizon and cohort.horizon <= now)
    look = canary.look(sample, as_of, is_last=is_over)
    is_live = cohort.track == "live" and settings.board.design != "paired"
    return replace(
        look,
        since=cohort.trial.start,
        simulated=cohort.simulated,
        holds=look.holds if is_live else ["Only live traffic can earn more of it.", *look.holds],
        notes=[*cohort.notes, *notes, *look.notes, *_outlook(look, cohort)],
    ), cohort


def _followed_up(workspace: Workspace, cohort: Cohort) -> tuple[DataFrame, list[str]]:
    sessions = workspace.lake.read("sessions").where(cohort.admits)
    hours, start = workspace.config.settings.canary.follow_up_hours, cohort.trial.start
    if not (cohort.size and cohort.track == "live" and start and hours):
        return sessions, []
    sessions, cut = within_follow_up(workspace, sessions, timedelta(hours=hours), start)
    note = f"Sessions that went on, and are scored on their first {hours:g} hours: {cut:,}."
    return sessions.where(cohort.admits), [note] if cut else []


def _sample(
    workspace: Workspace, canary: Canary, cohort: Cohort, chosen: DataFrame
) -> Summed | None:
    trial = cohort.trial
    # Decay would undo the bounds, and a canary needs none of a board's drill-downs or trends.
    settings = workspace.config.settings.changed(
        board={"by": ()}, statistics={"half_life_days": None}, comparisons={"trend_days": None}
    )
    weighed = chosen.withColumn("mass", cohort.mass)
    sessions = with_covariates(
        SparkTable(weighed), SparkTable(workspace.lake.read("sessions")), trial.start, settings
    )
    return sum_sessions(
        sessions.for_estimator(replace(columns_of(settings.board), mass="mass")),
        metrics_for(workspace.config, cohort.track).only([w.metric for w in canary.watches]),
        settings.statistics,
        settings.board.design,
        Study(trial.routing, settings.comparisons, among=trial.pair),
    )


def _outlook(look: CanaryResult, cohort: Cohort) -> Iterator[str]:
    start, newest, horizon = cohort.trial.start, cohort.newest, cohort.horizon
    if look.more_sessions and start and newest and horizon and newest > start:
        to_come = cohort.size * ((horizon - newest) / (newest - start))
        if look.more_sessions > to_come:
            yield (
                f"At this traffic and these shares, the canary will probably end on "
                f"{horizon:%Y-%m-%d} with no decision."
            )
