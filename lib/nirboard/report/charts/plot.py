"""The geometry of an interval plot. The template draws it, one strip beside each table row."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

MAX_STEPS = 5
#: Room at each end, as a share of the range, so that no mark touches the edge.
PADDING = 0.04


class Interval(NamedTuple):
    value: float
    low: float | None
    high: float | None

    @property
    def varies(self) -> bool:
        return self.low is not None and self.low != self.high

    @property
    def side(self) -> str:
        """Where the whole interval lies from zero: `better`, `worse` or `unclear`."""
        if self.low is None or self.high is None or self.low == self.high:
            return "unclear"
        return "better" if self.low > 0 else "worse" if self.high < 0 else "unclear"


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def around(cls, values: Iterable[float | None]) -> Self:
        """The axis that holds zero and every value."""
        return cls.spanning([0, *values])

    @classmethod
    def spanning(cls, values: Iterable[float | None]) -> Self:
        known = [value for value in values if value is not None]
        low, high = min(known), max(known)
        if math.isclose(low, high):
            low, high = low - (abs(low) / 10 or 0.01), high + (abs(high) / 10 or 0.01)
        margin = PADDING * (high - low)
        return cls(low - margin, high + margin)

    @property
    def ticks(self) -> list[float]:
        """Round numbers: multiples of 1, 2, 2.5 or 5 times a power of ten."""
        least = (self.high - self.low) / MAX_STEPS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(size * power for size in (1, 2, 2.5, 5, 10) if size * power >= least)
        first, last = math.ceil(self.low / step), math.floor(self.high / step)
        return [count * step for count in range(first, last + 1)]

    @property
    def spaced(self) -> list[float]:
        """The ticks that have room for a label across a narrow plot."""
        ticks = self.ticks
        if len(ticks) <= 3:
            return ticks
        return [tick for tick in ticks if round(tick / (ticks[1] - ticks[0])) % 2 == 0]

    def labels(self, unit: str, *, signed: bool = True) -> dict[float, str]:
        written = {tick: tick_label(tick, unit, signed=signed) for tick in self.ticks}
        return {tick: label.replace("-", "\N{MINUS SIGN}") for tick, label in written.items()}

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def at(self, value: float) -> str:
        """An SVG coordinate, as a percentage so that the plot fits any width undistorted."""
        return f"{self.share(value):.2%}"


@dataclass(frozen=True)
class LogAxis(Axis):
    """For prices, which differ by factors. What lies below its start is drawn at its start."""

    @classmethod
    def spanning(cls, values: Iterable[float | None]) -> Self:
        powers = Axis.spanning(math.log10(value) for value in values if value and value > 0)
        return cls(10**powers.low, 10**powers.high)

    @property
    def ticks(self) -> list[float]:
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)))
        for sizes in ((1, 2, 5), (1, 3), (1,)):
            round_numbers = (size * 10.0**power for power in powers for size in sizes)
            ticks = [tick for tick in round_numbers if self.low <= tick <= self.high]
            if len(ticks) <= MAX_STEPS + 1:
                break
        return ticks

    def share(self, value: float) -> float:
        return math.log(max(value, self.low) / self.low) / math.log(self.high / self.low)


def tick_label(tick: float, unit: str, *, signed: bool) -> str:
    """Without the trailing zeros of a figure. `unit` is a metric's, or `pp`."""
    size = abs(tick) * (100 if unit in ("rate", "pp") else 1)
    number = f"{size:,.8f}".rstrip("0").rstrip(".")
    if not tick:
        return number
    shape = {"rate": "{}%", "pp": "{} pp", "usd": "${}", "seconds": "{} s"}.get(unit, "{}")
    return ("-" if tick < 0 else "+" if signed else "") + shape.format(number)
