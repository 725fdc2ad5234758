import subprocess
import sys

import pytest

from nirboard.report.charts.plot import Axis, Interval, tick_label
from nirboard.words import format_points, format_rank, format_value, percent


@pytest.mark.parametrize(
    ("x", "plain", "signed"),
    [
        (0.051, "5.1%", "+5.1%"),
        (-0.2, "-20.0%", "-20.0%"),
        (0, "0.0%", "0.0%"),
        (-0.0, "0.0%", "0.0%"),
        (-0.0003, "-0.03%", "-0.03%"),
        (None, "n/a", "n/a"),
    ],
)
def test_percent(x, plain, signed):
    assert (percent(x), percent(x, signed=True)) == (plain, signed)


@pytest.mark.parametrize(
    ("x", "unit", "value", "points"),
    [
        (0.5, "rate", "50.0%", "+50.0 pp"),
        (12345.6, "count", "12,346", "+12,346"),
        (9.999, "count", "10.0", "+10.0"),
        (-1.234, "seconds", "-1.23 s", "-1.23 s"),
        (0.000803, "usd", "$0.000803", "+$0.000803"),
        (-12.4, "usd", "-$12.40", "-$12.40"),
        (0, "usd", "$0.00", "$0.00"),
        (None, "count", "n/a", "n/a"),
    ],
)
def test_values_and_differences_carry_their_unit(x, unit, value, points):
    assert (format_value(x, unit), format_points(x, unit)) == (value, points)


def test_a_gap_is_no_more_precise_than_its_baseline():
    assert format_points(0.03218, "count", baseline=2.27) == "+0.03"


def test_a_rank_always_has_its_range():
    assert format_rank(2, 1, 3) == "2 (1-3)"
    assert format_rank(None, None, None) == "n/a"


def test_the_words_import_nothing_heavy():
    code = "import sys, nirboard.words; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"jinja2", "matplotlib", "numpy", "pyarrow"}.isdisjoint(loaded)


@pytest.mark.parametrize("values", [[], [0, None], [-0.31, 0.24], [1e-7, 3e-7], [900, 52_000]])
def test_an_axis_holds_zero_every_value_and_a_few_ticks(values):
    axis = Axis.around(values)
    assert all(axis.low < value < axis.high for value in values if value is not None)
    assert 0 in axis.ticks
    assert 2 <= len(axis.ticks) <= 6
    assert (axis.at(axis.low), axis.at(axis.high)) == ("0.00%", "100.00%")


def test_tick_labels_are_short():
    assert tick_label(3 * 0.1, "rate", signed=True) == "+30%"
    assert tick_label(-0.005, "usd", signed=True) == "-$0.005"
    assert tick_label(20_000, "count", signed=False) == "20,000"
    assert tick_label(0, "pp", signed=True) == "0"


@pytest.mark.parametrize(
    ("low", "high", "side"),
    [
        (0.1, 0.3, "better"),
        (-0.3, -0.1, "worse"),
        (0, 0.3, "unclear"),
        (0.2, 0.2, "unclear"),
        (None, None, "unclear"),
    ],
)
def test_only_a_real_interval_clear_of_zero_takes_a_side(low, high, side):
    assert Interval(0.2, low, high).side == side
