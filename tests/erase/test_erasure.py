"""Taking text out of a lake: forgetting, new redaction rules, retention and `keep: none`."""

import json

from nirboard.privacy import load_key
from nirboard.privacy.pages import register_page
from tests import logs
from tests.command import everything_under, lake_of, nirboard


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


def sessions(spark, home):
    return {row["session"]: row for row in lake_of(spark, home).collect("sessions")}


def test_forget_leaves_nothing_and_a_new_read_brings_nothing_back(spark, tmp_path):
    home = tmp_path / "home"
    rating = {"kind": "feedback", "request_id": "kims-first-r", "value": 1, "text": "okapi rating"}
    records = [
        *chat("kims-first", "kim", "okapi one", attributes={"topic": "okapi topic"}),
        *chat("kims-second", "kim", "okapi two"),
        *chat("kept", "lee", "zebra"),
        {"kind": "outcome", "session_id": "kept", "user_id": "kim", "value": 1, "text": "okapi"},
        {"kind": "user", "user_id": "lee", "time": logs.at(days=1), "text": "narwhal"},
        {"kind": "user", "user_id": "lee", "time": logs.at(days=2), "text": "another day"},
        rating,
    ]
    source = logs.write(tmp_path / "log.jsonl", records)
    nirboard("prepare", source, "--home", home)
    nirboard("signals", "--home", home)
    pages = [logs.write(folder / "page.html", ["okapi"]) for folder in (home, tmp_path)]
    for page in pages:
        register_page(home, page, ["kims-second"])
    assert "okapi one" in everything_under(home)

    gone = nirboard("forget", "kim", "--home", home, "--json")

    assert gone.json == {"sessions": 2, "events": 8, "pages_deleted": [str(pages[0])]}
    assert f"{pages[1]} shows their text" in gone.err
    left = everything_under(home)
    assert [word for word in ("okapi", "kims-", "zebra") if word in left] == ["zebra"]

    later = [rating | {"request_id": "kims-second-r"}, *chat("kims-third", "kim", "okapi three")]
    nirboard("prepare", logs.write(source, records + later), "--home", home)
    unnamed = {"session_id": "kims-third", "seq": 9, "kind": "user", "text": "okapi four"}
    nirboard("prepare", logs.write(tmp_path / "rest.jsonl", [unnamed]), "--home", home)
    first_day, second_day = sorted(sessions(spark, home).keys() - {"kept"})
    nirboard("forget", "--session", first_day, "--home", home)

    left = everything_under(home)
    assert [word for word in ("okapi", "kims-", "narwhal", "zebra") if word in left] == ["zebra"]
    assert sessions(spark, home).keys() == {"kept", second_day}
    assert {row["session"] for row in lake_of(spark, home).collect("tasks")} == {"kept", second_day}
    audited = map(json.loads, (home / "audit.jsonl").read_text().splitlines())
    assert [entry["sessions"] for entry in audited] == [2, 1]


def test_forgetting_no_one_is_an_error(spark, tmp_path):
    lake_of(spark, tmp_path).create(load_key(tmp_path).fingerprint)
    assert "nothing of that user" in nirboard("forget", "kim", "--home", tmp_path, expect=2).err


def test_a_new_rule_reaches_stored_events_and_their_ids(spark, tmp_path):
    home, lake = ("--home", tmp_path / "home"), lake_of(spark, tmp_path / "home")
    about = {"project": "Bluebird", "email": "kim@example.org"}
    source = logs.write(
        tmp_path / "log.jsonl", chat("Bluebird-1", "kim", "Bluebird", attributes=about)
    )
    nirboard("prepare", source, *home)
    nirboard("signals", *home)
    [before] = lake.collect("sessions")
    logs.write(tmp_path / "conf/redaction.yaml", ["terms: [Bluebird]"])

    assert nirboard("redact", *home, "--config", tmp_path / "conf", "--json").json["events"] == 3
    nirboard("prepare", source, *home, "--config", tmp_path / "conf")

    assert "Bluebird" not in everything_under(tmp_path / "home")
    assert lake.read("events").count() == 3
    [after] = lake.collect("sessions")
    for same in ("user_id", "confirmed", "fingerprint", "events"):
        assert after[same] == before[same]
    assert dict(after["attributes"])["email"] == dict(before["attributes"])["email"]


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


def test_retention_erases_only_what_is_old(spark, tmp_path):
    options = ("--home", tmp_path / "home", "--config", tmp_path / "team.yaml")
    logs.write(tmp_path / "team.yaml", ["privacy: {retention_days: 30}"])
    records = [*chat("old", "kim", "okapi", time="2020-01-01"), *chat("undated", "lee", "zebra")]
    nirboard("prepare", logs.write(tmp_path / "log.jsonl", records), *options)
    nirboard("signals", *options)

    left = everything_under(tmp_path / "home")
    assert [word for word in ("okapi", "zebra") if word in left] == ["zebra"]
    assert sessions(spark, tmp_path / "home")["old"]["confirmed"] == 1
