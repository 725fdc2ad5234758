"""A model call's content in log records, alone or beside its span."""

import pytest

from tests.formats.logs.otlp import batch, record
from tests.formats.spans.test_counting import span, texts

CALL = {"id": "c1", "type": "function", "function": {"name": "bash", "arguments": '{"cmd": "ls"}'}}
MESSAGES = [
    {"role": "user", "content": "List the files."},
    {"role": "assistant", "tool_calls": [CALL]},
    {"role": "tool", "id": "c1", "content": "notes.txt"},
    {"role": "assistant", "content": "There is one."},
    {"role": "user", "content": "Thanks."},
    {"role": "assistant", "content": "You are welcome."},
]
FACTS = {
    "gen_ai.request.model": "model-a",
    "gen_ai.usage.output_tokens": 5,
    "gen_ai.conversation.id": "s1",
}
REPLIES = (1, 3, 5)


def ids(n):
    return {"traceId": f"t{n}", "spanId": f"call{n}"}


def details(n):
    content = {"gen_ai.input.messages": MESSAGES[:n], "gen_ai.output.messages": [MESSAGES[n]]}
    name = "gen_ai.client.inference.operation.details"
    return [record(n * 10 + 1, name, ids=ids(n), **FACTS, **content)]


def one_by_one(n):
    sent = [
        record(n * 10 + place / 8, f"gen_ai.{message['role']}.message", message, ids=ids(n))
        for place, message in enumerate(MESSAGES[:n])
    ]
    choice = {"index": 0, "message": {"content": MESSAGES[n].get("content")}}
    choice["tool_calls"] = MESSAGES[n].get("tool_calls")
    return [*sent, record(n * 10 + 1, "gen_ai.choice", choice, ids=ids(n))]


@pytest.mark.parametrize(
    ("logged", "has_spans"), [(details, False), (details, True), (one_by_one, True)]
)
def test_the_conversation_counts_once(read, logged, has_spans):
    spans = [span(f"call{n}", None, n * 10, trace=f"t{n}", lasts=2, **FACTS) for n in REPLIES]
    lines = [batch(entry) for n in REPLIES for entry in logged(n)]
    [session] = read(lines[::-1], spans if has_spans else []).sessions
    assert texts(session, "user") == ["List the files.", "Thanks."]
    assert texts(session, "assistant") == ["There is one.", "You are welcome."]
    assert texts(session, "tool_result") == ["notes.txt"]
    counts = session.counts
    assert (counts.model, counts.commands, counts.output_tokens) == ("model-a", 1, 15)
