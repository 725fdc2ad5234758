import pytest

from nirboard.errors import UnreadableError
from nirboard.formats.native import decode
from nirboard.formats.records import parse_record


@pytest.mark.parametrize(
    ("field", "given", "read"),
    [
        ("session_id", 17, "17"),
        ("session_id", 17.0, "17"),
        ("session_id", "007", "007"),
        ("session_id", "", None),
        ("session_id", "  ", None),
        ("text", "", ""),
        ("text", "[1]", "[1]"),
        ("exit_code", "-1", -1),
        ("seq", "9007199254740993", 9007199254740993),
        ("is_error", "False", False),
        ("is_error", 1, True),
        ("value", True, 1.0),
        ("track", "Shadow", "shadow"),
        ("arguments", {"b": 1, "a": [2]}, '{"a":[2],"b":1}'),
        ("arguments", "print(1)", "print(1)"),
        ("attributes", {"tier": 2, "beta": True, "gone": None}, {"tier": "2", "beta": "true"}),
        ("attributes", '{"team": "web"}', {"team": "web"}),
    ],
)
def test_a_field_is_read_in_its_ordinary_spellings(field, given, read):
    assert getattr(decode({"kind": "user", field: given}), field) == read


@pytest.mark.parametrize(
    ("field", "given"),
    [
        ("kind", "private words"),
        ("exit_code", "private words"),
        ("exit_code", 1.5),
        ("seq", 2**63),
        ("session_id", 1e22),
        ("session_id", True),
        ("text", {"private": "words"}),
        ("model", "private words " * 30),
        ("value", 4),
        ("probability", 0),
        ("probability", "NaN"),
        ("attributes", ["private words"]),
        ("time", "private words"),
    ],
)
def test_a_wrong_type_names_the_field_and_not_the_value(field, given):
    with pytest.raises(UnreadableError, match=f"^{field} is not") as raised:
        decode({"kind": "user", field: given})
    assert "private" not in raised.value.reason


def test_a_verdict_needs_a_value_and_every_record_a_kind():
    with pytest.raises(UnreadableError, match="feedback with no value"):
        decode({"kind": "feedback"})
    with pytest.raises(UnreadableError, match="no kind"):
        decode({"role": "user"})


def test_a_log_cannot_set_the_fields_that_the_lake_owns():
    event = decode({"kind": "user", "id": 5, "thread": "t", "reason": "r", "source": "s"})
    assert (event.id, event.thread, event.reason, event.source) == (0, None, None, None)


@pytest.mark.parametrize(
    ("data", "record"),
    [
        (rb'{"text": "cut \ud83d"}', {"text": "cut \ufffd"}),
        (b'{"cost_usd": NaN}', {"cost_usd": None}),
        (b'{"text": "a\tb"}', {"text": "a\tb"}),
    ],
)
def test_nearly_json_is_kept(data, record):
    assert parse_record(data) == record


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b'{"text": "ab', "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[1]", "not a JSON object"),
        (b"\x00\x00\x00\x00\x07{}", "framed"),
    ],
    ids=["torn", "deep", "array", "framed"],
)
def test_what_is_not_a_record_is_rejected(data, reason):
    with pytest.raises(UnreadableError, match=reason):
        parse_record(data)
