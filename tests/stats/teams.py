"""Simulated `sessions` rows of a team, and their boards."""

import json

import numpy as np
import pyarrow as pa

from nirboard.config import ConfigFiles
from nirboard.stats import ArrowSessions, Columns, Metrics, leaderboard
from tests.stats.boards import STATISTICS, timestamps

NAMES = (
    "success", "no_rework", "delivered_rate", "confirmed_rate", "feedback_rate",
    "objections_per_turn", "hazard_rate", "turns", "cost", "cost_per_success",
)  # fmt: skip
METRICS = ConfigFiles().load(Metrics, "metrics.yaml").only(NAMES)
COLUMNS = Columns(
    strata=("scenario",), user="user", session="session", probability="probability", time="time",
    switches="switches", repository="repository", length="words", delay="delay",
)  # fmt: skip


class Team:
    """Sessions with a person, a day and a model. `play` says how they went."""

    def __init__(self, sessions=2000, people=12, *, seed=0, days=28, to_b=None):
        self.rng = rng = np.random.default_rng(seed)
        self.size, self.is_drawn = sessions, to_b is None
        self.user, self.day = rng.integers(people, size=sessions), rng.uniform(0, days, sessions)
        self.hard = rng.random(sessions) < 0.4
        self.b = self.happens(to_b(self) if to_b else 0.5)

    def happens(self, chance):
        return self.rng.random(self.size) < chance

    def either(self, a, b):
        return np.where(self.b, b, a)

    def play(self, good, *, rated=1, objections=0, reactions=0, delivered=0, cost=None, **columns):
        judged, ones = self.happens(rated), np.ones(self.size)
        success, has_cost = good * judged, int(cost is not None)
        cost = cost if has_cost else 0
        values = dict.fromkeys(METRICS.columns, 0) | {
            "model": self.either("a", "b"), "scenario": "coding", "repository": "web",
            "user": self.user, "session": np.arange(self.size), "switches": 0, "words": 10,
            "probability": 0.5 if self.is_drawn else None, "delay": np.where(judged, 30.0, None),
            "success": success, "confirmed": success, "has_witness": 1, "has_attended_turns": 1,
            **dict.fromkeys(("has_verdict", "has_any_verdict", "has_grade"), judged),
            "attended_tasks": 1, "attended_first_time": objections * ones == 0,
            "attended_delivered": delivered, "attended_turns": 1 + reactions,
            "objections": objections, "reactions": reactions, "readable_follow_ups": reactions,
            "cost": cost, "has_cost": has_cost, "graded_cost": cost * judged,
            "graded_success": success * has_cost,
        }  # fmt: skip
        arrays = {n: pa.array(np.resize(v, self.size)) for n, v in (values | columns).items()}
        self.table = pa.table(arrays | {"time": timestamps(self.day)})
        return self

    def board(self, sessions=None, **options):
        options.setdefault("design", "randomised" if self.is_drawn else "observational")
        sessions = sessions or ArrowSessions(self.table, COLUMNS)
        board = leaderboard(sessions, METRICS, STATISTICS, **options)
        json.dumps(board.to_dict(), allow_nan=False)
        return board


def favourite(team):
    return np.where(team.user % 2, 0.85, 0.15)


def pair(board, metric="success"):
    return next(p for p in board.pairs if (p.metric, p.slice) == (metric, "all"))
