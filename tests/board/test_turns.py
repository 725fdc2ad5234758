from types import SimpleNamespace

from nirboard.board.turns import LENGTH, _numbered
from nirboard.events import Event
from nirboard.lake.tables import EVENT, frame_of


def test_a_session_with_no_times_in_two_files_is_numbered_file_by_file(spark):
    places = [(file, line) for file in ("a.jsonl", "b.jsonl") for line in (1, 2)]
    turns = [
        Event(kind="user", id=-n, session_id="s", thread="s", source=file, line=line)
        for n, (file, line) in enumerate(places, start=1)
    ]
    events = frame_of(spark, turns, EVENT).selectExpr("*", "1L AS batch", "NULL AS revised")
    lake = SimpleNamespace(accepted=lambda: events, exists=lambda _: False)

    numbered = _numbered(lake, spark.sql("SELECT 's' AS session")).collect()

    assert {-row.id: row[LENGTH] for row in numbered} == {1: 1, 2: 2, 3: 3, 4: 4}
