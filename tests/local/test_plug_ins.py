"""A team's own reader: the documented one, and ones that misbehave."""

import re
import sys
from dataclasses import asdict
from pathlib import Path
from types import ModuleType

import pytest

from nirboard.config import ConfigFiles
from nirboard.errors import UnreadableError
from nirboard.events import Event
from nirboard.formats.reader import Reader
from nirboard.local.inspection import inspect_files
from nirboard.local.scoring import READER_FAULT
from tests import logs

MANUAL = (Path(__file__).parents[2] / "docs/guides/readers.md").read_text(encoding="utf-8")


def block(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def inspect_with(tmp_path, monkeypatch):
    def run(members, records):
        module = ModuleType("helpdesk")
        vars(module).update(members)
        monkeypatch.setitem(sys.modules, "helpdesk", module)
        (tmp_path / "own.yaml").write_text(block("yaml"))
        log = logs.write(tmp_path / "log.jsonl", records)
        return inspect_files([log], ConfigFiles.at(tmp_path / "own.yaml"))

    return run


def reader(decode, recognises=lambda record: record["odd"] is not None, **options):
    return {"READER": Reader(name="odd", recognises=recognises, decode=decode, **options)}


def test_the_documented_reader_works(inspect_with):
    members = {}
    exec(block("python"), members)
    [session] = inspect_with(members, block("json").splitlines()).sessions
    counts = session.counts
    assert (counts.model, counts.turns, counts.output_tokens) == ("gpt-5", 2, 65)
    assert counts.corrected


def fail(error):
    raise error


ODD = [
    lambda: fail(RuntimeError("private words")),
    lambda: fail(UnreadableError(logs.made_up_token())),
    lambda: None,
    lambda: ["private words"],
    lambda: [Event(kind=None, session_id="s")],
    lambda: [Event(kind="user", thread=5)],
    lambda: [Event(kind="user", session_id="s", hints={1: "private words"})],
    lambda: [Event(kind="user", session_id="s", arguments=object())],
    lambda: [Event(kind="user", session_id="s", time=float("nan"))],
    lambda: [Event(kind="user", session_id="s", output_tokens="private words")],
]


def test_whatever_decode_does_costs_one_record_and_quotes_nothing(inspect_with):
    records = [{"odd": n} for n in range(len(ODD))] + logs.session("s", "a", success=True)
    found = inspect_with(reader(lambda record: ODD[record["odd"]]()), records)
    assert [event.line for event in found.rejected] == list(range(1, len(ODD) + 1))
    assert len(found.sessions[0].events) == 4
    stored = str([asdict(event) for event in found.rejected])
    assert "private" not in stored
    assert logs.made_up_token() not in stored


@pytest.mark.parametrize(
    "settle", [lambda event: {}[event.text], lambda event: event.text], ids=["raises", "no-event"]
)
def test_a_session_that_cannot_be_assembled_counts_for_no_model(inspect_with, settle):
    def decode(record):
        return [Event(kind="assistant", session_id="odd", assigned_model="a", text=record["odd"])]

    def assemble(events):
        yield next(iter(events))
        yield from map(settle, events)

    records = [{"odd": "hello"}, {"odd": "private"}, *logs.session("s", "a", success=True)]
    odd, sound = (
        one.counts for one in inspect_with(reader(decode, assemble=assemble), records).sessions
    )
    assert (odd.model, sound.model) == (None, "a")
    assert odd.attributes[READER_FAULT].endswith("Error")
    assert "private" not in str(odd)


def test_an_array_is_first_offered_whole(inspect_with):
    def decode(record):
        return [Event(kind="user", session_id="s", text=f"{len(record['$items'])} items \ud83d")]

    whole = reader(decode, recognises=lambda record: "$items" in record)
    found = inspect_with(whole, ["[", ' {"a": 1},', ' {"a": 2},', ' {"a": '])
    assert [event.text for event, _ in found.sessions[0].events] == ["2 items \ufffd"]
    assert [event.line for event in found.rejected] == [4]


def test_a_call_in_a_rejected_record_still_shows_its_result_to_be_a_secret(inspect_with):
    call = {"kind": "tool_call", "session_id": "s", "call_id": "1", "command": "gh auth token"}
    result = call | {"kind": "tool_result", "command": None, "text": "plum-otter", "is_error": True}
    of_no_session = {"kind": "usage", "input_tokens": 3}
    found = inspect_with(
        reader(lambda record: [Event(**fields) for fields in record["odd"]]),
        [{"odd": [call, of_no_session]}, {"odd": [result]}],
    )
    assert "plum-otter" not in repr(found.sessions)
    assert "[REDACTED:secret]" in repr(found.sessions)
