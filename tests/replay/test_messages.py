import pytest

from nirboard.configuration import Configuration
from nirboard.events import Event
from nirboard.privacy import Redactor
from nirboard.privacy.marks import task_id_of
from nirboard.replay.messages import FirstMessages
from tests import logs


@pytest.fixture(scope="module")
def config():
    return Configuration.load()


@pytest.fixture(scope="module")
def first(config):
    read = FirstMessages(config.scoring())
    return lambda *events: [m.text for m in read("s", [(e, [], None) for e in events], ["native"])]


def user(text, **fields):
    return Event(kind="user", text=text, **fields)


def test_it_is_the_persons_opening_redacted_under_todays_rules(first):
    opening = user(f"Use {logs.made_up_token()}")
    [text] = first(Event(kind="meta"), user("Search.", subagent=True), opening, user("And this."))
    assert text.startswith("Use [REDACTED:")


@pytest.mark.parametrize(
    "opening",
    [
        user("Hello.", erased=True),
        user("Mend [digest:0123456789ab]"),
        user("A long [cut:9000] story"),
        user(None),  # only a picture
        Event(kind="assistant", text="An answer to something that was not logged."),
    ],
)
def test_a_later_turn_never_stands_in_for_an_opening_that_is_gone(first, opening):
    assert first(opening, user("No, the other one.")) == []


def test_redaction_leaves_the_link_to_a_message_whole(config):
    names = [task_id_of(event) for event in (-1, 0, 0x4111111111111111, -(2**63))]
    assert list(map(Redactor(config.redaction).redact, names)) == names
