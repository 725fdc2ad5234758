"""Lays out success against cost in pixels, with each name beside its point where there is room."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import Final, NamedTuple

from nirboard.report.charts.frontier import Frontier, Offer
from nirboard.report.charts.plot import Axis, LogAxis
from nirboard.words import short_names, width

LEFT, TOP, RIGHT, BOTTOM = 46, 28, 10, 46
LETTER, LINE, DOT = 6.9, 14, 6
#: Costs are drawn on a logarithmic axis once the dearest is so many times the cheapest.
LOG_RATIO: Final = 8


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def touches(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


class PointLabel(NamedTuple):
    text: str
    box: Box
    anchor: str  # as in SVG

    @property
    def x(self) -> float:
        return round(self.box.left if self.anchor == "start" else self.box.right, 1)

    @property
    def y(self) -> float:
        return round(self.box.bottom - 3, 1)


@dataclass(frozen=True)
class Scatter:
    frontier: Frontier
    width: int
    height: int

    @cached_property
    def area(self) -> Box:
        return Box(LEFT, TOP, self.width - RIGHT, self.height - BOTTOM)

    @cached_property
    def logarithmic(self) -> bool:
        offers = self.frontier.offers
        return 0 < offers[0].cost.value * LOG_RATIO < offers[-1].cost.value

    @cached_property
    def across(self) -> Axis:
        ends = [end for offer in self.frontier.offers for end in offer.cost]
        return LogAxis.spanning(ends) if self.logarithmic else Axis.spanning(ends)

    @cached_property
    def up(self) -> Axis:
        return Axis.spanning(end for offer in self.frontier.offers for end in offer.success)

    def x(self, cost: float) -> float:
        return round(self.area.left + self.across.share(cost) * (self.area.right - LEFT), 1)

    def y(self, success: float) -> float:
        return round(self.area.bottom - self.up.share(success) * (self.area.bottom - TOP), 1)

    @property
    def steps(self) -> str:
        """A path of the most success that each budget buys."""
        best = self.frontier.best
        rises = (f"H{self.x(b.cost.value)}V{self.y(b.success.value)}" for _, b in pairwise(best))
        x, y = self._place(best[0])
        return f"M{x} {y}{''.join(rises)}H{self.area.right}"

    @cached_property
    def labels(self) -> dict[str, PointLabel]:
        """The frontier chooses first. A name that would cover another, or a point, is left off."""
        places = map(self._place, self.frontier.offers)
        taken = [Box(x - DOT, y - DOT, x + DOT, y + DOT) for x, y in places]
        models = [offer.model for offer in self.frontier.offers]
        names, labels = short_names(models, min(self.width // 18, 26)), {}
        for offer in sorted(self.frontier.offers, key=lambda offer: offer.outdone_by is not None):
            spots = self._spots(offer, names[offer.model])
            free = (s for s in spots if not any(map(s.box.touches, taken)))
            if label := next(free, None):
                labels[offer.model] = label
                taken.append(label.box)
        return labels

    def _place(self, offer: Offer) -> tuple[float, float]:
        return self.x(offer.cost.value), self.y(offer.success.value)

    def _spots(self, offer: Offer, text: str) -> Iterator[PointLabel]:
        """The four corners of a point, which its intervals leave free."""
        (x, y), length, gap = self._place(offer), width(text) * LETTER, DOT + 1
        sides = [(x - gap - length, "end"), (x + gap, "start")]
        corners = list(product((y - 3 - LINE, y + 3), sides))
        # Names lean away from the frontier's line, which passes above and left of the others.
        for top, (left, anchor) in corners if offer.outdone_by is None else reversed(corners):
            if left >= LEFT and left + length <= self.width and top + LINE <= self.area.bottom:
                yield PointLabel(text, Box(left, top, left + length, top + LINE), anchor)
