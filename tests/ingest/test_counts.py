from datetime import timedelta

import pytest

from nirboard.lake.reads import Read, reads_to_judge, tally
from tests.logs import START


def judged(*history):
    """`history` is what happened in order: a source's name for a read of it, or "run"."""
    timed = [(START + timedelta(hours=hour), step) for hour, step in enumerate(history)]
    reads = [Read(time, time.hour, step, None, 1, 0) for time, step in timed if step != "run"]
    runs = [time for time, step in timed if step == "run"]
    return [(read.source, read.batch) for read in reads_to_judge(reads, runs)]


def test_a_good_source_does_not_hide_a_bad_one_read_before_it():
    assert judged("bad", "good") == [("bad", 0), ("good", 1)]


def test_a_second_leaderboard_judges_the_same_reads():
    assert judged("bad", "good", "run", "run") == judged("bad", "good")


def test_a_read_after_a_run_starts_afresh():
    assert judged("bad", "run", "mended") == [("mended", 2)]


def test_only_the_latest_read_of_a_source_counts():
    assert judged("logs", "logs") == [("logs", 1)]


def test_nothing_read():
    assert judged("run") == []


@pytest.mark.parametrize(
    ("history", "judged_on"),
    [
        ([(1000, 2, 0), (0, 0, 1)], (1000, 2)),  # nothing new
        ([(1000, 2, 0), (10, 1, 1)], (100, 1)),  # a line torn by a live writer
        ([(1000, 2, 0), (200, 50, 1)], (200, 50)),  # a bad week
        ([(1000, 2, 0), (200, 50, 1), (20, 0, 1)], (20, 0)),  # mended
        ([(1000, 2, 0), (200, 50, 1), (0, 0, 1)], (1000, 2)),  # taken away
        ([(1000, 2, 0), (99, 60, 1)], (100, 60)),
        ([(1000, 2, 0), (1, 1, 1)], (1, 1)),  # a whole week in one unreadable archive
        ([(1000, 2, 0), (10, 1, 0)], (10, 1)),  # the source was replaced
    ],
)
def test_what_a_read_of_little_or_nothing_is_judged_on(history, judged_on):
    reads = [
        Read(START + timedelta(days=n), n, "logs", None, records, rejected, 0, unchanged)
        for n, (records, rejected, unchanged) in enumerate(history)
    ]
    records, rejected = judged_on
    assert tally(reads[-1], reads, 0.05).lost_share == rejected / records
