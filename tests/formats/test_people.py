import pytest

from nirboard.formats.messages import exchange, typed_by_person
from nirboard.local.inspection import inspect_files
from tests.logs import at, write

DEBUG = "<command-message>debug</command-message>\n<command-name>/debug</command-name>"
QUEUED = (
    "<system-reminder>\nThe user sent a new message while you were working:\nUse tabs.\n\n"
    "IMPORTANT: After completing your task, answer it.\n</system-reminder>"
)


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        (DEBUG, "/debug"),
        (f"{DEBUG}\n<command-args>a < b fails</command-args>\nThink hard.", "/debug\na < b fails"),
        ("<command-name>/model</command-name><command-args>opus</command-args>", None),
        ("/compact keep the plan", None),
        ("/usage is slow since the deploy", "/usage is slow since the deploy"),
        (QUEUED, "Use tabs."),
        ("<heartbeat><instructions>It still fails.</instructions></heartbeat>", None),
        ('<codex_internal_context source="goal">Go on.</codex_internal_context>', None),
        ("<skill><name>deploy</name></skill>\nDeploy it.", "Deploy it."),
        ("<task-notification>x</task-notification>\nFull transcript available at: /x", None),
        ("You are performing a CONTEXT CHECKPOINT COMPACTION. Summarise.", None),
        ("# Context from my IDE setup:\na.py\n## My request for Codex:\nFix it.", "Fix it."),
    ],
)
def test_only_a_persons_words_are_kept(text, typed):
    assert typed_by_person(text) == typed


def conversation(*blocks):
    content = [{"type": "text", "text": one} if isinstance(one, str) else one for one in blocks]
    history = [{"role": "user", "content": content}]
    return exchange(history, "Done.", time=None, model="a", request_id="r")


def result(text):
    return {"type": "tool_result", "tool_use_id": "c", "content": text}


@pytest.mark.parametrize("markup", [DEBUG, QUEUED])
@pytest.mark.parametrize("rest", ["Think hard.", result("ok")])
def test_markup_gives_a_turn_and_changes_no_id_that_a_lake_holds(markup, rest):
    plain, marked = conversation(rest), conversation(markup, rest)
    assert {(e.thread, e.event_id) for e in plain} <= {(e.thread, e.event_id) for e in marked}
    (turn,) = (event for event in marked if event.kind == "user")
    assert typed_by_person(turn.text).startswith(typed_by_person(markup))


@pytest.mark.parametrize(("output", "turns"), [(f"ok\n\n{QUEUED}", 1), (f"{QUEUED}\nmore", 0)])
def test_a_queued_message_may_end_a_tool_result(output, turns):
    assert sum(event.kind == "user" for event in conversation(result(output))) == turns


def test_a_gateway_counts_no_turn_or_model_for_a_sub_agent_or_an_errand(tmp_path):
    def call(n, model, texts, headers=None, **request):
        roles = ("user", "assistant", "user")
        said = [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)]
        reply = {"message": {"role": "assistant", "content": f"Reply {n}."}}
        return {
            "timestamp": at(seconds=n),
            "session_id": "s",
            "request_headers": headers,
            "request": {"model": model, "messages": said, **request},
            "response": {"id": f"r{n}", "model": model, "choices": [reply]},
        }

    compact = "Your task is to create a detailed summary of the conversation so far."
    calls = [
        call(0, "small", ["Name: fix it."], system="Generate a concise, sentence-case title."),
        call(1, "large", ["Fix it."]),
        call(2, "small", ["No, that is wrong."], {"X-Claude-Code-Agent-Id": "a1"}),
        call(3, "small", ["Fix it.", "Reply 1.", compact]),
    ]
    (found,) = inspect_files([write(tmp_path / "calls.jsonl", calls)]).sessions
    counts = found.counts
    assert (counts.model, counts.model_switches, counts.turns) == ("large", 0, 1)
    assert counts.signal_counts == {}
