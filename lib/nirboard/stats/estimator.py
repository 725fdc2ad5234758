"""Runs the estimator from end to end: sums, slices, checks and comparisons."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from nirboard.config import Design, StatisticsSettings
from nirboard.stats.board import Board
from nirboard.stats.checks.verdict import NOTHING_RANKED, judge
from nirboard.stats.comparisons.before_after import compare_switches
from nirboard.stats.comparisons.consistency import judge_consistency
from nirboard.stats.comparisons.generations import compare_generations
from nirboard.stats.comparisons.guards import find_gaming, read_silence, task_mix
from nirboard.stats.comparisons.randomisation import randomisation_test
from nirboard.stats.comparisons.switches import LEAST_SESSIONS
from nirboard.stats.comparisons.trend import make_trend
from nirboard.stats.decision.advice import Adviser
from nirboard.stats.decision.claims import find_bargains, find_picks, rule_on_picks, rule_overall
from nirboard.stats.decision.doubts import heed_doubts
from nirboard.stats.estimates.slices import make_slices
from nirboard.stats.findings import BeforeAfter
from nirboard.stats.metrics import Metrics
from nirboard.stats.study import Study, shipped_study
from nirboard.stats.summed import Summed, sum_sessions
from nirboard.stats.sums.sessions import Sessions
from nirboard.time_range import moment_of


def leaderboard(
    sessions: Sessions,
    metrics: Metrics,
    settings: StatisticsSettings,
    *,
    design: Design = "observational",
    window_end: datetime | None = None,
    study: Study | None = None,
    history: Sessions | None = None,
) -> Board:
    """Rank the models on every metric and score, say how far that can be trusted, and decide.

    `history` also holds the sessions before the window, in which a replaced model may lie.
    """
    summed = sum_sessions(sessions, metrics, settings, design, study or shipped_study(), window_end)
    if summed is None:
        return Board(
            verdict="descriptive",
            reasons=[NOTHING_RANKED],
            notes=["No data: there are no sessions."],
            cluster="session",
            sessions=0,
            rows=[],
            pairs=[],
        )
    slices, judgement = make_slices(summed), judge(summed)
    overall, is_causal = rule_overall(summed), judgement.verdict == "randomised"
    heed_doubts(slices, judgement.balance)
    rulings = (
        [*filter(None, [overall]), *rule_on_picks(summed, slices, overall)] if is_causal else []
    )
    basis, switches = _look_back(summed, history) or (summed, compare_switches(summed))
    gaming, until = list(find_gaming(summed, slices.rows)), summed.plan.survey.verdicts_until
    shortfall = (
        None if summed.roster.ranked else _shortfall(summed, switches if basis is summed else [])
    )
    place = {name: place for place, name in enumerate([*metrics.metrics, *metrics.scores])}
    return Board(
        **judgement._asdict(),
        decision=Adviser(basis, judgement, overall, switches).decide(),
        picks=list(find_picks(rulings, {flag.model for flag in gaming})),
        before_after=switches,
        verdicts_until=None if until is None else moment_of(until).isoformat(),
        notes=[*_notes(summed), *filter(None, [shortfall]), *slices.notes],
        treatment=summed.columns.model,
        cluster=summed.plan.clusters.usual,
        sessions=summed.first_pass.sessions,
        shortfall=shortfall,
        rows=sorted(slices.rows, key=lambda row: place[row.metric]),
        pairs=sorted(slices.pairs, key=lambda pair: place[pair.metric]),
        mix=task_mix(summed),
        trend=make_trend(summed, summed.headline),
        generations=list(compare_generations(summed)),
        randomisation=randomisation_test(summed, judgement.verdict),
        consistency=list(judge_consistency(summed, slices.rows)),
        bargains=list(find_bargains(rulings, slices.rows, summed.study.comparisons.margin)),
        gaming=gaming,
        silence=list(read_silence(summed)),
        sessions_ranked=_sessions_ranked(summed),
    )


def _look_back(summed: Summed, history: Sessions | None) -> tuple[Summed, list[BeforeAfter]] | None:
    """Look for a switch in all of the sessions, if the window has next to nothing to compare."""
    counts = summed.first_pass
    is_thin = counts.runner_up < LEAST_SESSIONS or counts.sessions < summed.settings.min_sessions
    if history is None or summed.plan.chooser != "people" or summed.roster.ranked or not is_thin:
        return None
    whole = sum_sessions(history, summed.metrics, summed.settings, summed.design, summed.study)
    if whole is None or not (switches := compare_switches(whole)):
        return None
    return whole, [replace(s, note=f"Counting older sessions too, {s.note}") for s in switches]


def _sessions_ranked(summed: Summed) -> int:
    ranked = summed.roster.ranked
    return int(ranked.cells.by_model(ranked.cells.sessions)[ranked.models].sum()) if ranked else 0


def _notes(summed: Summed) -> Iterator[str]:
    if column := summed.study.assumed_task:
        yield f"No task column was named, so {column!r} was taken for the task."
    if corrected := set(summed.columns.corrected):
        names = [name for name, m in summed.metrics.metrics.items() if m.numerator in corrected]
        yield (
            f"Labels of a random sample of tasks correct {', '.join(names)}, and the intervals "
            "include that sample's error. The labels themselves are taken as true."
        )
    if summed.pairing and summed.pairing.passed:
        yield summed.pairing.note
    yield from (*summed.plan.clusters.notes, *summed.plan.weights.notes, *summed.timeline.notes)
    yield from summed.plan.survey.notes()
    if summed.study.starts and summed.design != "paired":
        yield "Models are compared within each of the router's periods."
    yield from _covariate_notes(summed)
    if ranked := summed.roster.ranked:
        names = [summed.cells.models[model] for model in ranked.models]
        listed = ", ".join(names)
        yield f"The baseline is the mean of the ranked models, each counted once: {listed}."
        if absent := sorted(set(summed.study.comparisons.reference) - set(names)):
            yield f"There is no NIR against the reference models: {', '.join(absent)} has no rank."


def _covariate_notes(summed: Summed) -> Iterator[str]:
    fields = {covariate.field for covariate in summed.plan.covariates}
    named = summed.columns.covariate_fields
    if used := [name for field, name in named.items() if field in fields]:
        yield f"Means per session are adjusted by CUPED for {', '.join(used)}; ratios are not."
    if idle := [name for field, name in named.items() if field not in fields]:
        yield f"CUPED cannot use {', '.join(idle)}: it holds no numbers that vary."


def _shortfall(summed: Summed, switches: Sequence[BeforeAfter]) -> str:
    least = summed.settings.min_sessions
    busiest = sorted(own.sessions for own in summed.first_pass.models.values())[-2:]
    if len(busiest) < 2:
        return f"There is one model, and a ranking needs two with {least} sessions each."
    for switch in switches[:1]:
        return f"{switch.new} replaced {switch.old}, so they are compared before and after."
    if missing := sum(max(least - sessions, 0) for sessions in busiest):
        return (
            f"There are too few sessions to rank. A ranking needs two models with {least} sessions "
            f"each; the two busiest have {busiest[1]:,} and {busiest[0]:,}, so it takes at least "
            f"{missing:,} more."
        )
    if summed.plan.clusters.within_person:
        people = summed.settings.min_people
        return (
            f"A ranking needs {people} people who each used two models on like work in one period."
        )
    return (
        "A ranking needs two models that served the same period and strata, each with sessions "
        f"from at least {summed.settings.min_buckets} users or tasks."
    )
