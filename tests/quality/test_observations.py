"""A check says what it found against what limit, and a run which data it describes."""

from collections import Counter
from datetime import timedelta

import pytest

from nirboard.local.census import Census
from nirboard.quality.observations import observe
from tests.quality.gates import END, TORN, covering, gate_on


def lossy(records, **changes):
    return Census(
        records, **{k: Counter(v) if isinstance(v, dict) else v for k, v in changes.items()}
    )


@pytest.mark.parametrize(
    ("census", "found"),
    [
        (TORN, "100% of 4,987 records were not valid JSON"),
        (
            lossy(10_000, rejections={"not valid JSON": 9_999}),
            "99.99% of 10,000 records were not valid JSON",
        ),
        (
            lossy(100_000, rejections={"no kind": 5_001}),
            "5.001% of 100,000 records could not be read (no kind)",
        ),
        (
            lossy(10, rejections={"not valid JSON": 2, "no kind": 1}),
            "30% of 10 records could not be read (commonest cause: not valid JSON)",
        ),
        (
            lossy(20, rejections={"no kind": 6}, is_increment=True),
            "6 of 20 records could not be read, which counts as 6%",
        ),
        (
            lossy(90, files=4, lost_files={"gave no session": 1}),
            "25% of the log files, by number or by size, could not be used",
        ),
        (
            lossy(90, ratings=9, guesses={"unscaled": 1}),
            "100% of the ratings and outcomes could not be used",
        ),
    ],
)
def test_a_refused_read_says_what_was_lost_against_what_limit(census, found):
    [blocking] = [check for check in gate_on(census).checks if check.blocks]
    assert blocking.observed == f"In batch 4, {found}; the limit is 5%"
    assert blocking.value == census.lost_share


def test_a_large_source_does_not_hide_an_unreadable_one():
    gate = gate_on(Census(10_000), lossy(30, rejections={"torn": 30}))
    assert not gate.passed
    assert [check.observed for check in gate.checks] == [
        "In one source of batch 4, 100% of 30 records could not be read (torn); the limit is 5%",
        "In batch 4, 30 of 10,030 records could not be read; the limit is 0",
    ]


@pytest.mark.parametrize(
    ("arguments", "result", "found"),
    [
        (
            {"mostly": 0.95},
            {"element_count": 400, "unexpected_count": 48},
            ("48 exceptions in 400 sessions (12%); the limit is 5%", 0.12),
        ),
        (
            {},
            {"element_count": 10**6, "unexpected_count": 1},
            ("1 exception in 1,000,000 sessions (0.0001%); the limit is 0", 1e-6),
        ),
        (
            {},
            {"element_count": 9, "missing_count": 2, "unexpected_count": 0},
            ("No exception in 7 sessions", 0),
        ),
        ({}, {"element_count": 9, "missing_count": 9, "unexpected_count": 0}, ("no data", None)),
        ({"min_value": 2}, {"observed_value": 1}, ("1; it must be at least 2", 1)),
        (
            {"min_value": 0.9, "max_value": 1, "strict_max": True},
            {"observed_value": 0.89996},
            ("0.89996; it must be at least 0.9 and below 1", 0.89996),
        ),
    ],
)
def test_any_other_check_gives_its_limit_too(arguments, result, found):
    assert observe("sessions", arguments, result) == found


@pytest.mark.parametrize(
    ("changes", "date", "period"),
    [
        ({}, "2026-09-20", "14 Sep to 20 Sep 2026"),
        ({"start": END - timedelta(days=1)}, "2026-09-20", "20 Sep 2026"),
        ({"start": END - timedelta(days=365)}, "2026-09-20", "21 Sep 2025 to 20 Sep 2026"),
        ({"start": None}, "2026-09-20", "logs up to 20 Sep 2026"),
        ({"end": None}, "2026-09-21", "logs read on 21 Sep 2026 (the lake ends on 13 Sep 2026)"),
        ({"start": None, "end": None}, "2026-09-21", "logs read on 21 Sep 2026"),
    ],
)
def test_a_run_is_named_by_as_much_of_its_period_as_is_known(changes, date, period):
    assert (covering(**changes).date, covering(**changes).period) == (date, period)


def test_another_weeks_unreadable_records_are_not_counted_as_this_weeks():
    assert covering(lake_records=20_000, lake_rejected=4987).account == (
        "The latest read was batch 4: 4,987 records, none unreadable. "
        "Over all its batches, the lake counts 20,000 records, 4,987 unreadable."
    )
    assert covering(batches=[], records=0).account.startswith("No record was new. Over all")


def test_records_that_are_held_back_explain_why_the_lake_counts_fewer():
    held = covering(records=49, rejected=9, held=40, lake_records=9, lake_rejected=9)
    assert held.account.startswith(
        "The latest read was batch 4: 49 records, 9 unreadable, 40 held back."
    )
