"""Two simulated weeks of sessions and calls, with as much noise as can be had without a change.

A few users send most of the traffic. Each has a standing bent to fail and a good or bad week,
and some sessions loop on one failing call. A failure costs money, success and corrections, so
one broken tool trips many rules.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property

import numpy as np
import pyarrow as pa

from nirboard.config import ConfigFiles
from nirboard.monitor.measure.facts import Facts, Stretches
from nirboard.monitor.measure.tallies import FAILED_CALLS, RECENT, Failures, tally_of
from nirboard.monitor.scope import Scope
from nirboard.monitor.settings import AlertSettings
from nirboard.stats import ArrowSessions, Columns, Metrics, leaderboard

SHIPPED = AlertSettings.shipped()
STATISTICS = ConfigFiles().settings().statistics
WATCHED = [rule.metric for rule in SHIPPED.standard.values() if rule.metric]
METRICS = ConfigFiles().load(Metrics, "metrics.yaml").only(WATCHED)
END = datetime(2026, 9, 15, tzinfo=UTC)

MODELS = np.array(["alder", "birch", "cedar", "damson"])
SCENARIOS = np.array(["coding", "work", "chat"])
TOOLS = np.array(["bash", "edit", "search", "crm", "calendar"])

#: Calls per session, by scenario and tool; and how often a call of each tool fails.
CALLS = np.array([[4, 2, 1, 0, 0], [0.5, 0.5, 1.5, 1.5, 0.5], [0, 0, 0.7, 0, 0.05]])
FAILS = np.array([0.1, 0.05, 0.03, 0.04, 0.02])

#: Each detector's firings per turn.
FIRINGS = {
    "confirmation": 0.1, "adoption": 0.05, "praise": 0.06, "complaint": 0.03, "repeat": 0.01,
}  # fmt: skip


@dataclass(frozen=True)
class Week:
    """What differs from an ordinary week. The mappings go from a `Scope` to a change in it."""

    failing: dict = field(default_factory=dict)  # a further chance that a call times out
    success: dict = field(default_factory=dict)  # added to the chance
    cost: dict = field(default_factory=dict)  # a factor
    praise: float = 1  # a factor
    volume: float = 1
    models: tuple = (0.4, 0.3, 0.2, 0.1)
    scenarios: tuple = (0.45, 0.3, 0.25)


ORDINARY = Week()


class Weeks:
    """The `Traffic` protocol, in memory."""

    least_users = STATISTICS.min_slice_users

    def __init__(self, sessions, seed, recent=ORDINARY, before=ORDINARY, end=END):
        self.end, self._rng = end, np.random.default_rng(seed)
        users = max(sessions // 5, 50)
        busy = np.minimum(1 + self._rng.pareto(1.2, users), 200)
        self._busy, self._bent = busy / busy.sum(), self._rng.lognormal(-0.125, 0.5, users)
        self._buckets = self._rng.integers(SHIPPED.statistics.buckets, size=users)
        weeks = [self._week(week, n, sessions) for n, week in enumerate((before, recent))]
        self.sessions, self.calls = (pa.concat_tables(both) for both in zip(*weeks, strict=True))
        self._tallies = {}

    def facts(self):
        columns = Columns(strata=("scenario",), user="user", time="started")
        sessions = ArrowSessions(self.sessions, columns)
        return Facts(
            clock=self.end,
            metrics=METRICS,
            board=leaderboard(sessions, METRICS, STATISTICS, window_end=self.end),
            oldest=self.end - timedelta(days=14),
            newest=self.end,
            stretches=Stretches.up_to(self.end, SHIPPED.stretch),
            traffic=self,
        )

    def tally(self, ratio):
        if ratio not in self._tallies:
            rows = self.calls if ratio == FAILED_CALLS else self.sessions
            self._tallies[ratio] = tally_of(rows, ratio, SHIPPED.statistics.buckets)
        return self._tallies[ratio]

    def failures(self):
        return self._failures

    def worst(self, ratio, scope, rate, direction):
        rows = self.sessions.to_pandas()
        rows = rows[(rows.stretch == RECENT) & _inside(scope, rows)]
        excess = direction * (rows[ratio.numerator] - rate * rows[ratio.denominator])
        return rows.session[excess.nlargest(5).index].tolist()

    @cached_property
    def _failures(self):
        counts, people = defaultdict(Counter), defaultdict(set)
        for row in self.calls.filter(self.calls["failures"].to_numpy() > 0).to_pylist():
            cell = Scope(row["model"], row["scenario"], row["tool"])
            kinds = {"time_limit": row["timeouts"], "usual": row["failures"] - row["timeouts"]}
            for kind in filter(kinds.get, kinds):
                counts[cell, kind, row["stretch"]][row["session"]] += kinds[kind]
                people[cell, kind, row["stretch"]].add(row["person"])
        return [
            Failures(*key, own.total(), frozenset(people[key]), [s for s, _ in own.most_common(5)])
            for key, own in counts.items()
        ]

    def _week(self, week, stretch, size):
        rng = self._rng
        size = rng.poisson(size * week.volume)
        user = rng.choice(len(self._busy), size, p=self._busy)
        model, scenario = (rng.choice(len(p), size, p=p) for p in (week.models, week.scenarios))
        age = (rng.random(size) + RECENT - stretch) * 7 * 86400e6
        keys = {
            "session": np.char.add(f"week{stretch}-", np.arange(size).astype(str)),
            "model": MODELS[model],
            "scenario": SCENARIOS[scenario],
            "stretch": np.full(size, stretch),
            "bucket": self._buckets[user],
            "person": self._buckets[user],
        }
        bent = (self._bent * rng.lognormal(-0.045, 0.3, len(self._bent)))[user]
        calls, failures, timeouts = self._calls(week, keys, scenario, bent * (1 + 0.15 * model))
        sessions = keys | self._outcomes(week, keys, bent, calls, failures)
        sessions |= {
            "user": user.astype(str),
            "started": (self.end.timestamp() * 1e6 - age).astype("datetime64[us]"),
        }
        row, tool = np.nonzero(calls)
        counts = {"calls": calls, "failures": failures, "timeouts": timeouts}
        by_tool = {name: values[row] for name, values in keys.items()} | {"tool": TOOLS[tool]}
        return pa.table(sessions), pa.table(by_tool | {k: v[row, tool] for k, v in counts.items()})

    def _calls(self, week, keys, scenario, bent):
        rng = self._rng
        calls = rng.poisson(CALLS[scenario] * rng.gamma(2, 0.5, (len(bent), 1)))
        chance = np.zeros(calls.shape)
        for scope, extra in week.failing.items():
            tools = np.isin(TOOLS, scope.tool or TOOLS)
            chance += extra * np.outer(_inside(scope, keys), tools)
        timeouts = rng.binomial(calls, chance)
        usual = rng.binomial(calls - timeouts, np.minimum(np.outer(bent, FAILS), 1))
        loops = (usual > 0) * (rng.random(calls.shape) < 0.02) * rng.geometric(0.1, calls.shape)
        return calls + loops, usual + timeouts + loops, timeouts

    def _outcomes(self, week, keys, bent, calls, failures):
        rng, size = self._rng, len(bent)
        hurt, rank = failures.any(axis=1), np.searchsorted(MODELS, keys["model"])
        chance = 0.75 - 0.1 * bent - 0.25 * hurt - 0.02 * rank
        chance += sum(change * _inside(scope, keys) for scope, change in week.success.items())
        cost = 0.01 * (1 + rank) * (1 + calls.sum(axis=1) + 2 * failures.sum(axis=1))
        for scope, factor in week.cost.items():
            cost *= np.where(_inside(scope, keys), factor, 1)
        turns, requests = 1 + rng.poisson(bent), 1 + calls.sum(axis=1)
        corrections = rng.binomial(turns, 0.05 + 0.15 * hurt)
        firings = FIRINGS | {"praise": FIRINGS["praise"] * week.praise}
        counted = {f"signal_counts.{name}": rng.binomial(turns, p) for name, p in firings.items()}
        return dict.fromkeys([*METRICS.columns, "sessions"], np.ones(size)) | counted | {
            "signal_counts.correction": corrections,
            "readable_follow_ups": turns,
            "reactions": turns,
            "corrections": corrections,
            "success": 1 * (rng.random(size) < chance),
            "cost": cost * rng.lognormal(0, 0.7, size),
            "shell_errors": failures[:, 0],
            "commands_finished": calls[:, 0],
            "unread_commands": np.zeros(size),
            "tool_errors": failures[:, 1:].sum(axis=1),
            "tools_finished": calls[:, 1:].sum(axis=1),
            "model_calls": requests,
            "api_errors": rng.binomial(requests, 0.01),
            "endangered": 1 * (rng.random(size) < 0.002 * bent),
        }  # fmt: skip


def _inside(scope, rows):
    inside = np.ones(len(rows["model"]), dtype=bool)
    for name, value in scope.only(["model", "scenario"]).named.items():
        inside &= rows[name] == value
    return inside
