from chispa import assert_df_equality
from pyspark.sql import functions as F

from nirboard.events import Event
from nirboard.ingest.storing.copies import all_unseen, copies_in, unseen
from nirboard.lake.tables import EVENT, frame_of


def test_sparing_the_events_that_have_one_copy_changes_no_row(spark):
    alone, copied, recurring, passed_over = (number << 40 for number in range(1, 5))
    places = [(alone, "a"), (copied, "a"), (copied, "b"), (passed_over, "a")]
    places += [(recurring, "a"), (recurring, "a"), (recurring, "b")]
    events = [
        Event(kind="user", id=id_, source=source, line=line, time=9 - line, revision=1)
        for line, (id_, source) in enumerate(places)
    ]
    decoded = frame_of(spark, events, EVENT).withColumns(
        {
            "origin": F.col("source"),
            "can_recur": F.col("id") == recurring,
            "is_picked": F.col("id") != passed_over,
        }
    )
    rows = [
        frame.select("id", "line", "batch", F.to_json("holders"))
        for frame in (all_unseen(decoded, 7), unseen(copies_in(decoded), None, 7))
    ]
    assert_df_equality(*rows, ignore_row_order=True, ignore_nullable=True)
    assert sorted(row.id for row in rows[0].collect()) == [alone, copied, recurring, recurring + 1]
