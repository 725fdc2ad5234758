"""However a lake got its events, and wherever it was stopped, it ends up with the same rows."""

import pytest
from chispa import assert_df_equality
from pyspark.sql import functions as F

from nirboard.lake.tables import Lake
from tests import logs
from tests.command import lake_of, nirboard

pytestmark = pytest.mark.thorough

KEY = "one key for every lake in these tests"


def turn(kind, minute, **fields):
    return {"kind": kind, "user_id": "roamer", "time": logs.at(minutes=minute), **fields}


EARLY = [
    *logs.trial(8),
    {"kind": "user", "session_id": "rated", "seq": 1, "text": "Sort this list."},
    {"kind": "assistant", "session_id": "rated", "seq": 2, "model": "good", "request_id": "r1"},
    {"kind": "feedback", "request_id": "r2", "value": 1},
    {"kind": "assistant", "request_id": "r3", "model": "poor"},
    turn("user", 20, text="Draft the memo."),
    turn("assistant", 21, model="poor", text="Here it is."),
    turn("user", 70, text="Draft the other memo."),
    turn("assistant", 71, model="good", text="Here it is."),
    turn("user", 72, text="Perfect, great job!"),
]
LATE = [
    {"kind": "feedback", "request_id": "r1", "value": 1},
    {"kind": "assistant", "session_id": "awaited", "model": "poor", "request_id": "r2"},
    {"kind": "user", "session_id": "adopts", "request_id": "r3", "text": "Hello."},
    turn("user", 45, text="No, that's wrong."),  # bridges the gap between two sessions
    *logs.session("new", "good", success=True),
]


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def _one_key(monkeypatch):
    monkeypatch.setenv("NIRBOARD_KEY", KEY)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recovery")
    logs.write(folder / "logs/early.jsonl", EARLY)
    logs.write(folder / "logs/late.jsonl", LATE)
    return folder


@pytest.fixture(scope="module")
def clean(spark, folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NIRBOARD_KEY", KEY)
        return nirboard(
            "run", folder / "logs", "--home", folder / "clean", "--window", "all", "--json"
        )


def stop_after(table, *arguments):
    """Runs a command, and kills it as soon as it has committed to `table`."""

    def dying(write):
        def then_die(lake, name, *rest, **options):
            write(lake, name, *rest, **options)
            if ("creation" if write.__name__ == "create" else name) == table:
                raise Killed

        return then_die

    with pytest.MonkeyPatch.context() as patch:
        for method in ("create", "append", "overwrite", "replace"):
            patch.setattr(Lake, method, dying(getattr(Lake, method)))
        with pytest.raises(Killed):
            nirboard(*arguments)


def assert_same_tables(spark, home, reference):
    for table in ("events", "signals", "tasks", "sessions"):
        found, expected = (
            lake_of(spark, folder)
            .read(table)
            .drop("batch", "holders")
            .select(F.to_json(F.struct("*")))
            for folder in (home, reference)
        )
        assert_df_equality(found, expected, ignore_row_order=True)


def test_late_events_reach_their_sessions(spark, folder, clean):
    sessions = {row["session"]: row for row in lake_of(spark, folder / "clean").collect("sessions")}
    assert sessions["rated"]["success"] == sessions["awaited"]["success"] == 1
    assert sessions["adopts"]["model"] == "poor"
    [roamer] = [row for name, row in sessions.items() if name.startswith("user:")]
    assert (roamer["events"], roamer["corrected"], roamer["praised"]) == (6, 1, 1)


def test_a_first_run_stopped_after_each_commit_in_turn(spark, folder, clean, tmp_path):
    run = ("run", folder / "logs", "--home", tmp_path, "--window", "all", "--json")
    for table in (
        "creation",
        "events",
        "reads",
        "work",
        "scratch",
        "signals",
        "sessions",
        "boards",
        "pairs",
    ):
        stop_after(table, *run)
    assert not (tmp_path / "reports").exists()
    assert not lake_of(spark, tmp_path).exists("runs")
    stop_after("runs", *run)

    final = nirboard(*run).json

    assert len(list(tmp_path.glob("reports/*-*/index.html"))) == 2
    assert (final["rows"], final["counts"]) == (clean.json["rows"], clean.json["counts"])
    assert_same_tables(spark, tmp_path, folder / "clean")
    assert lake_of(spark, tmp_path).published("boards").count() == 2 * len(final["rows"])


def test_stages_alone_out_of_order_and_stopped_between_their_merges(spark, folder, clean, tmp_path):
    home = ("--home", tmp_path)
    for stage in ("leaderboard", "signals"):
        assert "no lake" in nirboard(stage, *home, expect=2).err
    nirboard("prepare", folder / "logs/early.jsonl", *home)
    assert nirboard("signals", *home, "--json").json["scored"] == 20
    stop_after("events", "prepare", folder / "logs/late.jsonl", *home)
    stop_after("scratch", "signals", *home)
    stop_after("signals", "signals", *home)

    final = nirboard("leaderboard", *home, "--window", "all", "--json")

    assert "5 sessions scored" in final.err
    assert (final.json["rows"], final.json["counts"]) == (clean.json["rows"], clean.json["counts"])
    assert_same_tables(spark, tmp_path, folder / "clean")


def test_other_rules_rescore_everything_even_if_abandoned_half_way(spark, folder, clean, tmp_path):
    home, lake = ("--home", tmp_path / "home"), lake_of(spark, tmp_path / "home")
    (tmp_path / "signals.yaml").write_text("signals: {praise: null}")
    nirboard("prepare", folder / "logs", *home)
    nirboard("signals", *home)

    stop_after("signals", "signals", *home, "--config", tmp_path)
    assert "praise" not in {row["name"] for row in lake.collect("signals")}
    stop_after("scratch", "signals", *home)

    nirboard("signals", *home)
    assert_same_tables(spark, tmp_path / "home", folder / "clean")
    assert nirboard("signals", *home, "--config", tmp_path, "--json").json["scored"] == 21
    assert nirboard("signals", *home, "--config", tmp_path, "--json").json["scored"] == 0
