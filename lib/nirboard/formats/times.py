"""Times as logs and people spell them, as microseconds since 1970 in UTC."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from zoneinfo import ZoneInfo

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_LAST = (datetime(9999, 1, 1, tzinfo=UTC) - _EPOCH) // _MICROSECOND
_LONGEST = 100

# Eight, twelve and fourteen digits are compact dates: as epochs they would mean 1970 to 2612.
_COMPACT = re.compile(r"(20\d{6})(\d{4}|\d{6})?")
_NUMBER = re.compile(r"\d{1,20}([.,]\d{0,20})?")

# An epoch's unit shows in its size: 10^11 is the year 5138 in seconds and 1973 in milliseconds.
_MICROSECONDS_PER_UNIT = ((10**11, 10**6), (10**14, 10**3), (10**17, 1))
_MICROSECONDS_BY_DIGITS = {10: 10**6, 13: 10**3, 16: 1}  # of the whole epochs of our own days

_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([/. -]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_REGION = re.compile(r"[ \[]([A-Z][a-z]+(?:/[A-Z][A-Za-z_-]+){1,2})\]?$")
_MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"\d{4}[/.年-] ?\d\d?[/.月-] ?\d\d?")
# What dateutil stumbles on, or in the case of GMT+8 reads with the other sign.
_ORNAMENT = re.compile(
    r"[年月日]|(?<=/\d{4}):|(?:GMT|UTC) ?(?=[+-]\d)|(?<=[+-]\d{4}) (\(.*\)|[A-Z]{3,5})$"
)

# Left out are the names that mean several zones, such as CST, IST and BST.
_ZONE_HOURS = {
    "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AEST": 10,
    "AEDT": 11, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip


class AmbiguousTimeError(ValueError):
    """A time that has two readings. The message says why, and does not quote it."""


def parse_time(value: object, *, day_first: bool | None = None) -> int:
    """An epoch in s, ms, µs or ns, or a date, in UTC if it names no zone. Raises ValueError."""
    if isinstance(value, bool) or not isinstance(value, (str, int, float)):
        raise ValueError("not a time")
    text = str(value).strip()
    if isinstance(value, int) and value > 0 and len(text) in _MICROSECONDS_BY_DIGITS:
        return value * _MICROSECONDS_BY_DIGITS[len(text)]
    try:
        if text[4:5] == "-" and isinstance(value, str):  # nearly always ISO 8601
            micros = _micros(_from_date(text, day_first))
        elif compact := _COMPACT.fullmatch(text):
            micros = _micros(datetime.fromisoformat(f"{compact[1]}T{compact[2] or '00'}"))
        elif isinstance(value, float) or _NUMBER.fullmatch(text):
            micros = _from_epoch(Decimal(text.replace(",", ".")))
        else:
            micros = _micros(_from_date(text, day_first))
    except (ArithmeticError, LookupError, OSError):
        raise ValueError("not a time") from None
    if not 0 <= micros < _LAST:
        raise ValueError("out of range")
    return micros


def day_orders(value: object) -> set[bool]:
    """Of a date with its year last, the values of `day_first` under which it could be one."""
    if not isinstance(value, str) or len(value) > _LONGEST or _MONTH_NAME.search(value):
        return set()
    if not (date := _YEAR_LAST.search(value)):
        return set()
    months = {True: int(date[3]), False: int(date[1])}
    return {day_first for day_first, month in months.items() if month <= 12}


def _from_epoch(number: Decimal) -> int:
    for limit, micros in _MICROSECONDS_PER_UNIT:
        if number < limit:
            return int(number * micros)
    return int(number / 1000)


def _micros(moment: datetime) -> int:
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // _MICROSECOND


def _from_date(text: str, day_first: bool | None) -> datetime:
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        if len(text) > _LONGEST:
            raise ValueError("not a time") from None
    if not (_YEAR_FIRST.search(text) or _YEAR_LAST.search(text) or _MONTH_NAME.search(text)):
        raise ValueError("not a time")
    day_first = _is_day_first(text, day_first)
    region = _REGION.search(text)
    moment = _from_words(_ORNAMENT.sub(" ", text[: region.start()] if region else text), day_first)
    return moment.replace(tzinfo=ZoneInfo(region[1])) if region and not moment.tzinfo else moment


def _is_day_first(text: str, given: bool | None) -> bool:
    """Settle the order here, since dateutil silently takes 01/02/2024 for the 2nd of January."""
    orders, date = day_orders(text), _YEAR_LAST.search(text)
    if not date or _MONTH_NAME.search(text):
        return False
    if not orders:
        raise ValueError("not a time")
    if len(orders) == 1 or int(date[1]) == int(date[3]):
        return orders.pop()
    if given is None and date[2] != ".":  # nobody writes the month first with dots
        raise AmbiguousTimeError(
            "could be day/month or month/day, and its column does not settle which; "
            "write it year first, as in 2026-03-31"
        )
    return given is not False


def _from_words(text: str, day_first: bool) -> datetime:
    from dateutil import parser

    try:
        # What the text leaves out is taken from the default, so two defaults expose it.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
        )
    except parser.ParserError as error:
        cause = error.__cause__
        raise cause if isinstance(cause, AmbiguousTimeError) else ValueError("not a time") from None
    if one != other:
        raise ValueError("not a whole date")
    return one


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    """Take an offset, or a name that means one zone. dateutil would ignore other names."""
    if offset is None and name is not None:
        if name not in _ZONE_HOURS:
            raise AmbiguousTimeError(
                "names a zone that is unknown or ambiguous; write it as +08:00"
            )
        offset = _ZONE_HOURS[name] * 3600
    return None if offset is None else timezone(timedelta(seconds=offset))
