"""A canary: the sequential test on the lake's sessions, and the change that it decides."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from nirboard.board.build import check_fields
from nirboard.canary.bounds import Watch
from nirboard.canary.cohort import Cohort, find_cohort
from nirboard.canary.collect import Collector
from nirboard.canary.decide import Canary
from nirboard.canary.decisions import DecisionFile
from nirboard.canary.result import CanaryResult
from nirboard.canary.rollout import Rollout
from nirboard.canary.trial import Trial
from nirboard.configuration import Configuration, board_name, following, under_board_names
from nirboard.errors import ConfigError
from nirboard.experiment import clock, load
from nirboard.ingest.holdings import limited
from nirboard.ingest.sources import Source
from nirboard.lake.workspace import Workspace
from nirboard.pipeline.leaderboard import read_and_check
from nirboard.privacy import Key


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
    candidate, incumbent = (board_name(name, config.models) for name in (candidate, incumbent))
    routing = under_board_names(settings.routing, config.models)
    if settings.board.design == "paired":  # both ran every task, whatever the gateway does
        routing = routing.changed(periods=(), file=None)
    trial = Trial.latest(candidate, incumbent, routing, as_of)
    Watch.all_of(settings.canary, config.metrics)
    return Canary(*trial.pair, settings.canary, config.metrics), trial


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
    record = DecisionFile(workspace.home, trial, config.settings)
    with workspace.step("Comparing the candidate with the incumbent"):
        sessions = limited(workspace, workspace.lake.read("sessions"))
        is_promoted = record.is_promoted
        cohort = find_cohort(sessions, trial, config.settings, as_of, is_promoted=is_promoted)
        look = _look(replace(workspace, config=config), canary, cohort, as_of, now)
    rollout = None
    if apply and path and experiment:
        version = experiment.current.version
        rollout = Rollout(path, version, canary.rules, config.models, now, cohort.newest)
    return record.settle(look, now, rollout)


def _look(
    workspace: Workspace, canary: Canary, cohort: Cohort, as_of: datetime, now: datetime
) -> CanaryResult:
    evidence, notes = Collector(workspace, cohort, as_of).evidence()
    is_over = bool(cohort.is_complete and cohort.horizon and cohort.horizon <= now)
    look = canary.look(evidence, as_of, is_last=is_over)
    is_live = cohort.track == "live" and workspace.config.settings.board.design != "paired"
    return replace(
        look,
        since=cohort.trial.start,
        simulated=cohort.simulated,
        holds=look.holds if is_live else ["Only live traffic can earn more of it.", *look.holds],
        notes=[*cohort.notes, *notes, *look.notes, *_outlook(look, cohort)],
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
