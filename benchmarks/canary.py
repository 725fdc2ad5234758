"""Prints the canary's table in benchmarks/README.md: python -m benchmarks.canary [TRIALS [ROW...]]

Each trial is 28 simulated days of 1,000 sessions, looked at daily by the product's own test.
The naive method stops at the first day on which a z-test of the raw success rates has p < 0.05.
"""

import sys
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa

from nirboard.canary.bounds import Watch, measure_gains
from nirboard.canary.decide import Canary
from nirboard.config import ConfigFiles
from nirboard.stats import ArrowSessions, Columns, Metrics, Study
from nirboard.stats.estimates.bootstrap import Z
from nirboard.stats.summed import sum_sessions
from nirboard.stats.sums.cells import total
from nirboard.time_range import MICROSECONDS_PER_DAY

SETTINGS = ConfigFiles().settings()
DAYS, PER_DAY, USERS = 28, 1000, 8000
PAIR = ("new", "old")
GUARDED = {"api_error_rate": 0.02, "hazard_rate": 0.01, "correction_rate": 0.1}

_RATE = {"title": "", "description": "", "family": "outcome", "unit": "rate"}
METRICS = Metrics(
    metrics={"success": _RATE | {"better": "higher", "numerator": "success"}}
    | {name: _RATE | {"better": "lower", "numerator": name} for name in GUARDED},
    scores={},
)


@dataclass(frozen=True)
class World:
    gain: float = 0
    sticky: bool = False  # users, who differ by up to 20 points either way, keep their model
    ramp: bool = False  # from 5% to 50%, while success rises by 10 points for both models
    guarded: bool = False  # three guardrails, which the models share alike


WORLDS = {
    "Identical models": World(),
    "Identical, routed by user": World(sticky=True),
    "Identical, ramp with drift": World(ramp=True),
    "+3 points": World(0.03),
    "-3 points": World(-0.03),
    "+3 points, three guardrails": World(0.03, guarded=True),
    "-3 points, three guardrails": World(-0.03, guarded=True),
}


def traffic(world, rng):
    size = DAYS * PER_DAY
    day = np.arange(size) / PER_DAY
    share = np.select([day < 3, day < 6], [0.05, 0.25], 0.5) if world.ramp else np.full(size, 0.5)
    user = rng.integers(USERS, size=size) if world.sticky else np.arange(size)
    is_new = rng.random(size)[user] < share
    chance = 0.5 + world.gain * is_new + world.ramp * 0.1 * (day / DAYS - 0.5)
    chance += world.sticky * rng.uniform(-0.2, 0.2, size)[user]
    return {
        "model": np.where(is_new, *PAIR),
        "user": user,
        "time": (day * MICROSECONDS_PER_DAY).astype("datetime64[us]"),
        "probability": np.where(is_new, share, 1 - share),
        "mass": share * (1 - share),
        "success": rng.random(size) < chance,
    } | {name: rng.random(size) < rate for name, rate in GUARDED.items()}


def canary_of(world):
    margins = {name: SETTINGS.canary.guardrails[name] for name in GUARDED if world.guarded}
    rules = SETTINGS.canary.model_copy(update={"guardrails": margins})
    return Canary(*PAIR, rules, Watch.all_of(rules, METRICS))


def daily_samples(columns, canary):
    """Sessions are summed once, by day. Each look gets the cells of the days so far."""
    layout = Columns(user="user", probability="probability", mass="mass", time="time")
    comparisons = SETTINGS.comparisons.model_copy(update={"trend_days": None})
    whole = sum_sessions(
        ArrowSessions(pa.table(columns), layout),
        METRICS.only([watch.metric for watch in canary.watches]),
        SETTINGS.statistics,
        "randomised",
        Study(SETTINGS.routing, comparisons, among=PAIR),
    )
    midnights = tuple(day * MICROSECONDS_PER_DAY for day in range(DAYS + 1))
    whole = replace(whole, plan=replace(whole.plan, edges=midnights))
    for day, cells in enumerate(cumulative(whole.cells), 1):
        so_far = replace(whole)
        vars(so_far)["cells"] = cells
        yield day, so_far


def cumulative(cells):
    """For each day, one cell for each model and bucket, with all of its sessions so far."""
    shape = (DAYS, len(PAIR) * cells.buckets)
    keys = (cells.period - 1, cells.model * cells.buckets + cells.bucket)
    model, bucket = np.divmod(np.arange(shape[1]), cells.buckets)
    none = np.zeros_like(model)
    layout = {"model": model, "bucket": bucket, "stratum": none, "period": none + 1, "level": none}
    mass = total(cells.mass, keys, shape).cumsum(axis=0)
    kinds = {
        kind: {name: total(sums, keys, shape).cumsum(axis=0) for name, sums in columns.items()}
        for kind, columns in vars(cells).items()
        if isinstance(columns, dict)
    }
    for day in range(DAYS):
        sums = {kind: {name: by[day] for name, by in own.items()} for kind, own in kinds.items()}
        yield replace(cells, **layout, **sums, mass=mass[day]).where(mass[day] > 0)


def decide(world, columns):
    """The design's checks are slow, and matter only on a day when the bounds would decide."""
    canary = canary_of(world)
    for day, sample in daily_samples(columns, canary):
        gains = measure_gains(sample, PAIR, canary.watches)[0] if sample.roster.ranked else []
        bounds = [gain.bound(canary.rules.alpha / len(gains)) for gain in gains]
        if any(bound.is_breached for bound in bounds) or all(bound.is_clear for bound in bounds):
            decision = canary.look(sample, datetime.now(UTC)).decision
            if decision != "continue":
                return decision, day
    return "inconclusive", DAYS


def decide_naively(columns):
    is_new, success = columns["model"] == "new", columns["success"]
    for end in range(PER_DAY, len(success) + 1, PER_DAY):
        new, old = success[:end][is_new[:end]], success[:end][~is_new[:end]]
        gap = new.mean() - old.mean()
        if abs(gap) > Z * np.sqrt(new.var() / len(new) + old.var() / len(old)):
            return "promote" if gap > 0 else "roll_back"
    return "inconclusive"


def measure(world, trials):
    """The share of each decision, that of any naive one, and the mean day of a decision."""
    decisions, naive, days = Counter(), 0, []
    for trial in range(trials):
        columns = traffic(world, np.random.default_rng([trial, list(WORLDS.values()).index(world)]))
        decision, day = decide(world, columns)
        decisions[decision] += 1
        naive += decide_naively(columns) != "inconclusive"
        days += [day] * (decision != "inconclusive")
    shares = {name: decisions[name] / trials for name in ("promote", "roll_back", "inconclusive")}
    return shares | {"naive": naive / trials, "day": float(np.mean(days)) if days else None}


def main(trials="500", *rows):
    lines = ["| Truth | Trials | Promoted | Rolled back | Mean day | Naive decides |"]
    lines.append("|---|--:|--:|--:|--:|--:|")
    for name in rows or WORLDS:
        found = measure(WORLDS[name], int(trials))
        day = f"{found['day']:.0f}" if WORLDS[name].gain else ""
        lines.append(
            f"| {name} | {trials} | {found['promote']:.1%} | {found['roll_back']:.1%} | {day} "
            f"| {found['naive']:.1%} |"
        )
    sys.stdout.write("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
