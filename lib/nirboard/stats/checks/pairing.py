"""Narrows a paired run to the tasks that every model ran."""

from nirboard.config import StatisticsSettings
from nirboard.stats.findings import Diagnostic
from nirboard.stats.metrics import Metrics
from nirboard.stats.sums.first_pass import FirstPass, bar_for, take_first_pass
from nirboard.stats.sums.sessions import Sessions


def pair_up(
    sessions: Sessions, first_pass: FirstPass, metrics: Metrics, settings: StatisticsSettings
) -> tuple[Sessions, FirstPass, Diagnostic]:
    """Keep the tasks that every model ran, and check that few others are dropped.

    If no task is shared, all sessions are kept and the check fails. A model too small to be ranked
    has no say, or one stray run would empty the board.
    """
    least = bar_for(first_pass.runner_up, settings).min_sessions
    large = [name for name, own in first_pass.models.items() if own.sessions >= least]
    models = large if len(large) >= 2 else list(first_pass.models)
    paired = sessions.paired(models)
    kept = take_first_pass(paired, metrics)
    if not kept.sessions:
        why = "No task was run by every model" if first_pass.tasks else "No session names its task"
        fix = "Give every model the same tasks, and log each task's id."
        return sessions, first_pass, Diagnostic("pairing", False, f"{why}, so none is paired.", fix)

    who = (
        "every model"
        if len(models) == len(first_pass.models)
        else "every model with enough sessions"
    )
    if kept.sessions == first_pass.sessions:
        note = f"Paired: all {kept.tasks:,} tasks were run by {who}."
    else:
        note = (
            f"Paired: only the {kept.tasks:,} of {first_pass.tasks:,} tasks that {who} ran are "
            f"kept, with {kept.sessions:,} of {first_pass.sessions:,} sessions, and the board "
            "holds for those tasks."
            f"{_missing_runs(sessions, first_pass, kept, metrics, models)}"
        )
    if first_pass.tasks - kept.tasks > settings.max_unpaired_share * first_pass.tasks:
        fix = "Too many tasks are dropped: run the missing ones, and log a crash as a failure."
        return paired, kept, Diagnostic("pairing", False, note, fix)
    return paired, kept, Diagnostic("pairing", True, note)


def _missing_runs(
    sessions: Sessions, first_pass: FirstPass, kept: FirstPass, metrics: Metrics, models: list[str]
) -> str:
    if kept.tasks == first_pass.tasks:
        return ""
    ran = {name: take_first_pass(sessions.paired([name]), metrics).tasks for name in models}
    gaps = [
        f"{name} lacks {first_pass.tasks - n:,}" for name, n in ran.items() if n < first_pass.tasks
    ]
    return (
        f" Of the tasks, {', '.join(gaps)}. The result assumes that those runs were not lost for "
        "failing; if one crashed, log it as a failure."
    )
