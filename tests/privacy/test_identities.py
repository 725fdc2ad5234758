import pytest

from benchmarks.redaction import share_of_names_removed
from nirboard.events import Event
from nirboard.privacy import Anonymiser, Redactor, excerpt

USER = "blee4242"


@pytest.fixture
def anonymiser(key, rules):
    return Anonymiser(key, rules, "full")


@pytest.fixture
def stored(anonymiser):
    def store(**fields):
        anonymiser.anonymise(event := Event(kind="user", **fields))
        return event

    return store


def test_a_user_is_renamed_in_every_other_field(stored):
    ids = {name: f"{name}-{USER}" for name in ("session_id", "task_id", "request_id", "event_id")}
    event = stored(user_id=USER, text=f"I am {USER}.", attributes={"branch": f"{USER}/fix"}, **ids)
    assert USER not in repr(event)
    assert event.attributes == {"branch": f"{event.user_id}/fix"}


def test_two_sessions_of_one_user_stay_two(stored):
    names = f"{USER}-1", f"{USER}-2", f"{USER}_1"
    assert len({stored(user_id=USER, session_id=name).session_id for name in names}) == 3


def test_only_whole_tokens_are_renamed_and_never_in_a_model(stored):
    model, text = f"ft:base:{USER}", f"x{USER} and {USER}0 use ft:base:{USER}"
    event = stored(user_id=USER, model=model, text=text)
    assert (event.model, event.text) == (model, text)


@pytest.mark.parametrize("user", ["test", "7", "ubuntu"])
def test_a_user_named_like_a_word_leaves_the_word_alone(stored, user):
    event = stored(user_id=user, session_id=f"run-{user}", text=f"run {user} now")
    assert (event.session_id, event.text) == (f"run-{user}", f"run {user} now")


@pytest.mark.parametrize(
    "text", [f"/home/{USER}/app on {USER}-laptop", f"Author: {USER} <b@example.org>\nby {USER}"]
)
def test_an_account_or_an_author_is_renamed_where_else_it_stands(stored, text):
    assert USER not in stored(text=text).text


def test_a_stored_event_gets_the_id_that_a_new_read_gives(anonymiser, stored, key):
    old = Event(kind="user", user_id=key.pseudonym("user", USER), session_id=f"chat-{USER}")
    anonymiser.anonymise_stored(old)
    assert old == stored(user_id=USER, session_id=f"chat-{USER}")


def test_a_long_text_is_cut_in_one_place_under_every_setting(stored, key, rules):
    text = f"/home/{USER}/app " + f"ask {USER} or kmori88 " * 500
    whole = stored(user_id="kmori88", text=text)
    short = Event(kind="user", user_id="kmori88", text=text)
    Anonymiser(key, rules, "essentials").anonymise(short)
    excerpt(whole, key, rules)
    assert short == whole


def test_most_full_names_in_prose_are_removed(rules):
    assert share_of_names_removed(Redactor(rules)) >= 0.85


@pytest.mark.parametrize(
    "address",
    [
        "1600 Pine Hollow Rd, Apt 4B, Boise, ID 83702",
        "221B Baker Street, London NW1 6XE",
        "Lindenstraße 14, 10969 Berlin",
        "12 rue de la Paix, 75002 Paris",
        "PO Box 771",
    ],
)
def test_an_address_is_removed_whole(redact, address):
    assert redact(f"send it to {address} today") == "send it to [REDACTED:address] today"
