"""Simulated rows of `sessions` for a canary, from a team whose people differ."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa

from nirboard.board.arrow_table import SESSION_SCHEMA
from nirboard.time_range import MICROSECONDS_PER_DAY, microseconds

START = datetime(2026, 3, 2, tzinfo=UTC)
PAIR = ("new", "old")

#: What a team logs: the share of sessions with a verdict, and of failed tasks with an objection.
LOGS = {
    "Every verdict": (1, 0),
    "15% rated": (0.15, 0.7),
    "Objections only": (0, 0.7),
    "15% rated, no words": (0.15, 0),
}


@dataclass(frozen=True)
class Team:
    people: int = 80
    logs: str = "Every verdict"
    per_day: int = 200
    unit: str = "session"
    drift: float = 0  # what both models gain in 28 days


class Traffic:
    """One trial's people. Each has a standard of their own, and some are much busier."""

    def __init__(self, team, rng):
        self.team, self.rng = team, rng
        self.standard = rng.uniform(-0.2, 0.2, team.people)
        self.slot = rng.random(team.people)
        busy = rng.lognormal(0, 0.8, team.people)
        self.busy = busy / busy.sum()

    def days(self, shares, gains, first=0):
        """A day of sessions for each of the candidate's shares, and its gain on that day."""
        team, rng = self.team, self.rng
        share, gain = (np.repeat(daily, team.per_day) for daily in (shares, gains))
        size, (rated, heard) = len(share), LOGS[team.logs]
        number = first * team.per_day + np.arange(size)
        day, user = (number + 0.5) / team.per_day, rng.choice(team.people, size, p=self.busy)
        is_new = (self.slot[user] if team.unit == "user" else rng.random(size)) < share
        chance = 0.7 + self.standard[user] + team.drift * (day / 28 - 0.5)
        chance = np.clip(chance + gain * is_new, 0, 1)
        tasks, graded = rng.geometric(1 / 1.6, size), rng.random(size) < rated
        objections = rng.binomial(tasks, (1 - chance) * heard)
        reactions = (objections + tasks - 1 + rng.poisson(1, size)) * (heard > 0)
        return sessions_table(
            session=number.astype(str),
            model=np.where(is_new, *PAIR),
            user_id=user.astype(str),
            started=(microseconds(START) + day * MICROSECONDS_PER_DAY).astype(np.int64),
            odds=share,
            probability=np.where(is_new, share, 1 - share),
            success=graded & (rng.random(size) < chance),
            has_verdict=graded,
            has_grade=graded,
            attended_tasks=tasks,
            attended_first_time=tasks - objections,
            objections=objections,
            corrections=objections,
            reactions=reactions,
            readable_follow_ups=reactions,
            cost=rng.lognormal(0, 1, size),
            has_cost=np.ones(size),
        )


def sessions_table(**columns):
    """Rows of attended sessions. A count that is not given is 0, and anything else null."""
    size = len(columns["model"])
    given = dict.fromkeys(("has_witness", "has_readable_person"), np.ones(size)) | columns

    def column(field):
        if field.name in given:
            return pa.array(given[field.name]).cast(field.type)
        is_count = pa.types.is_integer(field.type) or pa.types.is_floating(field.type)
        is_zero = is_count and field.name not in ("probability", "odds", "verdict_delay")
        return pa.repeat(pa.scalar(0 if is_zero else None, field.type), size)

    fields = [*SESSION_SCHEMA, pa.field("odds", pa.float64())]
    return pa.table({field.name: column(field) for field in fields})
