import pytest

SESSION = "0b7e7c52-1111-4222-8333-444455556666"
HEADER = {"sessionId": SESSION, "projectHash": "ab", "startTime": "2026-05-01T10:00:00Z"}
SOURCE = "def total(basket): return sum(basket)"


def message(second, kind, content, **more):
    stamp = {"id": f"m{second}", "timestamp": f"2026-05-01T10:00:{second:02}Z"}
    return stamp | {"type": kind, "content": content} | more


def call(name, arguments, status="success", **response):
    result = [{"functionResponse": {"name": name, "response": response}}]
    return {"id": name, "name": name, "args": arguments, "status": status, "result": result}


def shell(output):
    return call("run_shell_command", {"command": "make"}, output=output)


def reply(second, *calls):
    tokens = {"input": 100, "cached": 40, "output": 10, "thoughts": 5}
    return message(
        second, "gemini", "On it", model="gemini-2.5-pro", tokens=tokens, toolCalls=calls
    )


QUOTED = [{"text": "\n--- Content from referenced files ---"}, {"text": SOURCE}]
ASKED = message(1, "user", [{"text": "Fix @a.py"}, *QUOTED])
EDITED = call("replace", {"new_string": SOURCE}, output=f"Ok. Here is the updated code:\n{SOURCE}")
DENIED = call("write_file", {}, "cancelled", error="[Operation Cancelled] Reason: User denied it.")
ANSWER = reply(2, EDITED, DENIED)
DOCUMENT = {"chat.json": HEADER | {"messages": [ASKED, ANSWER]}}
LINES = [
    HEADER,
    ASKED,
    {"$set": {"lastUpdated": "2026-05-01T10:00:01Z"}},
    ANSWER | {"tokens": None, "toolCalls": None},
    ANSWER,
    message(3, "user", EDITED["result"]),
    {"$rewindTo": "m3"},
]


@pytest.mark.parametrize("files", [DOCUMENT, {"a.jsonl": LINES}, DOCUMENT | {"a.jsonl": LINES}])
def test_a_document_and_its_lines_tell_the_same_session(read, files):
    counts, events = read(files)
    assert [event.text for event in events if event.kind == "user"] == ["Fix @a.py"]
    assert (counts.tool_calls, counts.interrupted, counts.tool_errors) == (2, 1, 0)
    assert (counts.tokens, counts.output_tokens, counts.has_cost) == (115, 15, 1)
    assert SOURCE not in repr(events)


@pytest.mark.parametrize(
    ("output", "code"),
    [
        ("Output: 2 passed\nProcess Group PGID: 7", 0),
        ("<untrusted_context>\nOutput: 2 passed\nExit Code: 2\n</untrusted_context>", 2),
        ("Command: make\nOutput: 2 passed\nError: (none)\nExit Code: 1\nSignal: (none)", 1),
        ("Output: 2 passed\nSignal: 9\nProcess Group PGID: 7", None),
    ],
)
def test_an_exit_code_is_taken_from_the_labels(read, output, code):
    _, events = read({"a.jsonl": [HEADER, ASKED, reply(2, shell(output))]})
    assert (events[-1].text, events[-1].exit_code) == ("2 passed", code)


def test_history_that_compression_logs_again_adds_no_turn(read):
    again = [message(4, "user", [{"text": "Fix @a.py"}]), message(5, "gemini", [{"text": "On it"}])]
    counts, _ = read({"a.jsonl": [*LINES, *again, message(6, "user", "Now the docs")]})
    assert counts.turns == 2


def test_a_sub_agent_joins_the_session_that_names_its_folder(read):
    header = HEADER | {"sessionId": "helper", "kind": "subagent"}
    work = [header, message(7, "user", "Look around"), reply(8, shell("Output: hi"))]
    counts, _ = read({"chats/a.jsonl": LINES, f"chats/{SESSION}/helper.jsonl": work})
    assert (counts.turns, counts.tokens) == (1, 230)
