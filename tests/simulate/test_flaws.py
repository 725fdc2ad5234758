"""From raw logs with a planted flaw, a board finds the truth or refuses to call itself causal."""

from datetime import datetime

import pyarrow as pa
import pytest

from nirboard.board.build import columns_of
from nirboard.board.metric_specs import parse_metrics
from nirboard.config import ConfigFiles
from nirboard.local.inspection import inspect_files
from nirboard.signals import Session
from nirboard.simulate import Simulation
from nirboard.spark.arrow import schema_of, to_batch
from nirboard.stats import ArrowSessions, leaderboard
from nirboard.time_range import microseconds
from tests import logs
from tests.simulate.test_truth import changed_world
from tests.stats.boards import check, rows

SETTINGS = ConfigFiles().settings()
SESSIONS = 6000
#: Many people and no scripts, in scenarios that are common enough for a flaw to bend the raw rates.
WORLD = changed_world(
    {
        "habits": {"scripts": 0, "sessions_per_person": 3},
        "scenarios": {"coding": {"share": 0.45}, "work": {"share": 0.3}, "chat": {"share": 0.25}},
    }
)

FLAWS = pytest.mark.parametrize(
    ("flaw", "verdict", "failed"),
    [
        ("simpson", "adjusted", None),
        ("ramp", "randomised", None),
        ("late-entrant", "randomised", None),
        ("unlogged-ramp", "descriptive", "balance"),
        ("lost-sessions", "descriptive", "sample_ratio"),
    ],
)


def assert_found_or_refused(sessions, simulation, verdict, failed):
    table = pa.table(to_batch(sessions, schema_of(Session, times=["started", "ended"])))
    source = ArrowSessions(table, columns_of(SETTINGS.board))
    board = leaderboard(
        source, parse_metrics(["success=confirmed"]), SETTINGS.statistics, design="randomised"
    )
    found, truth = rows(board), simulation.truth().nir["confirmed_rate"]
    assert board.verdict == verdict
    if failed:
        assert check(board, failed).passed is False
        return
    assert all(
        abs(found[model].nir - nir) < 3 * found[model].nir_se for model, nir in truth.items()
    )
    best = found["juniper-3"]
    assert best.status == ("provisional" if simulation.flaw == "late-entrant" else "ranked")
    if simulation.flaw != "late-entrant":
        raw_nir = best.raw * len(found) / sum(row.raw for row in found.values()) - 1
        assert raw_nir < best.nir - best.nir_se


@pytest.mark.thorough
@FLAWS
def test_from_raw_logs(tmp_path, flaw, verdict, failed):
    simulation = Simulation(SESSIONS, 0, WORLD, flaw, rated=1)
    inspected = inspect_files([logs.write(tmp_path / "raw.jsonl", simulation.records())])
    assert_found_or_refused([s.counts for s in inspected.sessions], simulation, verdict, failed)


@FLAWS
def test_from_the_logged_verdicts_alone(monkeypatch, flaw, verdict, failed):
    """The same sessions without their conversations, which take nearly all of the time."""

    def play(self, *, success):
        self.transcript.verdict("outcome", int(success))

    monkeypatch.setattr("nirboard.simulate.conversation.Conversation.play", play)
    simulation = Simulation(SESSIONS, 0, WORLD, flaw, rated=1)
    sessions = [
        Session(
            session=record["session_id"],
            model=record["assigned_model"],
            user_id=record.get("user_id"),
            scenario=record["scenario"],
            probability=record.get("probability"),
            started=microseconds(datetime.fromisoformat(record["time"])),
            confirmed=record["value"],
        )
        for record in simulation.records()
    ]
    assert_found_or_refused(sessions, simulation, verdict, failed)
