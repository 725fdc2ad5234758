import json
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nirboard.config import ConfigFiles
from nirboard.formats import files, native
from nirboard.lake.tables import EVENT
from nirboard.local.decoder import Decoder, Decoding, RawRow
from nirboard.privacy import Key, RedactionRules
from nirboard.spark.arrow import to_batch
from tests import logs

RULES = ConfigFiles().load(RedactionRules, "redaction.yaml")
DECODER = Decoder(Decoding(Key(b"a key for the decoder's tests"), RULES, "excerpts"))
TURN = {"kind": "user", "session_id": "s", "seq": 1, "text": "hello"}


def decode(data, mapped=None):
    return list(DECODER.rows([RawRow(data, mapped, line=1)], source="raw"))


def row(record, **mapped):
    [event] = decode(json.dumps(record).encode(), json.dumps(mapped).encode() if mapped else None)
    return event


def read(path):
    source = ConfigFiles().settings().source
    return [event for chunk in files.split(path) for event in DECODER.file(chunk, source)]


def test_ids_never_change_between_releases():
    """If this fails, an upgraded lake would store every event a second time."""
    rating = {"kind": "feedback", "request_id": "r", "event_id": "e", "value": 1}
    records = [TURN, TURN | {"event_id": "e"}, rating, {"kind": "nonsense"}]
    assert [row(record).id for record in records] == [
        7515688534694628347,
        -1638077743526258325,
        -6405492317985257840,
        -1977584257580606172,
    ]


@pytest.mark.parametrize(
    "change", [{"cost_usd": 0.1}, {"ingested": "today"}, {"scenario": "chat"}, {"seq": "1"}]
)
def test_back_filling_makes_no_new_event(change):
    assert row(TURN | change).id == row(TURN).id


@pytest.mark.parametrize("change", [{"seq": 2}, {"text": "bye"}, {"session_id": "t"}])
def test_another_event_has_another_id(change):
    assert row(TURN | change).id != row(TURN).id


def test_turns_that_differ_only_in_a_secret_are_two_events():
    first, second = (row(TURN | {"text": logs.made_up_token() + end}) for end in "ab")
    assert first.text == second.text
    assert first.id != second.id


def test_a_producers_id_decides_within_its_session():
    logged = TURN | {"event_id": "1"}
    assert row(logged | {"text": "edited"}).id == row(logged).id
    assert row(logged | {"session_id": "t"}).id != row(logged).id


def test_an_edited_rating_is_a_new_event():
    rating = {"kind": "feedback", "session_id": "s", "event_id": "1", "value": 1}
    assert row(rating | {"value": 0}).id != row(rating).id


def test_a_thread_is_the_session_else_the_user_else_the_request():
    both = {"user_id": "kim", "time": logs.at(), "request_id": "r"}
    assert row({"kind": "user", "session_id": "s", **both}).thread == "s"
    by_user = row({"kind": "user", **both})
    assert by_user.thread == f"user:{by_user.user_id}"
    assert "kim" not in by_user.thread
    assert row({"kind": "feedback", "value": 1, **both}).thread == "request:r"
    assert "no session_id" in row({"kind": "user", "user_id": "kim"}).reason


def test_a_mapped_field_wins():
    assert row(TURN, session_id="mapped").session_id == "mapped"


def test_a_rejected_line_has_a_place_and_no_text_and_is_the_same_in_a_copy(tmp_path):
    records = [TURN, '{"text": "private words', TURN | {"seq": 2}, '{"text": "private words']
    original = read(logs.write(tmp_path / "a.jsonl", records))
    copy = read(logs.write(tmp_path / "elsewhere/b.jsonl", records))

    assert [event.kind for event in original] == ["user", "rejected", "user", "rejected"]
    assert (original[1].line, original[1].reason) == (2, "not valid JSON")
    assert "private" not in str(asdict(original[1]))
    assert [event.id for event in copy] == [event.id for event in original]
    assert original[1].id != original[3].id


def test_a_rejected_row_is_the_same_after_back_filling():
    bad = TURN | {"seq": "first"}
    assert (
        row(bad | {"ingested": 1}).id == row(bad | {"ingested": 2}).id != row(bad | {"text": ""}).id
    )


@pytest.mark.parametrize("field", ["text", "arguments", "attributes"])
def test_a_field_nested_just_within_the_limit_is_one_rejection(field):
    data = f'{{"kind": "user", "session_id": "s", "{field}": {"[" * 1020 + "]" * 1020}}}'
    [event] = decode(data.encode())
    assert event.reason.startswith(f"{field} is not")


def test_each_item_of_an_array_in_a_row_is_read_or_rejected_by_itself():
    events = decode(json.dumps([TURN, 5, 5, TURN | {"seq": 2}]).encode())
    assert [event.kind for event in events] == ["user", "rejected", "rejected", "user"]
    assert [event.part for event in events] == [0, 1, 2, 3]
    assert all(event.ends_record for event in events)
    assert len({event.id for event in events}) == 4
    assert events[0].id == row(TURN).id


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.dictionaries(st.sampled_from(sorted(native.FIELDS)), JSON, max_size=2), st.binary())
def test_no_record_can_fail_its_batch(fields, noise):
    events = [row(TURN | fields), *decode(noise)]
    assert to_batch(events, EVENT).num_rows == 2


def test_a_user_taken_from_the_path_is_not_stored_with_it(tmp_path):
    source = ConfigFiles().settings({"source": {"user_from": "/people/([^/]+)/"}}).source
    [chunk] = files.split(logs.write(tmp_path / "people/kim/log.jsonl", [TURN]))
    [event] = DECODER.file(chunk, source)
    assert event.user_id.startswith("user-")
    assert event.source.endswith("/people/[REDACTED:user]/log.jsonl")


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        ("usage", {"output_tokens": 100}, {"output_tokens": 900}),
        ("meta", {"task_id": "t"}, {"assigned_model": "a"}),
    ],
)
def test_events_with_no_text_differ_by_what_they_say(kind, first, second):
    same = {"kind": kind, "session_id": "s", "time": logs.at()}
    assert row(same | first).id != row(same | second).id


def test_a_placeholder_identifies_no_one():
    event = row(TURN | {"session_id": "None", "user_id": "default_user_id", "request_id": "r"})
    assert (event.thread, event.user_id) == ("request:r", None)


def test_a_user_id_is_hidden_in_attributes_nested_json_and_partition_folders(tmp_path):
    nested = {"user_id": "zoltanq", "pw": "hunter2hunter2", "plan": "pro"}
    record = TURN | {
        "user_id": "zoltanq",
        "attributes": {"who": "zoltanq", "context": nested},
        "arguments": {"body": json.dumps(nested)},
    }
    [event] = read(logs.write(tmp_path / "user_id=zoltanq/log.jsonl", [record]))
    stored = str(asdict(event))
    assert [word for word in ("zoltanq", "hunter2", "pro") if word in stored] == ["pro"]
    assert event.attributes["who"] == json.loads(event.attributes["context"])["user_id"]


def test_a_cloud_account_in_a_models_name_is_not_stored():
    arn = "arn:aws:bedrock:us-west-2:" + "4" * 12 + ":application-inference-profile/k7x"
    event = row(TURN | {"kind": "assistant", "model": arn, "assigned_model": f"bedrock/{arn}"})
    assert (event.model, event.assigned_model) == ("k7x", "bedrock/k7x")
