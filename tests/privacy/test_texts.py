import json
from copy import deepcopy

import pytest

from nirboard.events import Event
from nirboard.privacy import Anonymiser, texts
from nirboard.privacy.texts import TextCleaner


def log(secret):
    read = {"kind": "tool_result", "text": "error: no such file /home/okonkwo/okonkwo.txt"}
    edit = {"file_path": "/Users/vasquez/vasquez.py", "new_string": f"KEY = '{secret}'"}
    return [
        Event(kind="user", session_id="of-okonkwo"),
        Event(kind="user", session_id="of-okonkwo", user_id="okonkwo", text="I am okonkwo"),
        Event(kind="user", session_id="of-okonkwo", user_id="lindqvist", text="I am okonkwo"),
        Event(kind="tool_result", call_id="1", text="plain-word", is_error=True),
        Event(kind="tool_call", call_id="1", command="gh auth token"),
        Event(kind="tool_result", call_id="1", text="plain-word", is_error=True),
        Event(kind="tool_call", tool="Edit", arguments=json.dumps(edit)),
        Event(kind="assistant", text="vasquez and okonkwo", attributes={"home": "/home/vasquez"}),
        Event(kind="assistant", text="vasquez and okonkwo"),
        Event(**read, is_error=True, scenario="okonkwo"),
        Event(**read, is_error=True, scenario="okonkwo"),
        Event(**read, tool="Read"),
    ]


@pytest.mark.parametrize("keep", ["essentials", "excerpts", "full"])
def test_events_cleaned_together_come_out_as_they_do_one_by_one(
    key, rules, noise, keep, monkeypatch
):
    together = log(f"ghp_{noise(36)}")
    apart, alone = deepcopy(together), Anonymiser(key, rules, keep)
    Anonymiser(key, rules, keep).anonymise(*together)
    monkeypatch.setattr(texts, "_BYTES_REMEMBERED", 0)
    for event in apart:
        alone.anonymise(event)
    assert together == apart
    assert [together[n].text for n in (3, 5)] == ["plain-word", "[REDACTED:secret]"]
    assert together[8].text == "vasquez and okonkwo" != together[7].text
    assert together[10].scenario == key.pseudonym("user", "okonkwo")


def test_a_repeated_text_is_redacted_once(key, rules, monkeypatch):
    cleaner, seen = TextCleaner(key, rules, "full", None), []
    monkeypatch.setattr(cleaner.redactor, "redact", lambda text: seen.append(text) or "clean")
    for _ in range(2):
        events = [Event(kind="user", text="again", time=time) for time in (1, 2)]
        cleaner.clean(events, ["kim", "lee"])
        assert [event.text for event in events] == ["clean", "clean"]
    assert seen == ["again"]


def test_a_text_is_not_remembered_as_clean_when_its_cleaning_failed(key, rules, monkeypatch):
    cleaner = TextCleaner(key, rules, "full", None)
    with monkeypatch.context() as broken:
        broken.setattr(cleaner.redactor, "redact", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            cleaner.clean([Event(kind="user", text="ann@example.org")], [None])
    cleaner.clean([event := Event(kind="user", text="ann@example.org")], [None])
    assert event.text == "[REDACTED:email]"
