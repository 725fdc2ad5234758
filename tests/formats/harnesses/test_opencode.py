import pytest

T = 1_780_000_000_000
SOURCE = "def total(basket): return sum(basket)"


def session(name="ses_a", **more):
    return {"id": name, "directory": "/home/ana/shop", "time": {"created": T}} | more


def message(number, role, *parts, of="ses_a", **more):
    info = {"id": f"msg_{of}{number}", "sessionID": of, "role": role}
    owner = {"sessionID": of, "messageID": info["id"]}
    return {
        "info": info | {"time": {"created": T + number}} | more,
        "parts": [{"id": f"prt_{of}{number}{n}"} | owner | part for n, part in enumerate(parts)],
    }


def text(words, **more):
    return {"type": "text", "text": words} | more


def tool(name, arguments, **state):
    state = {"status": "completed", "input": arguments} | state
    return {"type": "tool", "tool": name, "callID": name, "state": state}


def reply(number, *parts, **more):
    tokens = {"input": 100, "output": 20, "reasoning": 5, "cache": {"read": 50}, "total": 175}
    bill = {"modelID": "gpt-5", "tokens": tokens, "cost": 0.25}
    return message(number, "assistant", *parts, **bill | more)


MESSAGES = [
    message(1, "user", text("Fix the total"), text(SOURCE, synthetic=True)),
    reply(
        2,
        tool("read", {"filePath": "a.py"}, output=SOURCE),
        tool("edit", {"filePath": "a.py", "oldString": SOURCE, "newString": ""}, output="Done"),
        tool(
            "bash", {"command": "gti log"}, output="sh: 1: gti: not found", metadata={"exit": 127}
        ),
    ),
    reply(3, text("I will"), error={"name": "MessageAbortedError"}, tokens={}),
    message(4, "user", {"type": "compaction"}),
    reply(5, text("Summary so far"), summary=True),
]
EXPORT = {"export.json": {"info": session(), "messages": MESSAGES}}
STORAGE = {
    "project/p.json": {"id": "p", "worktree": "/srv/shop", "time": {"created": T}},
    "session/project/ses_a.json": session(),
    **{f"message/ses_a/{held['info']['id']}.json": held["info"] for held in MESSAGES},
    **{f"part/{p['messageID']}/{p['id']}.json": p for held in MESSAGES for p in held["parts"]},
}


@pytest.mark.parametrize("files", [EXPORT, STORAGE, EXPORT | STORAGE])
def test_an_export_and_the_storage_folder_tell_the_same_session(read, files):
    counts, events = read(files)
    said = [event.text for event in events if event.kind in ("user", "assistant")]
    assert said == ["Fix the total", "I will"]
    assert (counts.model, counts.tool_calls, counts.shell_errors) == ("gpt-5", 3, 1)
    assert (counts.tokens, counts.cost, counts.interrupted) == (350, 0.5, 1)
    assert counts.attributes["repository"] == "shop"
    assert SOURCE not in repr(events)


def test_a_sub_agent_joins_its_parent_and_adds_no_turn(read):
    work = [message(6, "user", text("Look around"), of="ses_b"), reply(7, text("Ok"), of="ses_b")]
    child = {"info": session("ses_b", parentID="ses_a"), "messages": work}
    counts, _ = read(EXPORT | {"child.json": child})
    assert (counts.turns, counts.cost) == (1, 0.75)


def test_a_run_is_headless_and_a_home_folder_is_no_repository(read):
    rules = [{"permission": "question", "pattern": "*", "action": "deny"}]
    info = session(directory="/home/ana", permission=rules)
    counts, _ = read({"export.json": {"info": info, "messages": MESSAGES}})
    assert counts.attributes == {"harness": "opencode", "launcher": "headless"}
