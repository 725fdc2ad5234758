import json
from datetime import UTC, datetime

from nirboard.local.inspection import inspect_files

NAMES = [f"0b7e7c52-1111-4222-8333-44445555666{n}" for n in range(2)]


def line(role, *blocks):
    content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    return {"role": role, "message": {"content": content}}


SHELL = {"type": "tool_use", "name": "Shell", "input": {"command": "make"}}
STAMP = "<timestamp>Friday, May 1, 2026, 3:05 PM (UTC+5:30)</timestamp>"
WORK = [line("user", "<user_query>Build it</user_query>"), line("assistant", "[REDACTED]", SHELL)]


def test_only_a_query_is_a_turn(read):
    lines = [
        line("user", f"{STAMP}\n<user_query>\nBuild it\n</user_query>"),
        line("user", "<hooks_context>Be brief</hooks_context>"),
        line("assistant", "Building.\n\n[REDACTED]", SHELL, SHELL),
        {"type": "turn_ended", "status": "error", "error": "User aborted request"},
    ]
    counts, events = read({"chat.jsonl": lines})
    assert [event.text for event in events if event.text] == ["Build it", "Building."]
    assert (counts.commands, counts.interrupted, counts.api_errors) == (2, 1, 0)
    assert counts.started == datetime(2026, 5, 1, 9, 35, tzinfo=UTC).timestamp() * 10**6


def test_a_sub_agent_joins_the_session_that_names_its_folder(read):
    parent, child = NAMES
    look = [line("user", "<user_query>Look</user_query>"), line("assistant", SHELL)]
    counts, events = read(
        {f"{parent}/{parent}.jsonl": WORK, f"{parent}/subagents/{child}.jsonl": look}
    )
    assert counts.turns == 1
    assert sum(bool(event.subagent) for event in events) == 1


def test_chats_that_open_alike_stay_apart(tmp_path):
    paths = [tmp_path / f"{name}.jsonl" for name in NAMES]
    for path in paths:
        path.write_text("\n".join(map(json.dumps, WORK)))
    assert len(inspect_files(paths).sessions) == 2
