"""Columns of a table's cells, read as the names, numbers or times that they spell."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Final
from unicodedata import normalize

import pyarrow as pa
import pyarrow.compute as pc

from nirboard.errors import InputError
from nirboard.formats.containers.spelling import NOTHING, number_readings, serial_time
from nirboard.formats.times import AmbiguousTimeError, day_orders, parse_time
from nirboard.stats.sums.sessions import wrong_type

_TIMESTAMP: Final = pa.timestamp("us", "UTC")
_FLAGS: Final = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}
_DOTTED_THOUSANDS: Final = r"^[+-]?[1-9]\d{0,2}\.\d{3}$"
_YEAR_2000: Final = 946_684_800 * 10**6


def as_labels(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Keep names as text, with accents composed, and spell booleans as Arrow does."""
    words = pc.utf8_lower(pc.unique(texts))
    is_flags = pc.all(pc.is_in(words, pa.array(["true", "false", ""]))).as_py()
    if is_flags:
        return pc.utf8_lower(texts)
    if pc.all(pc.string_is_ascii(words)).as_py():
        return texts
    return _each(texts, lambda text: normalize("NFC", text), pa.string())


def as_numbers_or_times(
    columns: Mapping[str, pa.ChunkedArray], delimiter: str
) -> dict[str, pa.ChunkedArray]:
    """Read columns of numbers, booleans or dates.

    Whether 1.234 has decimals is settled by its column, else by the other columns, else by commas
    between the cells, which go with decimal points. If nothing settles it, it is refused.
    """
    typed, spelt, marks = {}, {}, {}
    for name, column in columns.items():
        texts = _without_gaps(column)
        if plain := _plain_numbers(texts):
            typed[name], marks[name] = plain
        elif readings := _readings(texts):
            spelt[name] = texts, readings
            marks[name] = {mark for one in readings.values() if len(one) == 1 for mark in one}
        else:
            typed[name] = _spelt_times(name, texts, "numbers, booleans or dates")
    of_file = set().union(*marks.values()) or ({"."} if delimiter == "," else set())
    for name, (texts, readings) in spelt.items():
        typed[name] = _settled(name, texts, readings, marks[name] or of_file)
    return typed


def as_times(name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Read dates in any ordinary spelling, or epochs. Other types are left as they are."""
    kind = column.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        texts = pa.array([str(number).removesuffix(".0") for number in column.to_pylist()])
    elif kind in (pa.string(), pa.large_string()) or pa.types.is_dictionary(kind):
        texts = column.cast(pa.string())
    else:
        return column
    return _spelt_times(name, _without_gaps(texts), "timestamps")


def _without_gaps(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(pc.is_in(texts, pa.array(["", *NOTHING])), None, texts)


def _plain_numbers(texts: pa.ChunkedArray) -> tuple[pa.ChunkedArray, set[str]] | None:
    """The numbers and their decimal mark, if Arrow reads them and no dot may mark thousands."""
    try:
        numbers = texts.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    dotted = texts.filter(pc.match_substring(texts, "."))
    if not len(dotted):
        return numbers, set()
    may_be_thousands = pc.all(pc.match_substring_regex(dotted, _DOTTED_THOUSANDS)).as_py()
    return None if may_be_thousands else (numbers, {"."})


def _readings(texts: pa.ChunkedArray) -> dict[str, dict[str, float]] | None:
    """Each text's number under each decimal mark, or None if one of them is no number."""
    readings = {}
    for cell in pc.unique(texts).drop_null():
        text = cell.as_py()
        if (flag := _FLAGS.get(text.lower())) is not None:
            readings[text] = dict.fromkeys(".,", flag)
        elif numbers := number_readings(text):
            readings[text] = {mark: float(number) for mark, number in numbers.items()}
        else:
            return None
    return readings


def _settled(
    name: str, texts: pa.ChunkedArray, readings: Mapping[str, Mapping[str, float]], marks: set[str]
) -> pa.ChunkedArray:
    def number(text: str) -> float:
        if len(numbers := set(readings[text].values())) == 1:
            return numbers.pop()
        if len(marks) != 1:
            raise InputError(
                f"column {name!r} has a mark that could stand for decimals or thousands, and the "
                "file does not settle which; save numbers without thousands separators"
            )
        return readings[text][next(iter(marks))]

    return _each(texts, number, pa.float64())


def _spelt_times(name: str, texts: pa.ChunkedArray, wanted: str) -> pa.ChunkedArray:
    for kind in (_TIMESTAMP, pa.timestamp("us")):  # ISO 8601, with a zone and without
        with suppress(pa.ArrowInvalid):
            return texts.cast(kind).cast(_TIMESTAMP)
    orders = map(day_orders, pc.unique(texts).to_pylist())
    settled = {order.pop() for order in orders if len(order) == 1}
    day_first = settled.pop() if len(settled) == 1 else None

    def time(text: str) -> int:
        micros = parse_time(serial_time(text) or text, day_first=day_first)
        if micros < _YEAR_2000:  # a count, such as the number of the week
            raise ValueError
        return micros

    try:
        return _each(texts, time, _TIMESTAMP)
    except AmbiguousTimeError as error:
        raise InputError(f"a time in column {name!r} {error}") from None
    except ValueError:
        raise wrong_type(name, "text or other values", wanted) from None


def _each(
    texts: pa.ChunkedArray, read: Callable[[str], object], kind: pa.DataType
) -> pa.ChunkedArray:
    """Read each distinct text once."""
    distinct = pc.unique(texts).drop_null()
    values = pa.array([read(text) for text in distinct.to_pylist()], kind)
    return pc.take(values, pc.index_in(texts, distinct))
