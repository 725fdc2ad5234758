import time

import pytest

from nirboard.formats.times import parse_time

NOON = 1_772_452_800_000_000  # 2026-03-02 12:00 UTC


@pytest.mark.parametrize(
    "spelling",
    [
        1772452800,
        1772452800.0,
        1772452800000,
        NOON,
        1772452800000000000,
        1.7724528e18,
        "1772452800",
        "1772452800000000000",
        "2026-03-02T12:00:00Z",
        "2026-03-02t12:00:00z",
        "2026-03-02 12:00:00",
        "2026-03-02 12:00:00 UTC",
        "2026-03-02T20:00:00+08:00",
        "2026-03-02T04:00:00.000000000-0800",
        "20260302120000",
        "202603021200",
        "2026/03/02 12:00",
        "02.03.2026 12:00",
        "2026年3月2日 12:00",
        "March 2, 2026 12:00\u202fPM",
        "2-Mar-26 12:00",
        "Mon, 02 Mar 2026 12:00:00 GMT",
        "Mon Mar  2 04:00:00 PST 2026",
        "02/Mar/2026:13:00:00 +0100",
        "Mon Mar 02 2026 20:00:00 GMT+0800 (China Standard Time)",
        "2026-03-02 20:00:00 +0800 CST",
        "2026-03-02 20:00 UTC+8",
        "2026-03-02T13:00+01:00[Europe/Berlin]",
        "2026-03-02 07:00 America/New_York",
    ],
)
def test_every_spelling_is_the_same_instant(spelling):
    assert parse_time(spelling) == NOON


def test_fractions_survive_to_the_microsecond():
    assert parse_time(1772452800.000123) == NOON + 123
    assert parse_time(1772452800000123999) == NOON + 123


def test_day_and_month_are_told_by_their_size_or_by_the_caller():
    assert parse_time("03/02/2026 12:00", day_first=False) == NOON
    assert parse_time("02/03/2026 12:00", day_first=True) == NOON
    assert parse_time("14/03/2026") == parse_time("03/14/2026") == parse_time("2026-03-14")


def test_the_machines_zone_moves_no_time(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setenv("TZ", "EST-9")
        time.tzset()
        found = {parse_time("2 March 2026 12:00"), parse_time("2 March 2026 07:00 EST")}
    time.tzset()
    assert found == {NOON}
    assert parse_time("2026-01-01T20:00:00-08:00") == parse_time("2026-01-02 04:00")


@pytest.mark.parametrize(
    "value",
    [
        *("yesterday", "02/03/2026", "12:00", "March 2", "March 2026", "2026-13-02", "20269999"),
        *("2026-03-02 12:00 IST", "2026-03-02 12:00 Mars/Olympus", "1.77245E+12"),
        *(True, -5, [1], 1e30, float("nan")),
    ],
)
def test_what_is_no_time_is_refused(value):
    with pytest.raises(ValueError):  # noqa: PT011
        parse_time(value)


@pytest.mark.parametrize(("zone", "offset"), [("CET", "+01"), ("JST", "+09"), ("PDT", "-07")])
def test_a_name_that_means_one_zone_is_read(zone, offset):
    assert parse_time(f"2026-03-02 10:00 {zone}") == parse_time(f"2026-03-02T10:00{offset}:00")
