"""What replaces or removes what, without Spark."""

from random import Random

import pytest

from nirboard.ingest.origins import in_brief, origin_of
from nirboard.ingest.storing.revision import SoundRead, revise
from nirboard.ingest.storing.sketches import Holder, LoggedCopy, StoredEvent
from nirboard.privacy import DEMO_KEY
from tests import logs
from tests.formats.requests import shapes as requests
from tests.ingest.history import History, facts_of
from tests.ingest.rules import MemoryLake


class Driver:
    def __init__(self):
        self.lake = MemoryLake()
        self.drop = self.lake.drop

    def read(self, folder, reread, only):
        return self.lake.read(folder, reread=reread, picks=lambda e: only in (None, e.session_id))

    def facts(self):
        events = self.lake.events.values()
        return [facts_of(e.text, e.model, e.cost_usd, e.track, e.time / 1e6) for e in events]


@pytest.mark.parametrize("seed", range(20))
def test_the_lake_always_equals_the_model(tmp_path, seed):
    history = History(tmp_path, Random(seed), Driver())
    for _ in range(25):
        history.step()


def said(text, minute, session="s", **fields):
    time = None if minute is None else logs.at(minutes=minute)
    return {"kind": "user", "session_id": session, "text": text, "time": time, **fields}


@pytest.fixture
def lake():
    return MemoryLake()


@pytest.fixture
def read(lake, tmp_path):
    def read(records, name="app.jsonl", **options):
        logs.write(tmp_path / name, records)
        assert lake.read(tmp_path, **options)
        return sorted(event.text for event in lake.events.values() if event.text)

    return read


def test_a_mended_event_keeps_its_id_and_so_its_labels(lake, read):
    read([said("a", 1), said("b", 2), said("c", 3)])
    ids = set(lake.rows)
    assert read([said("a", 60), said("B", 2), said("c", 3)]) == ["B", "a", "c"]
    assert set(lake.rows) == ids


def test_every_time_is_mended_at_once(read):
    read([said("a", 1), said("b", 2)])
    assert read([said("a", 481), said("b", 482)]) == ["a", "b"]


def test_a_report_that_is_written_again_replaces_its_verdict(lake, read):
    for value in (1, 0, 1):
        read([{"kind": "outcome", "session_id": "s", "event_id": "verdict", "value": value}])
        assert [event.value for event in lake.events.values()] == [value]


def test_a_stale_copy_neither_undoes_nor_doubles_a_mend(read):
    first = [said("a", 1), said("b", 2)]
    read(first, "backup.jsonl")
    read(first)
    read([said("a", 1), said("B", 2)])
    assert read([*first, said("c", 3)], "backup.jsonl", reread=True) == ["B", "a", "c"]


def test_an_event_beside_its_mended_form_is_a_second_event(read):
    read([said("a", 1), said("b", 2)])
    read([said("a", 1), said("b", 3)])
    assert read([said("a", 1), said("b", 2), said("b", 3)]) == ["a", "b", "b"]


@pytest.mark.parametrize("kept", [[], [said("b", 2)]])
def test_words_that_expired_and_are_said_again_are_no_mend(read, kept):
    read([said("continue", 1), said("b", 2)])
    assert read([*kept, said("continue", 9)], reread=True) == ["b", "continue", "continue"]


def test_a_rotated_log_with_no_times_loses_nothing(read):
    read([said("a", None), said("b", None)])
    assert read([said("c", None), said("d", None)], reread=True) == list("abcd")


@pytest.mark.parametrize("minutes", [(1, 2, 3, 4, 5), (None,) * 5, (1,) * 5])
def test_only_a_reread_removes_and_only_between_what_is_left(read, minutes):
    records = [said(text, minute) for text, minute in zip("abcde", minutes, strict=True)]
    read(records)
    assert read([records[1], records[3]]) == list("abcde")
    assert read([records[1], records[3]], reread=True) == list("abde")


def test_a_deleted_session_that_outlasted_the_others_leaves_no_half(read):
    kept = [said("a", 1), said("b", 5)]
    read([kept[0], said("x", 2, "load"), kept[1], said("y", 9, "load")])
    assert read(kept, reread=True) == ["a", "b"]


def test_a_straggler_does_not_make_the_expired_look_deleted(read):
    old = [said(f"old {n}", 60 * n, f"o{n}") for n in range(1, 21)]
    left = [said("late", 0), *(said(f"new {n}", 6000 + n) for n in range(20))]
    read([*old, *left])
    assert len(read(left, reread=True)) == 41


def test_a_new_export_of_the_same_period_replaces_the_old(read):
    read([said(f"old {n}", n, f"o{n}") for n in (2, 3, 4)])
    new = [said(f"new {n}", n, f"n{n}") for n in (1, 3, 5)]
    assert read(new, reread=True) == ["new 1", "new 3", "new 5"]


def test_the_history_in_a_later_request_replaces_no_reply(lake, tmp_path):
    records, alone = requests.databricks_serving(requests.examples()), MemoryLake()
    for number, record in enumerate(records):
        logs.write(tmp_path / "app.jsonl", [record])  # rotated after every request
        lake.read(tmp_path, reread=True)
        if not number:
            alone.read(tmp_path)
    assert any(event.model for event in alone.events.values())
    assert {id_: lake.events[id_] for id_ in alone.events} == alone.events


def test_what_an_earlier_release_misread_goes_and_what_was_rotated_stays(lake, read):
    read([said("rotated", 1, "r")])
    read([said("a", 2), said("health check", 3, "h"), said("b", 4), said("echo", 5)])
    lake.as_of_format_1()
    today = [said("a", 2), "[]", said("b", 4), "[]"]
    assert read(today) == ["a", "b", "rotated"]


def test_an_event_of_an_earlier_release_that_changes_kind_keeps_its_id(lake, read):
    read([said("a", None), said("/review", None, kind="meta"), "[]", said("b", None)])
    lake.as_of_format_1()
    ids = set(lake.rows)
    read([said("a", None), said("/review", None), said("missed", None), said("b", None)])
    in_order = sorted(lake.rows.values(), key=lambda row: row.position)
    assert [lake.events[row.id].text for row in in_order] == ["a", "/review", "missed", "b"]
    assert ids < set(lake.rows)


def test_a_folder_holds_its_files_and_not_its_namesakes():
    folder = origin_of("/logs/pat", DEMO_KEY)
    assert origin_of("/logs/pat/chat.jsonl", DEMO_KEY).startswith(folder)
    assert not origin_of("/logs/patrick/chat.jsonl", DEMO_KEY).startswith(folder)


def test_many_sources_in_one_folder_are_counted():
    days = [f"/logs/{day}" for day in range(9)]
    assert in_brief([*days, "main.raw", "/other/a"]) == ["main.raw", "9 in /logs", "/other/a"]


@pytest.mark.parametrize(("time", "is_replaced"), [(4, True), (5, False), (6, False)])
def test_the_new_lines_of_a_file_outrank_its_earlier_ones_only_as_they_would_in_a_whole_read(
    time, is_replaced
):
    both = {"id": 1, "kind": "user", "format": "native", "thread": "s"}
    row = StoredEvent(**both, time=5, revision=1, line=1, batch=1, holders=[Holder("log/", 1, 1)])
    copy = LoggedCopy(
        **both, time=time, revision=2, line=9, origin="log/", stamp=2, rank=1, is_picked=True
    )
    changes = revise([row], [copy], SoundRead(batch=2, resumed={"log/"}))
    assert [change.content for change in changes] == [copy] * is_replaced
