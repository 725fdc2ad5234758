"""How often a board's intervals hold the truth, with and without a judge on a tenth of tasks.

The detector is biased against the best of three models: it flags far more of its clean tasks, and
people rate its failures more often. All data is simulated. Run `python -m benchmarks.judge`.
"""

import math
import sys
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from nirboard.config import ConfigFiles
from nirboard.review.calibration.judged_tasks import (
    CORRECTED,
    JudgedTask,
    TaskCorrection,
    TaskCounts,
)
from nirboard.stats import ArrowSessions, Board, Columns, Metrics, leaderboard

MODELS = ("slighted", "b", "c")
REWORK = np.array([0.22, 0.27, 0.30])
FAILURE = np.array([0.15, 0.20, 0.22])
FALSE_ALARMS = np.array([0.20, 0.04, 0.04])
RECALL = 0.65
RATED_IF_GOOD, RATED_IF_BAD = 0.12, np.array([0.5, 0.15, 0.15])
TRUE_POINTS = {"no_rework": REWORK.mean() - REWORK, "success": FAILURE.mean() - FAILURE}

SHIPPED = ConfigFiles().load(Metrics, "metrics.yaml")
METRICS = Metrics(
    metrics={name: SHIPPED.metrics[name].changed(requires=()) for name in TRUE_POINTS}, scores={}
)
STATISTICS = ConfigFiles().settings().statistics.changed(replicates=300)


@dataclass(frozen=True)
class Traffic:
    sessions: int = 3000
    people: int = 0  # who choose their model, and differ in how harsh they are
    reached: float = 1  # the part of the drawn tenth that the budget pays for


CASES = {
    "3,000 sessions": Traffic(),
    "1,000 sessions": Traffic(sessions=1000),
    "The budget ends half-way": Traffic(reached=0.5),
    "20 people who choose their model": Traffic(people=20),
}


def boards(traffic: Traffic, rng: np.random.Generator) -> tuple[Board, Board]:
    """Simulate a week, and return its board by the detector and as the labels correct it."""
    size = traffic.sessions
    model, tasks = rng.choice(3, size, p=[0.3, 0.4, 0.3]), rng.integers(1, 3, size)
    person, harshness = rng.integers(0, traffic.people or 1, size), np.zeros(size)
    if traffic.people:
        model = np.where(rng.random(size) < 0.4, person % 3, model)
        harshness = rng.uniform(-0.1, 0.1, traffic.people)[person]
    of = np.repeat(np.arange(size), tasks)
    failed = rng.random(size) < FAILURE[model] + harshness
    rated = rng.random(size) < np.where(failed, RATED_IF_BAD[model], RATED_IF_GOOD)
    rework = rng.random(len(of)) < (REWORK[model] + harshness)[of]
    flagged = rng.random(len(of)) < np.where(rework, RECALL, FALSE_ALARMS[model[of]])

    judged, counts = [], {}
    for number, name in enumerate(MODELS):
        own = rng.permutation(np.flatnonzero(model[of] == number))
        counts[name] = TaskCounts(len(own), len(own), int((~rated[of[own]]).sum()))
        judged += [
            JudgedTask(
                session=str(of[task]),
                model=name,
                labels=[
                    "failed" if failed[of[task]] else "delivered",
                    *["rework"] * rework[task].item(),
                ],
                probability=0.1,
                rework=bool(flagged[task]),
                outcome="unknown",
                outcome_source=None,
                tasks=tasks[of[task]],
                is_readable=True,
                is_graded=rated[of[task]],
            )
            for task in own[: math.ceil(len(own) / 10 * traffic.reached)]
        ]
    table = dict.fromkeys(("attended_delivered", "cost", "has_cost"), np.zeros(size)) | {
        "model": np.array(MODELS)[model],
        "session": np.arange(size).astype(str),
        "user": person.astype(str),
        "attended_tasks": tasks,
        "attended_first_time": np.bincount(of, ~flagged),
        "has_grade": rated * 1.0,
        "success": (rated & ~failed) * 1.0,
    }
    user = "user" if traffic.people else None
    corrected = corrected_table(table, TaskCorrection(judged, counts))
    return _board(table, user, ()), _board(corrected, user, CORRECTED)


def corrected_table(table: dict, correction: TaskCorrection) -> dict:
    """Do to columns in memory what a run does to the lake's."""
    amounts = {
        name: np.array([own.get(session, 0.0) for session in table["session"]])
        for name, own in correction.amounts().items()
    }
    return table | correction.columns((table | amounts).__getitem__)


def _board(table: dict, user: str | None, corrected: tuple[str, ...]) -> Board:
    columns = Columns(session="session", user=user, corrected=corrected)
    return leaderboard(ArrowSessions(pa.table(table), columns), METRICS, STATISTICS)


def measure(traffic: Traffic, trials: int) -> dict[tuple[str, str], tuple[float, ...]]:
    """By metric and side: the slighted model's coverage, its bias and its interval's half-width."""
    rng, found = np.random.default_rng(0), defaultdict(list)
    for _ in range(trials):
        for side, board in zip(("detector", "corrected"), boards(traffic, rng), strict=True):
            for row in board.rows:
                if row.model == MODELS[0] and row.points is not None:
                    truth, low, high = TRUE_POINTS[row.metric][0], row.points_low, row.points_high
                    seen = low <= truth <= high, row.points - truth, (high - low) / 2
                    found[row.metric, side].append(seen)
    return {key: (*np.mean(seen, axis=0), len(seen)) for key, seen in found.items()}


if __name__ == "__main__":
    for case, traffic in CASES.items():
        figures = measure(traffic, int(sys.argv[1]) if sys.argv[1:] else 500)
        for (metric, side), (coverage, bias, reach, trials) in sorted(figures.items()):
            sys.stdout.write(
                f"{case}: {metric}, {side}: covers {coverage:.1%} of {trials}, "
                f"bias {100 * bias:+.1f}, ± {100 * reach:.1f} points\n"
            )
