"""Runs the estimator from end to end: sums, slices, checks and comparisons."""

from collections.abc import Iterator
from datetime import datetime

from nirboard.config import Design, StatisticsSettings
from nirboard.stats.board import Board
from nirboard.stats.checks.verdict import NOTHING_RANKED, judge
from nirboard.stats.comparisons.cheapest import find_bargains
from nirboard.stats.comparisons.consistency import judge_consistency
from nirboard.stats.comparisons.generations import compare_generations
from nirboard.stats.comparisons.guards import find_gaming, read_silence, task_mix
from nirboard.stats.comparisons.randomisation import randomisation_test
from nirboard.stats.comparisons.trend import make_trend
from nirboard.stats.estimates.slices import make_slices
from nirboard.stats.metrics import Metrics
from nirboard.stats.study import Study, shipped_study
from nirboard.stats.summed import Summed, sum_sessions
from nirboard.stats.sums.sessions import Sessions


def leaderboard(
    sessions: Sessions,
    metrics: Metrics,
    settings: StatisticsSettings,
    *,
    design: Design = "observational",
    window_end: datetime | None = None,
    study: Study | None = None,
) -> Board:
    """Ranks the models on every metric and score, and says how far that can be trusted."""
    sample = sum_sessions(sessions, metrics, settings, design, study or shipped_study(), window_end)
    if sample is None:
        return Board(
            verdict="descriptive",
            reasons=[NOTHING_RANKED],
            notes=["No data: there are no sessions."],
            cluster="session",
            sessions=0,
            rows=[],
            pairs=[],
        )
    slices, judgement = make_slices(sample), judge(sample)
    place = {name: place for place, name in enumerate([*metrics.metrics, *metrics.scores])}
    return Board(
        **judgement._asdict(),
        notes=[*_notes(sample), *slices.notes],
        treatment=sample.columns.model,
        cluster=sample.plan.clusters.usual,
        sessions=sample.survey.sessions,
        shortfall=None if sample.roster.ranked else _shortfall(sample),
        rows=sorted(slices.rows, key=lambda row: place[row.metric]),
        pairs=sorted(slices.pairs, key=lambda pair: place[pair.metric]),
        mix=task_mix(sample),
        trend=make_trend(sample, sample.headline),
        generations=list(compare_generations(sample)),
        randomisation=randomisation_test(sample, judgement.verdict),
        consistency=list(judge_consistency(sample, slices.rows)),
        bargains=list(find_bargains(slices.rows, slices.pairs, sample.study.comparisons.margin)),
        gaming=list(find_gaming(sample, slices.rows)),
        silence=list(read_silence(sample)),
        sessions_ranked=_sessions_ranked(sample),
    )


def _sessions_ranked(sample: Summed) -> int:
    ranked = sample.roster.ranked
    return int(ranked.cells.by_model(ranked.cells.sessions)[ranked.models].sum()) if ranked else 0


def _notes(sample: Summed) -> Iterator[str]:
    if column := sample.study.assumed_task:
        yield f"No task column was named, so {column!r} was taken for the task."
    if sample.pairing and sample.pairing.passed:
        yield sample.pairing.note
    yield from (*sample.plan.clusters.notes, *sample.plan.weights.notes, *sample.timeline.notes)
    if sample.study.starts and sample.design != "paired":
        yield "Models are compared within each of the router's periods."
    yield from _covariate_notes(sample)
    if ranked := sample.roster.ranked:
        names = [sample.cells.models[model] for model in ranked.models]
        listed = ", ".join(names)
        yield f"The baseline is the mean of the ranked models, each counted once: {listed}."
        if absent := sorted(set(sample.study.comparisons.reference) - set(names)):
            yield f"There is no NIR against the reference models: {', '.join(absent)} has no rank."
    else:
        yield _shortfall(sample)


def _covariate_notes(sample: Summed) -> Iterator[str]:
    fields = {covariate.field for covariate in sample.plan.covariates}
    named = sample.columns.covariate_fields
    if used := [name for field, name in named.items() if field in fields]:
        yield f"Means per session are adjusted by CUPED for {', '.join(used)}; ratios are not."
    if idle := [name for field, name in named.items() if field not in fields]:
        yield f"CUPED cannot use {', '.join(idle)}: it holds no numbers that vary."


def _shortfall(sample: Summed) -> str:
    least = sample.settings.min_sessions
    busiest = sorted(own.sessions for own in sample.survey.models.values())[-2:]
    if len(busiest) < 2:
        return f"There is one model, and a ranking needs two with {least} sessions each."
    if missing := sum(max(least - sessions, 0) for sessions in busiest):
        return (
            f"There are too few sessions to rank. A ranking needs two models with {least} sessions "
            f"each; the two busiest have {busiest[1]:,} and {busiest[0]:,}, so it takes at least "
            f"{missing:,} more."
        )
    return (
        "A ranking needs two models that served the same period and strata, each with sessions "
        f"from at least {sample.settings.min_buckets} users or tasks."
    )
