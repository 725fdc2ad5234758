from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pytest

from benchmarks.alert_traffic import SHIPPED
from nirboard.monitor.measure.facts import Stretches
from nirboard.monitor.measure.queries import Sources, SparkTraffic
from nirboard.monitor.measure.tallies import BEFORE, FAILED_CALLS, RECENT, Ratio
from nirboard.monitor.scope import OTHER, Scope

END = datetime(2026, 3, 15, tzinfo=UTC)
COST = Ratio("cost")

#: In every session: kind, tool, command, call_id, and the cause of a failure.
STEPS = [
    ("tool_call", None, "ls", None, None),
    ("tool_result", None, None, None, "model"),
    ("tool_call", "edit", None, None, None),
    ("tool_result", None, None, None, None),
    ("tool_call", "edit", None, "refused", None),
    ("tool_result", None, None, "refused", "user"),
    ("tool_result", "edit", None, "orphan", None),
]


@pytest.fixture(scope="module")
def traffic(spark, settings):
    """Two users, with a session a day for 20 days. The oldest of the last week has a rare model."""
    sessions = [
        {
            "session": f"s{n}",
            "user_id": f"u{n % 2}",
            "task_id": f"t{n}",
            "model": "rare" if n == 6 else "ab"[n // 2 % 2],
            "scenario": "work",
            "started": END - timedelta(days=n),
            "cost": float(n),
        }
        for n in range(20)
    ]
    events = [
        dict(zip(("kind", "tool", "command", "call_id", "cause"), step, strict=True))
        | dict.fromkeys(("id", "revision", "seq", "batch", "line", "part"), n)
        | {"session": row["session"], "time": row["started"], "source": "log", "format": "native"}
        | {"thread": row["session"], "session_id": row["session"], "erased": False}
        for row in sessions
        for n, step in enumerate(STEPS)
    ]
    signals = [
        {
            "session": e["session"],
            "event": e["id"],
            "name": "tool_error",
            "rule": "r",
            "cause": cause,
        }
        for e in events
        if (cause := e.pop("cause"))
    ]
    frames = (spark.createDataFrame(pa.Table.from_pylist(r)) for r in (sessions, events, signals))
    few = SHIPPED.statistics.model_copy(update={"max_names": 2})
    alerts = SHIPPED.model_copy(update={"statistics": few})
    stretches = Stretches.up_to(END, SHIPPED.stretch)
    return SparkTraffic(Sources(*frames), stretches, [COST], alerts, settings.statistics)


def test_sessions_are_summed_by_stretch_and_rare_names_together(traffic):
    tally = traffic.tally(COST)
    sums = {cell.model: counts.top.sum(axis=1).tolist() for cell, counts in tally.items()}
    assert sums == {"a": [42, 10], "b": [28, 5], OTHER: [0, 6]}
    assert traffic.worst(COST, Scope("a"), 2.5, 1) == ["s5", "s4"]


def test_with_few_users_sessions_vary_but_users_are_still_counted(traffic):
    counts = traffic.tally(COST)[Scope("a", "work")]
    assert (counts.buckets(RECENT), counts.users(RECENT), traffic.least_users) == (4, 2, 2)


def test_results_find_their_tool_and_refusals_and_orphans_are_left_out(traffic):
    own = {c.tool: counts for c, counts in traffic.tally(FAILED_CALLS).items() if c.model == "a"}
    figures = {tool: (counts.size(BEFORE), counts.rate(BEFORE)) for tool, counts in own.items()}
    assert figures == {"(shell)": (4, 1), "edit": (4, 0)}
