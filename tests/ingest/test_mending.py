"""A lake takes things back: reads that failed, events that were mended or deleted, and sources."""

import gzip
import json
import tarfile
from contextlib import suppress
from datetime import UTC, datetime
from random import Random

import pytest

from nirboard import Project
from nirboard.errors import InputError
from nirboard.lake.tables import Lake
from nirboard.privacy.pages import register_page
from nirboard.review.labels import Label
from nirboard.review.table import add_labels
from tests import logs
from tests.command import everything_under, lake_of, nirboard
from tests.ingest.history import History, facts_of
from tests.released.make import FOLDER, KEY


def sessions(prefix, model, size, wins, *, day=0, **fields):
    return [
        event
        for n in range(size)
        for event in logs.session(
            f"{prefix}-{model}-{n}", model, success=n < wins, minute=1440 * day + n, **fields
        )
    ]


def rates(outcome):
    return {model: (row["raw"], row["sessions"]) for model, row in outcome.board().items()}


def stored(spark, home):
    return [row for row in lake_of(spark, home).collect("events") if row["kind"] != "rejected"]


def test_mended_events_replace_the_stored_ones(spark, tmp_path):
    def reply(name, **fields):
        plain = {"kind": "assistant", "model": "a", "cost_usd": 1, "time": logs.at(), "text": "Hi."}
        return plain | {"session_id": name, "track": "live"} | fields

    home, log = tmp_path / "home", tmp_path / "log.jsonl"
    project = Project(home, spark=spark)
    project.prepare(logs.write(log, [reply("model", event_id="e"), *map(reply, "ctw")]))
    ids = {row["id"] for row in stored(spark, home)}
    project.signals()

    mended = [reply("model", event_id="e", model="b"), reply("c", cost_usd=5)]
    mended += [reply("t", track="shadow"), reply("w", time=logs.at(days=1))]
    project.prepare(logs.write(log, mended))

    assert project.signals().scored == 4
    assert {row["id"] for row in stored(spark, home)} == ids
    found = {
        row["session"]: (row["model"], row["cost"], row["track"], row["started"].day)
        for row in lake_of(spark, home).collect("sessions")
    }
    assert found == {
        "model": ("b", 1, "live", 2),
        "c": ("a", 5, "live", 2),
        "t": ("a", 1, "shadow", 2),
        "w": ("a", 1, "live", 3),
    }


@pytest.mark.thorough
def test_a_failed_read_reaches_no_board_and_boards_name_their_sources(spark, tmp_path):
    home, ours, theirs = ("--home", tmp_path / "home"), tmp_path / "ours", tmp_path / "theirs"
    week = [*sessions("w1", "a", 10, 5), *sessions("w1", "b", 10, 7)]
    odd = [r | {"value": "so-so"} if r["kind"] == "outcome" else r for r in week[40:]]
    bad = logs.write(ours / "week1.jsonl", [*week[:40], *odd])
    nirboard("run", ours, *home, expect=3)
    assert stored(spark, tmp_path / "home") == []

    bad.unlink()
    week = [*sessions("w2", "a", 10, 5, day=7), *sessions("w2", "b", 10, 7, day=7)]
    logs.write(ours / "week2.jsonl", week)
    sound = nirboard("run", ours, *home, "--json")
    assert rates(sound) == {"a": (0.5, 10), "b": (0.7, 10)}
    assert sound.json["rejections"] == []

    logs.write(theirs / "log.jsonl", [*sessions("t", "c", 4, 1), *week[:4]])
    assert f"Sources: {ours}, {theirs}" in nirboard("run", theirs, *home).out
    alone = nirboard("leaderboard", *home, "--source", theirs, "--json")
    assert (rates(alone), alone.json["sources"]) == ({"a": (1, 1), "c": (0.25, 4)}, [str(theirs)])
    assert alone.json["counts"]["sessions_other_source"] == 19
    assert nirboard("reproduce", *home)
    assert "no such source" in nirboard("leaderboard", *home, "--source", "typo", expect=2).err

    dropped = nirboard("drop", ours, *home, "--json").json
    assert dropped == {"events": 76, "shared": 4, "sources": [str(theirs)]}
    assert len(lake_of(spark, tmp_path / "home").collect("sessions")) == 5
    assert "w2-b-3" not in everything_under(tmp_path / "home/lake/events")
    assert "holds nothing of that source" in nirboard("drop", ours, *home, expect=2).err

    [read] = nirboard("prepare", ours, *home, "--json").json["reads"]
    assert len(stored(spark, tmp_path / "home")) == 96
    assert "Dropped 76 events" in nirboard("drop", "--batch", read["batch"], *home).out


@pytest.mark.thorough
def test_a_table_loses_deleted_rows_and_none_that_are_filtered_or_expired(spark, tmp_path):
    home, table = tmp_path / "home", tmp_path / "raw"
    records = [
        *sessions("old", "a", 2, 1, day=-9),
        *(event for name in ("load", "prod", "staging") for event in sessions(name, "a", 3, 1)),
    ]
    rows = [(record["session_id"], json.dumps(record)) for record in records]
    spark.createDataFrame(rows, "sid string, payload string").write.format("delta").save(str(table))
    project = Project(home, spark=spark)
    project.prepare(table)

    spark.sql(f"DELETE FROM delta.`{table}` WHERE sid LIKE 'load%' OR sid LIKE 'old%'")
    [read] = project.prepare(table, where="sid LIKE 'prod%'", reread=True).reads

    assert read.records == 12
    events = stored(spark, home)
    assert {row["session_id"].split("-")[0] for row in events} == {"old", "prod", "staging"}

    project.prepare(table)
    mend = """payload = replace(payload, '"model": "a"', '"model": "b"')"""
    spark.sql(f"UPDATE delta.`{table}` SET {mend} WHERE sid = 'prod-a-1'")
    project.prepare(table)
    after = stored(spark, home)
    assert {row["id"] for row in after} == {row["id"] for row in events}
    assert [row["session_id"] for row in after if row["model"] == "b"] == ["prod-a-1"]


@pytest.mark.thorough
def test_pages_go_with_the_sessions_that_are_deleted_or_dropped(spark, tmp_path):
    home, ours, theirs = tmp_path / "home", tmp_path / "ours.jsonl", tmp_path / "theirs.jsonl"
    project, week = Project(home, spark=spark), sessions("ours", "a", 3, 1)
    project.prepare([logs.write(ours, week), logs.write(theirs, sessions("theirs", "a", 1, 1))])
    project.signals()
    for name in ("ours-a-0", "ours-a-1", "theirs-a-0"):
        register_page(home, logs.write(home / f"{name}.html", ["text"]), [name])

    logs.write(ours, [record for record in week if record["session_id"] != "ours-a-1"])
    project.prepare(ours, reread=True)
    assert {page.stem for page in home.glob("*.html")} == {"ours-a-0", "theirs-a-0"}

    project.drop([str(theirs)])
    assert {page.stem for page in home.glob("*.html")} == {"ours-a-0"}


@pytest.mark.thorough
def test_a_torn_file_is_held_back_and_odd_events_stop_nothing(spark, tmp_path):
    home, log = tmp_path / "home", tmp_path / "log.jsonl.gz"
    project = Project(home, spark=spark)
    whole = gzip.compress("\n".join(logs.lines(logs.trial(250))).encode())
    log.write_bytes(whole[: len(whole) // 8])
    [read] = project.prepare(log).reads
    assert (read.is_held, stored(spark, home)) == (True, [])

    first, call, result, outcome = logs.session("s", "a", success=True)
    call, result = call | {"command": "ls {\U000f02a2,main}"}, result | {"exit_code": 2}
    undated = {"kind": "api_error", "session_id": "s", "time": 0, "model": "a"}
    project.prepare(logs.write(tmp_path / "odd.jsonl", [first, call, result, outcome, undated]))
    assert project.signals().scored == 1
    [session] = lake_of(spark, home).collect("sessions")
    assert (session["started"], session["events"]) == (logs.START, 5)


@pytest.mark.thorough
def test_where_picks_whole_sessions_of_files_with_their_late_ratings(spark, tmp_path):
    home, folder = tmp_path / "home", tmp_path / "logs"
    project, where = Project(home, spark=spark), "repository = 'web' AND attributes.harness = 'pi'"
    web = logs.session("web", "a", success=True, attributes={"repository": "web"})
    web[1]["attributes"] = {"harness": "pi"}
    api = logs.session("api", "a", success=True, attributes={"repository": "api"})
    logs.write(folder / "1.jsonl", [*web[:2], *api, *logs.session("bare", "a", success=True)])
    project.prepare(folder, where=where)
    logs.write(folder / "2.jsonl", web[2:])
    project.prepare(folder, where=where)

    assert [row["session_id"] for row in stored(spark, home)] == ["web"] * 4
    with pytest.raises(InputError, match="pass the filter"):
        project.prepare(folder / "1.jsonl", where="session_id = 'none'")
    with pytest.raises(InputError, match="repo"):
        project.prepare(folder, where="repo = 'web'")


@pytest.mark.thorough
def test_a_mend_brings_back_no_erased_text_and_no_one_forgotten(spark, tmp_path):
    home, log = tmp_path / "home", tmp_path / "log.jsonl"
    (tmp_path / "team.yaml").write_text("privacy: {keep: none}")
    project, lake = Project(home, tmp_path / "team.yaml", spark), lake_of(spark, home)
    records = [*logs.session("kept", "a", success=True), *logs.session("gone", "a", success=True)]
    project.prepare(logs.write(log, records))
    project.signals()
    project.forget("person-gone")
    [turn] = [row["id"] for row in stored(spark, home) if row["kind"] == "user"]
    now = datetime.now(UTC)
    add_labels(lake, [Label(event=turn, session="kept", labelled_by="model", time=now, labels=[])])

    later = [record | {"time": record["time"].replace("03-02", "03-03")} for record in records]
    project.prepare(logs.write(log, later), reread=True)

    events = stored(spark, home)
    assert [(row["session_id"], row["time"].day) for row in events] == [("kept", 3)] * 4
    assert turn in {row["id"] for row in events}
    assert "List the files" not in everything_under(home)


@pytest.mark.thorough
def test_a_released_lake_that_reads_its_logs_again_equals_a_new_one(spark, tmp_path, monkeypatch):
    with tarfile.open(FOLDER / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.setenv("NIRBOARD_KEY", KEY)
    labelled = {row["event"] for row in lake_of(spark, tmp_path / "home").collect("labels")}

    def facts(home):
        Project(home, spark=spark).prepare(tmp_path / "logs")
        names = ("thread", "kind", "time", "model", "output_tokens", "revision")
        events = [row for row in stored(spark, home) if row["session_id"] != "erased"]
        return sorted(repr([row[name] for name in names]) for row in events)

    assert facts(tmp_path / "home") == facts(tmp_path / "new")
    assert labelled <= {row["id"] for row in stored(spark, tmp_path / "home")}


class Killed(BaseException):
    pass


class SparkDriver:
    """Runs each command after an attempt that may be killed at one of its first commits."""

    def __init__(self, spark, home, random):
        self.spark, self.home, self.random = spark, home, random
        self.project = Project(home, spark=spark)

    def read(self, folder, reread, only):
        where = only and f"session_id = '{only}'"
        self._attempt(lambda: self.project.prepare(folder, reread=reread, where=where), 1)
        return not self.project.prepare(folder, reread=reread, where=where).reads[0].is_held

    def drop(self, folder):
        self._attempt(lambda: self.project.drop(folder), self.random.choice([1, 2]), chance=1)
        self.project.drop(folder)

    def facts(self):
        names = ("text", "model", "cost_usd", "track", "time")
        return [facts_of(*map(row.get, names)) for row in stored(self.spark, self.home)]

    def _attempt(self, command, commits, chance=0.4):
        left = [commits]

        def dying(write):
            def then_die(*arguments, **options):
                write(*arguments, **options)
                left[0] -= 1
                if not left[0]:
                    raise Killed

            return then_die

        if self.random.random() < chance:
            with pytest.MonkeyPatch.context() as patch, suppress(Killed):
                for method in ("create", "append", "overwrite", "merge"):
                    patch.setattr(Lake, method, dying(getattr(Lake, method)))
                command()


@pytest.mark.thorough
def test_a_lake_that_is_killed_between_commits_always_equals_the_model(spark, tmp_path):
    random = Random(1)
    history = History(tmp_path, random, SparkDriver(spark, tmp_path / "home", random))
    for folder in history.folders:
        history.read(folder)
    changes = ["mend", "share", "delete", "rotate", "grow", "expire"]
    actions = ["fail", "read", "filtered", "reread", "drop", "read"]
    for change, action in zip(changes, actions, strict=True):
        history.step(change, action)
    history.step()
