import json
import pickle
from dataclasses import fields

import pytest

from nirboard.events import Event
from nirboard.privacy import Anonymiser

EMAIL = "ann@example.org"
GONE = "[REDACTED:secret]"


@pytest.fixture
def anonymised(key, rules):
    def run(keep="full", kind="tool_call", **values):
        event = Event(kind=kind, **values)
        pickle.loads(pickle.dumps(Anonymiser(key, rules, keep))).anonymise(event)
        return event

    return run


def test_every_string_field_is_cleaned_unless_it_is_ours(anonymised):
    strings = {field.name for field in fields(Event) if field.type in ("str", "str | None")}
    event = anonymised(**dict.fromkeys(strings, EMAIL))
    untouched = {name for name in strings if EMAIL in getattr(event, name)}
    assert untouched == {"kind", "format", "thread", "source", "kept_signals", "shape"}


def test_users_are_always_renamed_and_other_ids_only_when_they_reveal_something(anonymised, key):
    event = anonymised(user_id="7", session_id=EMAIL, request_id=EMAIL, call_id="call_1")
    assert event.user_id == key.pseudonym("user", "7")
    assert event.session_id == event.request_id != anonymised(session_id="b" + EMAIL).session_id
    assert event.call_id == "call_1"


def test_attributes_are_read_with_their_names(anonymised, key):
    plain = {"max_tokens": "10", "user_agent": "curl", "tier": "free", "token_type": "bearer"}
    secret = ["api_key", "http.request.header.Authorization", "dbPassword", "STRIPE_KEY"]
    person = ["user_id", "enduser.id", "userEmail", "username", "customerId"]
    event = anonymised(attributes=plain | dict.fromkeys(secret + person, "ann") | {EMAIL: EMAIL})
    assert event.attributes == {
        **plain,
        **dict.fromkeys(secret, GONE),
        **dict.fromkeys(person, key.pseudonym("user", "ann")),
        "[REDACTED:email]": "[REDACTED:email]",
    }


def test_a_name_that_may_hold_a_secret_is_judged_with_its_value(anonymised, noise):
    value = noise(24)
    attributes = {"stripe_key": value, "cache_key": value, "issue_key": "OPS-12"}
    assert anonymised(attributes=attributes).attributes == attributes | {"stripe_key": GONE}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"password": 'a "b"', "pin": 1234, "n": 5}, {"password": GONE, "pin": GONE, "n": 5}),
        ({"credentials": {"a": ["b"], "on": True}}, {"credentials": {"a": [GONE], "on": True}}),
        ({"token": "$TOKEN", "secret": ""}, {"token": "$TOKEN", "secret": ""}),
        ([{"name": "DB_PASSWORD", "value": "b"}], [{"name": "DB_PASSWORD", "value": GONE}]),
        (["run", "--password", "b 1", "-v"], ["run", "--password", GONE, "-v"]),
        (["curl", "-s", "-u", "ann:b1", "host"], ["curl", "-s", "-u", GONE, "host"]),
        (["mysql", "shop", "-pb1"], ["mysql", "shop", GONE]),
        ([["X-Api-Key", "b"], ["Accept", "c"]], [["X-Api-Key", GONE], ["Accept", "c"]]),
        ({"note": f"a\n{EMAIL}"}, {"note": "a\n[REDACTED:email]"}),
        ({"number": 4242424242424242}, {"number": "[REDACTED:card]"}),
    ],
)
def test_json_arguments_are_redacted_decoded_and_stay_json(anonymised, arguments, expected):
    assert json.loads(anonymised(arguments=json.dumps(arguments)).arguments) == expected


@pytest.mark.parametrize(
    "arguments",
    [
        '{"a": "ann\\u0040example.org"}',
        '{"a": "ann@example.org", "a": 1}',
        '{"a": "ann@example.org \\ud83d", "b": NaN}',
        "[" * 300 + '"ann@example.org"' + "]" * 300,
        "[" * 5000 + '"ann@example.org"' + "]" * 5000,
    ],
    ids=["escaped", "repeated key", "not quite JSON", "deep", "too deep"],
)
def test_awkward_json_hides_nothing(anonymised, arguments):
    event = anonymised("excerpts", arguments=arguments)
    assert "ann" not in json.dumps(json.loads(event.arguments))


def test_torn_json_is_redacted_as_text(anonymised):
    assert (
        anonymised(arguments='{"password": "b 1').arguments == '{"password": "[REDACTED:password]'
    )


def test_a_secret_is_removed_before_a_cut_can_part_it_from_its_name(anonymised, noise):
    secret = noise(3000)
    event = anonymised("excerpts", "tool_result", text="log\n" * 2000 + f"password={secret}")
    assert "[cut:" in event.text
    assert event.text.endswith("password=[REDACTED:password]")


def test_full_keeps_code(anonymised):
    event = Event(kind="assistant", text="```\n" + "x = 1\n" * 2000 + "```")
    assert anonymised("full", "assistant", text=event.text) == event
    assert anonymised("excerpts", "assistant", text=event.text) != event
