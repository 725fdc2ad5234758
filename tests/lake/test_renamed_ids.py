"""An id that names a user has one pseudonym in a lake, whichever read shows whose it is."""

import pytest

from nirboard.lake.forgotten import LISTED, Listed
from nirboard.lake.tables import frame_of
from tests import logs
from tests.command import lake_of, nirboard

USER = "akimura77"


def chat(number):
    turns = [
        {"kind": "user", "text": "Fix the test", "user_id": USER, "request_id": f"{USER}/{number}"},
        {"kind": "assistant", "model": "model-a", "text": "Done."},
    ]
    return [{"session_id": f"{USER}-{number}", "seq": n} | turn for n, turn in enumerate(turns)]


def outcome(number):
    return {"session_id": f"{USER}-{number}", "kind": "outcome", "value": 1}


@pytest.mark.thorough
def test_no_session_is_split_doubled_or_brought_back(spark, tmp_path):
    home, folder = tmp_path / "home", tmp_path / "logs"
    logs.write(folder / "a.jsonl", [outcome(1), outcome(2)])
    logs.write(folder / USER / "b.jsonl", [*chat(2), *chat(3)])
    nirboard("prepare", folder, "--home", home)
    lake = lake_of(spark, home)
    lake.append("forgotten", frame_of(spark, [Listed.thread(f"{USER}-4")], LISTED))
    rating = {"kind": "feedback", "request_id": f"{USER}/3", "value": 1}
    logs.write(folder / "c.jsonl", [outcome(3), outcome(4), rating])
    logs.write(folder / USER / "d.jsonl", [*chat(1), *chat(4)])
    nirboard("prepare", folder, "--home", home, "--reread")
    nirboard("signals", "--home", home)

    events, sessions = lake.collect("events"), lake.collect("sessions")
    assert len(events) == 10
    assert [(row["model"], row["success"]) for row in sessions] == [("model-a", 1)] * 3
    assert USER not in repr((events, sessions))
    assert {hint for row in events for hint in dict(row["hints"] or {}).values()} == {""}
