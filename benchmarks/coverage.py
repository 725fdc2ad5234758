"""Prints the tables of benchmarks/README.md: python -m benchmarks.coverage [TRIALS]

The naive method sets raw rates against the pooled rate and takes sessions as independent. Its
session bootstrap is replaced by the variance that such a bootstrap converges to.
"""

import sys
from collections import defaultdict
from contextlib import suppress
from itertools import combinations

import numpy as np
import pyarrow as pa
from scipy.stats import chisquare

from benchmarks import coverage_traffic as kinds
from nirboard.board.metric_specs import parse_metrics
from nirboard.config import ConfigFiles
from nirboard.stats import ArrowSessions, Columns, Study, leaderboard
from nirboard.stats.estimates.bootstrap import ALPHA, Z
from nirboard.time_range import MICROSECONDS_PER_DAY

SETTINGS = ConfigFiles().settings()

COVERAGE = {
    "Random routing": kinds.play,
    "Simpson's paradox: better models get the hard tasks": kinds.simpson,
    "Heavy users, routed by session": kinds.heavy_users,
    "Heavy users, routed by user": kinds.sticky_users,
    "Ramp with drift, probabilities logged": kinds.drift,
    "Ramp with drift, periods configured": kinds.drift_in_periods,
    "Ramp with drift, neither": kinds.unlogged_drift,
    "A rare event, in 1% of sessions": kinds.rare,
    "Errors per command, with heavy users": kinds.ratio,
    "A late entrant (its own interval)": kinds.late_entrant,
    "CUPED": kinds.with_history,
    "Paired tasks": kinds.paired,
}


def board_of(traffic, seed, *, trend_days=None, test=None):
    columns = traffic.columns
    time = pa.array((columns["day"] * MICROSECONDS_PER_DAY).astype(int)).cast(pa.timestamp("us"))
    roles = {"user": "user", "task": "task", "probability": "p"}
    layout = Columns(
        strata=("stratum",),
        time="time",
        covariates=("x",) if "x" in columns else (),
        **{role: name for role, name in roles.items() if name in columns},
    )
    study = Study(
        SETTINGS.routing.model_copy(update=traffic.routing),
        SETTINGS.comparisons.model_copy(update={"trend_days": trend_days}),
        test=test,
    )
    return leaderboard(
        ArrowSessions(pa.table(columns | {"time": time}), layout),
        parse_metrics(["y/d" if "d" in columns else "y"]),
        SETTINGS.statistics.model_copy(update={"seed": seed, "max_slices": 0}),
        design=traffic.design,
        study=study,
    )


def naive_rates(traffic):
    """Each model's raw rate, its variance, and its share of the pooled denominator."""
    model, y = traffic.columns["model"], traffic.columns["y"]
    d = traffic.columns.get("d", np.ones(len(y)))
    totals = np.bincount(model, d)
    rate = np.bincount(model, y) / totals
    return rate, np.bincount(model, (y - rate[model] * d) ** 2) / totals**2, totals / totals.sum()


def naive_covers(traffic, nir):
    rate, variance, share = naive_rates(traffic)
    pooled = rate @ share
    se = np.sqrt(variance * (1 - 2 * share) + variance @ share**2) / pooled
    return np.abs(rate / pooled - 1 - nir) <= Z * se


def naive_differ(traffic, pairs):
    rate, variance, _ = naive_rates(traffic)
    return any(abs(rate[a] - rate[b]) > Z * np.sqrt(variance[a] + variance[b]) for a, b in pairs)


def coverage_trial(make, seed):
    traffic = make(np.random.default_rng(seed))
    board, truth = board_of(traffic, seed), traffic.truth
    rows = sorted(board.rows, key=lambda row: row.model)
    nir = truth / truth[: traffic.ranked].mean() - 1
    judged = slice(traffic.ranked % kinds.MODELS, None)
    ranked = rows[: traffic.ranked]
    assert len(board.pairs) == len(ranked) * (len(ranked) - 1) // 2
    covered = [row.nir_low <= true <= row.nir_high for row, true in zip(rows, nir, strict=True)]
    return {
        "naive": naive_covers(traffic, nir)[judged].mean(),
        "coverage": np.mean(covered[judged]),
        "pairs": all(
            p.low <= truth[int(p.model)] - truth[int(p.other)] <= p.high for p in board.pairs
        ),
        "ranks": all(r.rank_best <= len(ranked) - int(r.model) <= r.rank_worst for r in ranked),
        "error": ([row.nir for row in rows] - nir)[judged],
        "se": np.array([row.nir_se for row in rows])[judged],
        "concentrated": any("concentrated" in (row.note or "") for row in rows),
        "refused": board.verdict == "descriptive",
    }


def any_pair_differs(rng, seed):
    traffic = kinds.identical(rng)
    found = any(pair.significant for pair in board_of(traffic, seed).pairs)
    return naive_differ(traffic, combinations(range(kinds.MODELS), 2)), found


def unchanged_weeks(rng, seed):
    traffic = kinds.changed_mix(rng)
    last_week = traffic.columns["day"] > kinds.DAYS - 7
    orders = [naive_rates(traffic.where(week))[0].argsort() for week in (last_week, ~last_week)]
    movements = board_of(traffic, seed, trend_days=7).trend.movements
    assert len(movements) == kinds.MODELS
    return (orders[0] != orders[1]).any(), any(m.moved or m.overtook for m in movements)


def lost_sessions_caught(rng, seed):
    traffic = kinds.lost_sessions(rng)
    return naive_mismatch(traffic), board_of(traffic, seed).diagnostics[0].passed is False


def naive_mismatch(traffic):
    return chisquare(np.bincount(traffic.columns["model"])).pvalue < 0.001


def randomisation_alarm(rng, seed):
    traffic = kinds.identical_to_sticky_users(rng)
    test = board_of(traffic, seed, test=("0", "1")).randomisation
    return naive_differ(traffic, [(0, 1)]), test.p is not None and test.p <= ALPHA


ALARMS = {
    "Six identical models: any pair is called different": any_pair_differs,
    "Unchanged models, a new task mix: a move or a rank change is reported": unchanged_weeks,
    "Identical models, routed by user: the randomisation test rejects": randomisation_alarm,
    "One model loses 10% of its sessions: a mismatch is found": lost_sessions_caught,
}


#: These rows are run on two fifths of the trials.
SHORTER = {
    *(kinds.drift_in_periods, kinds.unlogged_drift, kinds.late_entrant, kinds.with_history),
    *(kinds.paired, randomisation_alarm, lost_sessions_caught),
}


def summarise(trials):
    mean = {key: np.mean([trial[key] for trial in trials], axis=0) for key in trials[0]}
    return mean | {"bias": np.abs(mean["error"] / mean["se"]).max(), "width": Z * mean["se"].mean()}


def measure(trials):
    """An interrupt keeps the trials so far. Seeds are the outer loop, as each has draws to make."""
    results = defaultdict(list)
    with suppress(KeyboardInterrupt):
        for seed in range(trials):
            for name, row in (COVERAGE | ALARMS).items():
                if row in SHORTER and seed >= 0.4 * trials:
                    continue
                rng = np.random.default_rng(seed)
                results[name].append(
                    row(rng, seed) if name in ALARMS else coverage_trial(row, seed)
                )
    return results


def tables(results):
    shares = ("naive", "coverage", "pairs", "ranks", "concentrated", "refused")
    yield "| Traffic | Trials | Naive | NIR | Pairs | Ranks | Concentrated | Refused | Bias | ± |"
    yield "|---" + "|--:" * 9 + "|"
    for name in COVERAGE:
        row = summarise(results[name])
        cells = [
            *(f"{row[key]:.1%}" for key in shares),
            f"{row['bias']:.2f}",
            f"{row['width']:.1%}",
        ]
        yield f"| {name} | {len(results[name])} | {' | '.join(cells)} |"
    yield "\n| How often | Trials | Naive | nirboard |\n|---|--:|--:|--:|"
    for name in ALARMS:
        naive, ours = np.mean(results[name], axis=0)
        yield f"| {name} | {len(results[name])} | {naive:.1%} | {ours:.1%} |"


if __name__ == "__main__":
    sys.stdout.write("\n".join(tables(measure(int(sys.argv[1]) if sys.argv[1:] else 500))) + "\n")
