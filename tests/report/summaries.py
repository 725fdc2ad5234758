"""Run summaries whose boards come from the real estimator."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa

from nirboard.config import ConfigFiles
from nirboard.events import Rejection
from nirboard.monitor.alert import Monitoring
from nirboard.report.summary import RunSummary
from nirboard.stats import ArrowSessions, Columns, Metrics, leaderboard
from tests.stats.boards import randomised

METRICS = ConfigFiles().load(Metrics, "metrics.yaml")

AWKWARD = [
    '<script>alert("x")</script>',
    "=1+1",
    "a|b `c` 'd'",
    "@here",
    "a\u202eb\x07",
    "מודל 2",
    "通义千问",
]


@dataclass(frozen=True)
class Check:
    table: str
    description: str
    severity: str
    passed: bool
    observed: str
    is_vacuous: bool = False


def sessions_of(models, scenarios=("coding", "chat"), verdicts=True, seed=0):
    """`models` maps a name to its success rate and its number of sessions."""
    rng = np.random.default_rng(seed)
    rates, sizes = zip(*models.values(), strict=True)
    chance, size = np.repeat(rates, sizes), sum(sizes)
    success, ones = (rng.random(size) < chance) * verdicts, np.ones(size)
    columns = dict.fromkeys(METRICS.columns, np.zeros(size)) | {
        "model": np.repeat(list(models), sizes),
        "scenario": rng.choice(scenarios, size),
        "success": success,
        "has_verdict": (success | (rng.random(size) < 0.5)) * verdicts,
        "has_grade": ones * verdicts,
        "has_witness": ones,
        "has_attended_turns": ones,
        "follow_ups": ones,
        "turns": (turns := 1 + rng.poisson(2, size)),
        "attended_turns": turns,
        "corrections": rng.random(size) < (1 - chance) / 3,
        "commands_finished": 4 * ones,
        "commands_with_status": 4 * ones,
        "shell_errors": rng.binomial(4, (1 - chance) / 5),
        "has_cost": ones,
        "cost": (cost := rng.exponential(chance / 20)),
        "graded_cost": cost,
        "graded_success": success,
    }
    return ArrowSessions(pa.table(columns), Columns(strata=("scenario",)))


def evenly_routed(models, **facts):
    """The options of a board whose router gave each model the same chance."""
    shares = dict.fromkeys(models, 1 / len(models))
    return randomised(routing={"periods": [{"shares": shares}]}, **facts)


def summary_of(sessions, options=None, **changes):
    board = leaderboard(sessions, METRICS, ConfigFiles().settings().statistics, **options or {})
    summary = RunSummary(
        run_id="5f1c09a2d47e4b0c",
        finished=datetime(2026, 9, 28, 6, 30, tzinfo=UTC),
        board=board,
        metrics=METRICS,
        lead=["success"],
        reconciliation=[],
        history=[],
        as_of=None,
        other_tracks=[],
        canaries=[],
        monitoring=Monitoring(),
        quality_history=None,
        detector_accuracy=None,
        track="live",
        window="the 28 days to 2026-09-27 22:41 UTC",
        counts={
            "records": 91_003,
            "rejected": 3,
            "events": 91_000,
            "unmatched_feedback": 12,
            "sessions": board.sessions + 60,
            "sessions_without_model": 10,
            "sessions_other_track": 20,
            "sessions_outside_window": 30,
            "sessions_used": board.sessions,
        },
        success_sources={"outcome": 500, "feedback": 300, "confirmation": 150, "adoption": 50},
        rejections=[Rejection("not valid JSON", 3, "logs/monday.jsonl", 17)],
        checks=[
            Check("events", "No stored text holds a secret.", "critical", True, "0 rows"),
            Check("sessions", "Sessions have a time.", "warning", False, "12% have none"),
        ],
        data_docs="data-docs/index.html",
        lineage={"Events batch": "4", "Seed": "0"},
        warnings=[],
        simulated=False,
        planted=None,
    )
    return replace(summary, **changes)
