SESSION = "0b7e7c52-1111-4222-8333-444455556666"
SOURCE = "def total(basket): return sum(basket)"


def entry(second, role, content, **more):
    stamp = {"id": f"e{second}", "parentId": None, "timestamp": f"2026-05-01T10:00:{second:02}Z"}
    return stamp | {"type": "message", "message": {"role": role, "content": content} | more}


def step(second, name, arguments, output, *, is_error=False):
    call = {"type": "toolCall", "id": name, "name": name, "arguments": arguments}
    usage = {"input": 10, "output": 5, "cacheRead": 20, "cost": {"total": 0.25}}
    return [
        entry(second, "assistant", [call], model="gpt-5", usage=usage),
        entry(second + 1, "toolResult", output, toolCallId=name, toolName=name, isError=is_error),
    ]


HEADER = {"type": "session", "id": SESSION, "timestamp": "2026-05-01T10:00:00Z", "cwd": "/srv/shop"}
ENTRIES = [
    entry(1, "user", "Fix the total"),
    *step(2, "read", {"path": "a.py"}, SOURCE),
    *step(4, "bash", {"command": "make"}, "no\n\nCommand exited with code 2", is_error=True),
    entry(6, "assistant", [], model="gpt-5", stopReason="error", errorMessage="Overloaded"),
    entry(7, "assistant", [], model="gpt-5", stopReason="aborted"),
    entry(8, "bashExecution", None, command="ls"),
]


def test_a_session_is_read(read):
    counts, events = read({"a.jsonl": [HEADER, *ENTRIES]})
    assert [event.exit_code for event in events if event.kind == "tool_result"] == [None, 2]
    assert (counts.turns, counts.commands, counts.api_errors, counts.interrupted) == (1, 1, 1, 1)
    assert (counts.model, counts.tokens, counts.cost) == ("gpt-5", 70, 0.5)
    assert SOURCE not in repr(events)


def test_a_fork_counts_its_copied_history_once(read):
    header = HEADER | {"id": "fork", "parentSession": f"/sessions/2026-05-01_{SESSION}.jsonl"}
    fork = [header, *ENTRIES, entry(9, "user", "Try another way")]
    counts, _ = read({"a.jsonl": [HEADER, *ENTRIES], "b.jsonl": fork})
    assert (counts.turns, counts.cost) == (2, 0.5)
