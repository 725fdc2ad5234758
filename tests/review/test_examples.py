import json

import pytest

from nirboard.configuration import Configuration
from nirboard.events import Event
from nirboard.local.scoring import Stored
from nirboard.review.examples import ERASED, TOO_LONG, line
from nirboard.review.reading import ExampleReading, TurnReading
from tests.logs import made_up_token
from tests.review.samples import SETTINGS, review_settings


@pytest.fixture(scope="module")
def scoring():
    return Configuration.load().scoring()


@pytest.fixture
def export(scoring):
    def export(form, *stored, settings=SETTINGS):
        for number, entry in enumerate(stored):
            entry.event.id = number
        return list(ExampleReading(scoring, settings, form)("s", stored, []))

    return export


def event(kind, **fields):
    return Stored(Event(kind=kind, **fields), [], None)


def person(text, *signals, labels=None, **fields):
    return Stored(Event(kind="user", text=text, **fields), list(signals), labels)


def agent(text, **fields):
    return event("assistant", text=text, **fields)


def judged(examples):
    return [(json.loads(e.completion)[-1]["content"], e.good) for e in examples]


WORKS, WRONG = ("confirmation", "result"), ("correction", None)


def test_a_chat_has_tool_calls_as_objects_and_ends_where_it_was_confirmed(export):
    [chat] = export(
        "chat",
        *(person("List them."), person("All of them."), agent("Looking.")),
        event("tool_call", tool="bash", call_id="c", command="ls", arguments='{"cmd": "ls"}'),
        agent("Unseen by the person.", subagent=True),
        event("tool_result", call_id="c", text="a.py"),
        *(agent("One file."), person("Right. Now delete it.", WORKS), agent("Deleted.")),
    )
    call = {"type": "function", "function": {"name": "bash", "arguments": {"cmd": "ls"}}}
    assert json.loads(line("chat", chat.prompt, None, good=None, rejected=None)) == {
        "messages": [
            {"role": "user", "content": "List them.\n\nAll of them."},
            {"role": "assistant", "content": "Looking.", "tool_calls": [call]},
            {"role": "tool", "name": "bash", "content": "a.py"},
            {"role": "assistant", "content": "One file."},
        ]
    }


@pytest.mark.parametrize(
    ("ending", "chats"),
    [
        ([person("Go ahead.", ("confirmation", "proposal"))], 0),
        ([person("Works.", WORKS), event("outcome", value=0)], 0),
        ([person("Works.", WORKS, labels=[])], 0),
        ([person("Sorted.", labels=["confirmation"])], 1),
        ([event("feedback", value=1)], 1),
    ],
)
def test_a_verifier_outranks_words_and_a_label_outranks_a_detector(export, ending, chats):
    assert len(export("chat", person("Fix it."), agent("Done."), *ending)) == chats


def test_feedback_judges_the_reply_before_it_and_is_no_part_of_that_example(export):
    examples = export(
        "unpaired",
        *(person("Fix it."), agent("One."), person("Nice.", ("praise", None))),
        *(person("But no, use B.", WRONG), agent("Two."), person("Add tests.")),
        *(agent("Three."), person("Works.", WORKS)),
    )
    assert judged(examples) == [("One.", False), ("Three.", True)]
    first = examples[0]
    written = line("unpaired", first.prompt, first.completion, good=first.good, rejected=None)
    assert json.loads(written) == {
        "prompt": [{"role": "user", "content": "Fix it."}],
        "completion": [{"role": "assistant", "content": "One."}],
        "label": False,
    }


@pytest.mark.parametrize(("kind", "expected"), [("outcome", [("Two.", False)]), ("feedback", [])])
def test_a_button_is_not_pinned_on_one_of_several_replies(export, kind, expected):
    talk = person("Fix it."), agent("One."), person("More."), agent("Two.")
    assert judged(export("unpaired", *talk, event(kind, value=0))) == expected


def test_the_same_words_in_another_task_are_another_situation(export):
    situations = [
        export("paired", person("Fix it.", task_id=task), agent(said), person("No.", WRONG))[0]
        for task, said in (("t1", "One."), ("t1", "Two."), ("t2", "One."))
    ]
    assert [s.situation == situations[0].situation for s in situations] == [True, True, False]


def test_excerpts_erased_text_and_long_sessions_are_told(export):
    ending, short = person("Works.", WORKS), review_settings(export={"max_characters": 9})
    [excerpted] = export("chat", person("Fix it."), agent("[digest:0123456789ab]"), ending)
    [erased] = export("chat", person(None, erased=True), agent("Done."), ending)
    [long] = export("chat", person("Fix it."), agent("Done."), ending, settings=short)
    assert (excerpted.excerpted, erased.left_out, long.left_out) == (True, ERASED, TOO_LONG)


def test_text_is_redacted_again_on_its_way_out(export, scoring):
    token = made_up_token()

    def session():
        call = event("tool_call", call_id="c", arguments=json.dumps({"env": [token]}))
        result = event("tool_result", call_id="c", text=token)
        return person(token), call, result, agent(token), person(f"Works. {token}", WORKS)

    [chat], [turn] = export("chat", *session()), TurnReading(scoring, SETTINGS)("s", session(), [])
    assert token not in f"{chat} {turn}"
    assert (chat.prompt.count("[REDACTED"), repr(turn).count("[REDACTED")) == (4, 3)


def test_words_typed_in_refusing_a_tool_call_are_a_turn(scoring):
    refusal = "The user doesn't want to proceed with this tool use. The tool use was rejected. "
    refusal += "To tell you how to proceed, the user said:\nuse pnpm"
    result = event("tool_result", call_id="c", is_error=True, text=refusal)
    session = person("Install it."), event("tool_call", call_id="c", command="npm i"), result
    assert [turn.text for turn in TurnReading(scoring, SETTINGS)("s", session, [])] == ["use pnpm"]


def test_people_and_the_judge_see_no_code_even_where_the_lake_keeps_it(scoring):
    session = person("Fix it."), agent("Here:\n```py\nprivate_code()\n```"), person("Thanks.")
    [turn] = TurnReading(scoring, SETTINGS)("s", session, [])
    assert turn.reply.startswith("Here:")
    assert "private_code" not in turn.reply


def test_a_button_does_not_vouch_for_a_later_reply_that_was_rejected(export):
    [chat] = export(
        "chat",
        *(person("Sort it."), agent("Sorted."), event("feedback", value=1.0)),
        *(person("Now reverse it."), agent("Broken."), person("That is wrong.", WRONG)),
    )
    assert json.loads(chat.prompt)[-1]["content"] == "Sorted."


def test_a_reply_with_a_refused_call_is_never_good(export):
    refusal = Stored(Event(kind="tool_result", call_id="c", text="Keep src."), [WRONG], None)
    found = export(
        "unpaired",
        *(person("Clean up."), event("tool_call", call_id="c", command="rm -rf src"), refusal),
        *(agent("Removed build only."), person("Works.", WORKS)),
    )
    assert judged(found) == [("Removed build only.", False)]
