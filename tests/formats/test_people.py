import pytest

from nirboard.formats.messages import exchange, typed_by_person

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
