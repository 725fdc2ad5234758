"""Taking text out of a lake: forgetting, new redaction rules, retention and `keep: none`."""

import json
from unittest.mock import Mock

import pytest

from nirboard.errors import InputError
from nirboard.lake.tables import Lake
from nirboard.pipeline import erasure
from nirboard.privacy import load_key
from nirboard.privacy.pages import register_page
from nirboard.spark.session import configured
from tests import logs
from tests.command import everything_under, lake_of, nirboard

DELETION_VECTORS = "spark.databricks.delta.properties.defaults.enableDeletionVectors"


def chat(name, user, words, **fields):
    turns = [
        {"kind": "user", "text": f"Tell me about {words}.", "user_id": user},
        {
            "kind": "assistant",
            "text": f"All about {words}.",
            "model": "a",
            "request_id": f"{name}-r",
        },
        {"kind": "user", "text": "Perfect, that works now."},
    ]
    return [{"session_id": name, "seq": n, **turn, **fields} for n, turn in enumerate(turns)]


def words_in(folder, *words):
    everything = everything_under(folder)
    return [word for word in words if word in everything]


def sessions(spark, home):
    return {row["session"]: row for row in lake_of(spark, home).collect("sessions")}


def test_forget_leaves_nothing_and_a_new_read_brings_nothing_back(spark, tmp_path):
    home = tmp_path / "home"
    rating = {"kind": "feedback", "request_id": "kims-first-r", "value": 1, "text": "okapi rating"}
    kim, shouted = "kim@example.org", "KIM@Example.org"
    records = [
        *chat("kims-first", kim, "okapi one", attributes={"topic": "okapi topic"}),
        *chat("kims-second", shouted, "okapi two"),
        *chat("named-late", None, "quokka"),
        *chat("rated", None, "yak"),
        {"kind": "feedback", "session_id": "rated", "user_id": kim, "value": 1, "text": "okapi"},
        *chat("kept", "lee", "zebra"),
        {"kind": "outcome", "session_id": "kept", "user_id": kim, "value": 1, "text": "okapi"},
        {"kind": "user", "user_id": "lee", "time": logs.at(days=1), "text": "narwhal"},
        {"kind": "user", "user_id": "lee", "time": logs.at(days=2), "text": "another day"},
        rating,
    ]
    source = logs.write(tmp_path / "log.jsonl", records)
    with configured(spark, {DELETION_VECTORS: "true"}):
        nirboard("prepare", source, "--home", home)
        nirboard("signals", "--home", home)
    pages = [logs.write(folder / "page.html", ["okapi"]) for folder in (home, tmp_path)]
    for page in pages:
        register_page(home, page, ["kims-second"])
    assert "okapi one" in everything_under(home)

    gone = nirboard("forget", "Kim@example.ORG", "--home", home, "--json")

    assert gone.json == {
        "sessions": 2,
        "events": 9,
        "pages_deleted": [str(pages[0])],
        "pages_elsewhere": [str(pages[1])],
    }
    assert f"{pages[1]} shows erased text" in gone.err
    assert words_in(home, "okapi", "kims-", "zebra", "yak", "quokka") == ["zebra", "yak", "quokka"]

    later = [rating | {"request_id": "kims-second-r"}, *chat("kims-third", kim, "okapi three")]
    later.append(
        {"session_id": "named-late", "seq": 9, "kind": "user", "text": "Hi", "user_id": kim}
    )
    nirboard("prepare", logs.write(source, records + later), "--home", home)
    unnamed = {"session_id": "kims-third", "seq": 9, "kind": "user", "text": "okapi four"}
    nirboard("prepare", logs.write(tmp_path / "rest.jsonl", [unnamed]), "--home", home)
    nirboard("signals", "--home", home)
    assert words_in(home, "quokka", "named-late") == []
    first_day, second_day = sorted(sessions(spark, home).keys() - {"kept", "rated"})
    nirboard("forget", "--session", first_day, "--home", home)

    assert words_in(home, "okapi", "kims-", "narwhal", "zebra") == ["zebra"]
    assert sessions(spark, home).keys() == {"kept", "rated", second_day}
    with_tasks = {row["session"] for row in lake_of(spark, home).collect("tasks")}
    assert with_tasks == {"kept", "rated", second_day}
    audited = map(json.loads, (home / "audit.jsonl").read_text().splitlines())
    assert [entry["sessions"] for entry in audited] == [2, 1, 1]


@pytest.mark.thorough
def test_forgetting_no_one_is_an_error(spark, tmp_path):
    lake_of(spark, tmp_path).create(load_key(tmp_path).fingerprint)
    assert "nothing of that user" in nirboard("forget", "kim", "--home", tmp_path, expect=2).err


@pytest.mark.thorough
def test_a_forget_that_is_cut_short_or_refused_its_vacuum_is_finished_later(
    spark, tmp_path, monkeypatch
):
    home, export = tmp_path / "home", logs.write(tmp_path / "export.jsonl", ["okapi"])
    records = [*chat("hers", "kim", "okapi"), *chat("his", "lee", "zebra")]
    nirboard("prepare", logs.write(tmp_path / "log.jsonl", records), "--home", home)
    register_page(home, export, ["hers"])
    with (home / "pages.jsonl").open("a") as register:
        register.write('{"page": "torn')

    with monkeypatch.context() as patch:
        patch.setattr(erasure, "update_signals", Mock(side_effect=KeyboardInterrupt))
        nirboard("forget", "kim", "--home", home, expect=130)
    with monkeypatch.context() as patch:
        patch.setattr(Lake, "vacuum", Mock(side_effect=InputError("CONFIG_NOT_AVAILABLE")))
        refused = nirboard("forget", "kim", "--home", home, expect=2)
    assert "the erasure is not finished" in refused.err
    assert words_in(home, "okapi") == ["okapi"]

    assert str(export) in nirboard("forget", "kim", "--home", home).err
    assert words_in(home, "okapi", "zebra") == ["zebra"]


@pytest.mark.thorough
def test_a_new_rule_reaches_stored_events_and_their_ids(spark, tmp_path):
    home, lake = ("--home", tmp_path / "home"), lake_of(spark, tmp_path / "home")
    about = {"project": "Bluebird", "email": "kim@example.org"}
    code = "```\n" + "width = 12\n" * 600 + "```"
    records = chat("Bluebird-1", "kim", f"Bluebird\n{code}\n", attributes=about)
    source = logs.write(tmp_path / "log.jsonl", records)
    whole = logs.write(tmp_path / "whole.yaml", ["privacy: {keep: full}"])
    nirboard("prepare", source, *home, "--config", whole)
    nirboard("signals", *home)
    [before] = lake.collect("sessions")
    logs.write(tmp_path / "conf/redaction.yaml", ["terms: [Bluebird]"])

    assert nirboard("redact", *home, "--config", tmp_path / "conf", "--json").json["events"] == 3
    more = {"session_id": "Bluebird-1", "seq": 3, "kind": "user", "text": f"Bluebird\n{code}"}
    nirboard("prepare", logs.write(source, [*records, more]), *home)  # under what it remembers

    assert "Bluebird" not in everything_under(tmp_path / "home")
    assert sum(code in event["text"] for event in lake.collect("events")) == 3
    assert lake.read("events").count() == 4
    [after] = lake.collect("sessions")
    for same in ("user_id", "confirmed", "fingerprint", "events"):
        assert after[same] == before[same]
    assert dict(after["attributes"])["email"] == dict(before["attributes"])["email"]


@pytest.mark.thorough
def test_erased_text_keeps_its_signals_through_new_rules_and_late_events(spark, tmp_path):
    home = tmp_path / "home"
    options = ("--home", home, "--config", tmp_path / "conf", "--json")
    records = [*chat("quiet", "kim", "okapi"), *chat("rated", "lee", "okapi")]
    source = logs.write(tmp_path / "log.jsonl", records)
    logs.write(tmp_path / "conf/nirboard.yaml", ["privacy: {keep: none}"])
    nirboard("prepare", source, *options)
    nirboard("signals", *options)
    before = sessions(spark, home)
    assert (before["rated"]["confirmed"], before["rated"]["praised"]) == (1, 1)
    assert "okapi" not in everything_under(home)

    logs.write(tmp_path / "conf/signals.yaml", ["signals: {adoption: null}"])
    thumb = {"kind": "feedback", "session_id": "rated", "value": 0, "text": "narwhal"}
    nirboard("prepare", logs.write(source, [*records, thumb]), *options)
    assert nirboard("signals", *options).json["scored"] == 1

    after = sessions(spark, home)
    assert after["quiet"] == before["quiet"]
    assert (after["rated"]["success"], after["rated"]["verdict_source"]) == (0, "feedback")
    for same in ("signal_counts", "scenario", "turns", "tasks", "opening_words"):
        assert after["rated"][same] == before["rated"][same]
    assert "narwhal" not in everything_under(home)


@pytest.mark.thorough
def test_retention_erases_only_what_is_old(spark, tmp_path):
    options = ("--home", tmp_path / "home", "--config", tmp_path / "team.yaml")
    logs.write(tmp_path / "team.yaml", ["privacy: {retention_days: 30}"])
    records = [*chat("old", "kim", "okapi", time="2020-01-01"), *chat("undated", "lee", "zebra")]
    nirboard("prepare", logs.write(tmp_path / "log.jsonl", records), *options)
    for session, word in (("old", "okapi"), ("undated", "zebra")):
        page = logs.write(tmp_path / f"home/evidence/{session}.html", [word])
        register_page(tmp_path / "home", page, [session])
    nirboard("signals", "--home", tmp_path / "home")  # under what it remembers

    assert words_in(tmp_path / "home", "okapi", "zebra") == ["zebra"]
    assert [page.name for page in page.parent.iterdir()] == ["undated.html"]
    assert sessions(spark, tmp_path / "home")["old"]["confirmed"] == 1
