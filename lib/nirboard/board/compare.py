"""Two runs' windows, estimated again as one, so that what really moved stands apart."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Final

from pyspark.sql import functions as F

from nirboard.board.build import make_study, metrics_for, open_sessions
from nirboard.board.spark_table import SparkTable
from nirboard.errors import InputError
from nirboard.lake.runs import Run, find_run, load_runs
from nirboard.lake.sessions import began_in
from nirboard.lake.tables import has_treatment
from nirboard.lake.workspace import Workspace
from nirboard.results import Result
from nirboard.stats.board import ALL
from nirboard.stats.checks.verdict import judge
from nirboard.stats.comparisons.trend import make_trend
from nirboard.stats.findings import Trend
from nirboard.stats.summed import Summed, sum_sessions
from nirboard.time_range import TimeRange

#: A stratum's share of traffic is listed as a difference when it changed by this much.
_MIX_CHANGE: Final = 0.02


@dataclass(frozen=True, kw_only=True)
class Comparison(Result):
    """What moved between two runs, and what else differed."""

    before: str
    after: str
    simulated: bool
    verdict: str  # on the sessions of both windows together
    reasons: list[str]
    trend: Trend
    differences: list[str]  # all else that may have moved the published figures


def compare_runs(workspace: Workspace, before: str | None, after: str | None) -> Comparison:
    """Estimate two runs' windows as one, both under today's configuration."""
    old, new = _choose(load_runs(workspace.lake), before, after)
    if old.track != new.track:
        raise InputError(f"one run covers {old.track} sessions and the other {new.track}")
    with workspace.step("Estimating both windows"):
        sample = _sample(workspace, old, new)
        trend = make_trend(sample, list(sample.measures))
        judgement = judge(sample)
        differences = [*_boards_differ(workspace, old, new), *runs_differ(old, new)]
    assert trend is not None
    return Comparison(
        before=old.run_id,
        after=new.run_id,
        simulated=old.simulated or new.simulated,
        verdict=judgement.verdict,
        reasons=judgement.reasons,
        trend=trend,
        differences=differences,
    )


def _choose(runs: list[Run], before: str | None, after: str | None) -> tuple[Run, Run]:
    published = [run for run in runs if run.status == "published"]
    if len(published) < 2:
        raise InputError(
            f"a comparison needs two published runs, and the lake has {len(published)}"
        )
    return find_run(runs, before or published[-2].run_id), find_run(runs, after)


def _sample(workspace: Workspace, old: Run, new: Run) -> Summed:
    config, everything = workspace.config, workspace.lake.read("sessions")
    board, started = config.settings.board, F.col("started")
    windows = _window_of(old), _window_of(new)
    chosen = everything.where(
        (F.col("track") == new.track)
        & has_treatment(board.treatment)
        & started.isNotNull()
        & (began_in(windows[0]) | began_in(windows[1]))
    )
    starts = [window.start for window in windows if window.start]
    start = min(starts) if len(starts) == 2 else None
    sessions = open_sessions(SparkTable(chosen), SparkTable(everything), start, config.settings)
    study = replace(make_study(config.settings, config.models), stretches=windows)
    metrics = metrics_for(config, str(new.track))
    sample = sum_sessions(sessions, metrics, config.settings.statistics, board.design, study)
    if sample is None:
        raise InputError("no session with a time lies in either run's window")
    return sample


def _window_of(run: Run) -> TimeRange:
    return TimeRange(run.window_start, run.window_end or run.started)


def _boards_differ(workspace: Workspace, old: Run, new: Run) -> Iterator[str]:
    """The roster and the traffic, as they were published."""
    boards = workspace.lake.read("boards").where(F.col("run_id").isin(old.run_id, new.run_id))
    ranked = (F.count("rank") > 0).alias("ranked")
    rows = boards.groupBy("run_id", "slice", "model").agg(F.max("sessions").alias("n"), ranked)
    found = rows.collect()
    sides = [[row for row in found if row.run_id == run.run_id] for run in (old, new)]
    was, now = ({row.model for row in side if row.slice == ALL and row.ranked} for side in sides)
    for verb, names in (("joined", now - was), ("left", was - now)):
        if names:
            yield f"Roster: {', '.join(sorted(names))} {verb} the ranking, and so the baseline."
    strata = workspace.config.settings.board.strata
    for name in sorted({row.slice for row in found if row.slice.partition("=")[0] in strata}):
        first, second = (
            sum(r.n for r in side if r.slice == name) / sum(r.n for r in side if r.slice == ALL)
            for side in sides
        )
        if abs(second - first) >= _MIX_CHANGE:
            yield f"Task mix: {name} went from {first:.0%} to {second:.0%} of sessions."


def runs_differ(old: Run, new: Run) -> Iterator[str]:
    """Name each recorded fact or setting in which two runs differ."""
    was, now = _facts(old), _facts(new)
    for name in dict.fromkeys([*was, *now]):
        if was.get(name) != now.get(name):
            yield f"{name}: {was.get(name, 'not set')}, then {now.get(name, 'not set')}."


def _facts(run: Run) -> dict[str, Any]:
    return {
        "Verdict": run.verdict,
        "Sessions": run.counts.get("sessions_used"),
        "Events batch": run.batch,
        "Sources": sorted({read["source"] for read in json.loads(run.sources)}),
        "nirboard": run.version,
        **dict(_flat(json.loads(run.configuration))),
    }


def _flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
