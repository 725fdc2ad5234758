"""What one cell leaves open and its column settles: 03/04/2026, 1,250, and words for nothing."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any
from unicodedata import normalize

from nirboard.errors import UnreadableError
from nirboard.events import USAGE_FIELDS
from nirboard.formats.containers.chunks import Item
from nirboard.formats.native import field_name
from nirboard.formats.records import Record
from nirboard.formats.times import day_orders, parse_time

_SURVEYED_RECORDS = 100_000

_FRACTIONS = ("cost_usd", "probability")
_NUMBERS = (*USAGE_FIELDS, "probability", "seq", "exit_code", "value")
_FREE_TEXT = ("text", "command")
NOTHING = frozenset(("NULL", "null", "None", "NaN", "nan", "NA", "N/A", "n/a", "#N/A", "\\N", "-"))
_DECORATION = re.compile(r"US\$|USD|[$%\s'’]")
_WRITTEN_WITH = {
    ".": re.compile(r"[+-]?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?([eE][+-]?\d\d?)?"),
    ",": re.compile(r"[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][+-]?\d\d?)?"),
}

# A spreadsheet counts days from 1899. These are the years 2000 to 2100; as epochs, all one day.
_SERIAL_DAY = re.compile(r"(3[7-9]|[4-6]\d|7[0-2])\d{3}([.,]\d+)?")
_SERIAL_EPOCH, _DAY_SECONDS = 25_569, 86_400


class Spelling:
    """`survey` reads the file from its start, and is called only if a cell needs it."""

    def __init__(self, survey: Callable[[], Iterator[Item]], *, is_text: bool) -> None:
        self._survey = survey
        self._is_text = is_text  # whether every cell is a string, as in CSV

    def settle(self, item: Item) -> Item:
        if item.members:
            return item._replace(members=[self.settle(member) for member in item.members])
        if item.record is None or not (self._is_text or _may_be_ambiguous(item)):
            return item
        try:
            record = self._settled(item.record) if _is_native(item) else item.record
            mapped = {k: v for k, v in self._settled(item.mapped).items() if v is not None}
        except UnreadableError as error:
            return Item.faulty(item.line, item.data, error.reason)
        return item._replace(record=record, mapped=mapped)

    def _settled(self, record: Record) -> Record:
        return {name: self._value(field_name(name), value) for name, value in record.items()}

    def _value(self, field: str | None, value: Any) -> Any:
        if field is None or not isinstance(value, str):
            return value
        if self._is_text and value in NOTHING:
            return None if field not in _FREE_TEXT or value in self._words_for_nothing else value
        if field == "time":
            return self._time(value)
        return self._number(field, value) if self._is_text and field in _NUMBERS else value

    def _time(self, text: str) -> int | str:
        if self._is_text and (epoch := serial_time(text)):
            return epoch
        if len(day_orders(text)) > 1 and len(self._day_orders) == 1:
            with suppress(ValueError):  # the reader will say what is wrong with it
                return parse_time(text, day_first=True in self._day_orders)
        return text

    def _number(self, field: str, text: str) -> str:
        readings = _readings(field, text)
        if len(set(readings.values())) < 2:
            return next(iter(readings.values()), text)
        marks = self._decimal_marks or ({"."} if field in _FRACTIONS and "." in text else set())
        if len(marks) != 1:
            raise UnreadableError(
                f"{field} has a mark that could stand for decimals or thousands, and the file "
                "does not settle which; save numbers without thousands separators"
            )
        return readings[next(iter(marks))]

    @cached_property
    def _day_orders(self) -> set[bool]:
        orders = (day_orders(text) for field, text in self._cells() if field == "time")
        return {order.pop() for order in orders if len(order) == 1}

    @cached_property
    def _decimal_marks(self) -> set[str]:
        readings = (_readings(field, text) for field, text in self._cells() if field in _NUMBERS)
        return {next(iter(marks)) for marks in readings if len(marks) == 1}

    @cached_property
    def _words_for_nothing(self) -> set[str]:
        """A person can type "None". It means nothing only if the file's other columns use it."""
        cells = self._cells()
        return {text for field, text in cells if text in NOTHING and field not in _FREE_TEXT}

    def _cells(self) -> Iterator[tuple[str, str]]:
        items = (item for whole in self._survey() for item in whole.members or [whole])
        for item in islice(items, _SURVEYED_RECORDS):
            record = item.record if item.record and _is_native(item) else {}
            for name, value in (record | item.mapped).items():
                if isinstance(value, str) and (field := field_name(name)):
                    yield field, value


def _is_native(item: Item) -> bool:
    return "kind" in item.mapped or "kind" in map(field_name, item.record or ())


def _may_be_ambiguous(item: Item) -> bool:
    """A quick test, as every line of JSON takes it."""
    record = item.record or {}
    time = item.mapped.get("time") or record.get("time") or record.get("Time") or record.get("TIME")
    return isinstance(time, str) and not time[:4].isdigit()


def serial_time(text: str) -> int | None:
    """The epoch in seconds of a spreadsheet's count of days, if the text is one."""
    if not _SERIAL_DAY.fullmatch(text):
        return None
    return round((float(text.replace(",", ".")) - _SERIAL_EPOCH) * _DAY_SECONDS)


def number_readings(text: str) -> dict[str, Decimal]:
    """The number under each decimal mark that could have written it."""
    readings, bare = {}, _DECORATION.sub("", normalize("NFKC", text)).replace("−", "-")
    for mark, pattern in _WRITTEN_WITH.items():
        if pattern.fullmatch(bare):
            with suppress(ArithmeticError):
                number = Decimal(bare.replace("," if mark == "." else ".", "").replace(",", "."))
                readings[mark] = number / (100 if "%" in text else 1)
    return readings


def _readings(field: str, text: str) -> dict[str, str]:
    """Those readings of a number that the field allows."""
    if text.isdigit():
        return dict.fromkeys(_WRITTEN_WITH, text)
    return {
        mark: f"{number.normalize():f}"
        for mark, number in number_readings(text).items()
        if (field in _FRACTIONS or number == number.to_integral_value())
        and (field != "probability" or number <= 1)
    }
