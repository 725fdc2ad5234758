from nirboard.events import Event
from nirboard.formats.assembly import assemble
from nirboard.formats.reader import Reader, Vantage


def without_repeats(events):
    return (event for event in events if event.text != "repeated on a parent span")


def reader(name, vantage, settle=None):
    return Reader(name=name, recognises=bool, decode=list, vantage=vantage, assemble=settle)


READERS = {
    "client": reader("client", Vantage.CLIENT),
    "tracer": reader("tracer", Vantage.TRACER, without_repeats),
}
TRACED = [
    Event(kind="assistant", format="tracer"),
    Event(kind="usage", format="tracer", output_tokens=7),
    Event(kind="usage", format="tracer", output_tokens=7, text="repeated on a parent span"),
    Event(kind="api_error", format="tracer"),
]


def kept(events):
    return [(e.format, e.kind) for e in assemble(events, {"client", "tracer"}, READERS)]


def test_a_call_logged_twice_counts_once_and_keeps_what_only_the_farther_log_knows():
    billed = Event(kind="assistant", format="client", output_tokens=7)
    assert kept([*TRACED, billed]) == [("client", "assistant"), ("tracer", "api_error")]


def test_the_farther_logs_usage_is_settled_and_used_when_the_nearer_has_none():
    unbilled = Event(kind="assistant", format="client")
    assert kept([*TRACED[:3], unbilled]) == [("client", "assistant"), ("tracer", "usage")]


def test_the_farther_log_still_says_who_was_served_and_by_which_arm():
    routed = Event(kind="assistant", format="tracer", user_id="user-1", assigned_model="a")
    *_, about = assemble([routed], {"client", "tracer"}, READERS)
    assert (about.kind, about.user_id, about.assigned_model) == ("meta", "user-1", "a")


def test_the_latest_revision_of_a_rating_stands_and_a_deleted_one_counts_for_nothing():
    revisions = [("a", 3, 0.0), ("a", 1, 1.0), ("b", 2, 1.0), ("b", 4, None), (None, 0, 1.0)]
    events = [Event(kind="feedback", event_id=i, time=time, value=v) for i, time, v in revisions]
    assert [(e.event_id, e.value) for e in assemble(events, (), READERS)] == [(None, 1), ("a", 0)]


def test_a_nearer_log_with_no_words_yields_to_one_that_has_them():
    silent = [Event(kind="assistant", format="client", output_tokens=7)]
    turn = Event(kind="user", format="tracer", text="Fix it.")
    assert kept([*silent, turn, *TRACED[:2]]) == [
        ("tracer", "user"),
        ("tracer", "assistant"),
        ("tracer", "usage"),
    ]


def test_a_stored_turn_that_a_newer_rule_gives_to_a_program_is_dropped():
    assert kept([Event(kind="user", format="client", text="<heartbeat>Look.</heartbeat>")]) == []
