"""One session may have a million events, so scoring must not keep what it has read."""

import gc
import sys
from collections import deque

import pytest

from nirboard.config import ConfigFiles
from nirboard.events import Event
from nirboard.formats import assembly
from nirboard.formats.requests import settling
from nirboard.local.scoring import Scoring, SessionReader
from nirboard.privacy import RedactionRules
from nirboard.signals import Specification


@pytest.fixture(scope="module")
def reader():
    files = ConfigFiles()
    rules = files.load(RedactionRules, "redaction.yaml")
    return SessionReader(Scoring(files.load(Specification, "signals.yaml"), rules))


@pytest.fixture(autouse=True)
def short_memories(monkeypatch):
    monkeypatch.setattr(assembly, "_VERDICTS_KEPT", 20)
    monkeypatch.setattr(settling, "_REMEMBERED", 20)


def struggle(n):
    yield Event(kind="user", text=f"No, that is wrong. Rename field{n} in module{n}.")
    yield Event(kind="assistant", text=f"Renaming field{n}.", model=f"model-{n % 3}")
    yield Event(kind="tool_call", call_id=f"{n}", command=f"cat file{n}")
    yield Event(kind="tool_result", call_id=f"{n}", exit_code=1, text=f"cat: file{n}: No such file")


def unanswered_calls(n):
    yield Event(kind="tool_call", call_id=f"{n}", tool="search", attributes={f"name{n}": "x"})


def ratings(n):
    yield Event(kind="feedback", event_id=f"{n}", time=n, value=1.0)


def requests(n):
    fields = {"format": "litellm", "request_id": f"request-{n}"}
    yield Event(kind="assistant", text="Done.", **fields)
    yield Event(kind="usage", output_tokens=1, hints={"call": "1"}, **fields)


@pytest.mark.parametrize("step", [struggle, unanswered_calls, ratings, requests])
def test_state_stops_growing(reader, step):
    blocks = {}

    def events():
        for n in range(1001):
            if n in (600, 1000):
                gc.collect()
                sys._clear_type_cache()  # it holds on to the names of attributes
                blocks[n] = sys.getallocatedblocks()
            yield from step(n)

    deque(reader.score("s", events(), {next(step(0)).format or "native"}), maxlen=0)
    assert blocks[1000] - blocks[600] < 100  # one object kept for each step would make it 400


def test_no_verdict_is_lost_when_the_oldest_are_let_go(reader):
    events = [event for n in range(100) for event in ratings(n)]
    events.append(Event(kind="feedback", event_id="99", time=100, value=0.0))
    *seen, counts = reader.score("s", events, {"native"})
    assert [event.event_id for event, _ in seen] == [f"{n}" for n in range(100)]
    assert (counts.success, counts.verdict_source) == (0, "feedback")
