"""How figures and names are written, on a page, in an alert and in the terminal.

Names come from logs. Wherever one is shown, it must not rearrange the words around it.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Final

MISSING: Final = "n/a"

_BREAKS: Final = re.compile("[\t\n\r\u2028\u2029]")
#: Controls, the marks that override the direction of text, and what XML cannot hold.
INVISIBLE: Final = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_RTL: Final = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RIGHT_TO_LEFT: Final = re.compile(f"{_RTL}+(?: {_RTL}+)*")
_PATH: Final = re.compile(r"(?:[\w.:@-]+/)+(?=.)")

_LONGEST_NAME: Final = 80


def percent(x: float | None, signed: bool = False) -> str:
    """A fraction as a percentage: 0.051 is `5.1%`, or `+5.1%`."""
    return MISSING if x is None else f"{_sign(x, signed)}{_hundredths(x)}%"


def format_value(x: float | None, unit: str) -> str:
    """A value in its metric's unit: `rate`, `count`, `seconds` or `usd`."""
    if x is None or unit == "rate":
        return percent(x)
    return _sign(x, signed=False) + _amount(x, unit, scale=x)


def format_points(x: float | None, unit: str, baseline: float | None = None) -> str:
    """A gap: percentage points for a rate, else the unit, with the decimals of `baseline`."""
    if x is None or unit == "rate":
        return percent(x, signed=True).replace("%", " pp")
    return _sign(x, signed=True) + _amount(x, unit, scale=baseline or x)


def format_rank(rank: int | None, best: int | None, worst: int | None) -> str:
    """A rank with the range that the data allow: `2 (1-3)`."""
    return MISSING if rank is None else f"{rank} ({best}-{worst})"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def day(when: datetime) -> str:
    """`7 Sep`, in UTC."""
    return f"{_in_utc(when).day} {_in_utc(when):%b}"


def moment(when: datetime) -> str:
    return f"{day(when)} {_in_utc(when):%Y, %H:%M} UTC"


def _in_utc(when: datetime) -> datetime:
    return when.astimezone(UTC) if when.tzinfo else when


def _sign(x: float, signed: bool) -> str:
    # A tiny figure keeps its sign, which says on which side of zero an interval ends.
    return "-" if x < 0 else "+" if signed and x > 0 else ""


def _hundredths(x: float) -> str:
    decimals = 2 if 0 < abs(x) < 0.001 else 1
    return f"{abs(x) * 100:,.{decimals}f}"


def _amount(x: float, unit: str, scale: float) -> str:
    """With as many decimals as give `scale` three digits."""
    decimals = 2 - math.floor(math.log10(float(f"{abs(scale):.3g}"))) if scale else 0
    if unit == "usd":
        return f"${abs(x):,.{max(decimals, 2)}f}"
    return f"{abs(x):,.{max(decimals, 0)}f}{' s' if unit == 'seconds' else ''}"


def visible(text: str) -> str:
    """On one line, with each invisible character spelt out, as in `\\u202e`."""
    return INVISIBLE.sub(lambda found: f"\\u{ord(found[0]):04x}", _BREAKS.sub(" ", text))


def legible(text: str) -> str:
    """Also closes each run of Hebrew or Arabic, which would draw the next figure into itself."""
    return _RIGHT_TO_LEFT.sub("\\g<0>\N{LEFT-TO-RIGHT MARK}", visible(text))


def width(text: str) -> int:
    """In narrow letters, of which a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def provider(name: str) -> str:
    """The path that a name starts with, such as `accounts/fireworks/models/`, if any."""
    return found[0] if (found := _PATH.match(name)) else ""


def short_names(names: Collection[str], most: int) -> dict[str, str]:
    """Each name in about `most` letters, and never the same as another's.

    The provider's path goes first, then the end. Names that are then alike show where they differ.
    """
    whole = {name: visible(name) for name in names}
    short = {name: _window(text, len(provider(text)), most) for name, text in whole.items()}
    for name in _alike(short):
        shared = max(_shared(whole[name], whole[other]) for other in names if other != name)
        short[name] = _window(whole[name], max(shared - most // 2, 0), most)
    return short | {name: f"{short[name]} #{n}" for n, name in enumerate(_alike(short), 1)}


def _window(text: str, start: int, most: int) -> str:
    if width(text) <= most:
        return text
    rest = ("…" if start else "") + text[start:]
    if width(rest) <= most:
        return rest
    return next(f"{rest[:end]}…" for end in range(most, -1, -1) if width(rest[:end]) < most)


def _shared(one: str, other: str) -> int:
    """The length of their common beginning."""
    unlike = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unlike, min(len(one), len(other)))


def _alike(short: dict[str, str]) -> list[str]:
    counts = Counter(short.values())
    return [name for name, text in short.items() if counts[text] > 1]


def in_a_sentence(title: str) -> str:
    """`Shell errors` loses its capital, and `API errors` keeps it."""
    return title[0].lower() + title[1:] if title[1:2].islower() else title


def printable(text: str) -> str:
    """Replace each unprintable character with U+FFFD, for a message that is sent elsewhere.

    It is stricter than `visible`: zero-width and unassigned characters go too.
    """
    return "".join(c if c.isprintable() else "\ufffd" for c in text)


def bounded_name(text: str) -> str:
    """A name from the logs, on one line and of a bounded length."""
    return printable(text if len(text) <= _LONGEST_NAME else f"{text[:_LONGEST_NAME]}...")


def amount(x: float, unit: str) -> str:
    """Write a value for an alert's sentence.

    Unlike `format_value`, it drops trailing zeros, and gives a rate under 1% two decimals.
    """
    if unit == "rate":
        return f"{x:.2%}" if 0 < abs(x) < 0.01 else f"{x:.1%}"
    digits = f"{abs(x):,.0f}" if abs(x) >= 100 else f"{abs(x):.3g}"
    form = {"usd": "${}", "seconds": "{} s", "hours": "{} hours"}.get(unit, "{}")
    return _sign(x, signed=False) + form.format(digits)


def gap(x: float, unit: str) -> str:
    """Write a difference for an alert's sentence, with its sign. A rate's is in points."""
    return _sign(x, signed=True) + amount(abs(x), unit).replace("%", " pp")


def few(names: Sequence[str], most: int = 3) -> str:
    """List the first few names, and count the rest: `a, b, c and 4 more`."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
