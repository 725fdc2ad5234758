"""What one rule measured in one part of the traffic, and how that is said."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Final, Literal, Self

from nirboard.monitor.measure.contrasts import Shift
from nirboard.monitor.measure.tallies import Ratio
from nirboard.monitor.scope import AlertKey, Scope, place
from nirboard.monitor.settings import Watch
from nirboard.stats.estimates.bootstrap import ROUNDING
from nirboard.stats.metrics import Unit
from nirboard.words import amount, gap

#: How much weaker the evidence in a scope may be, for each further name that it gives.
_PREFER_NARROWER: Final = 1.05


@dataclass(frozen=True, kw_only=True)
class AlertSubject:
    """The quantity that a rule watches."""

    name: str
    title: str
    watch: Watch
    unit: Unit | Literal["hours"]
    when: str  # the time that the value stands for, in words
    earlier: str = ""  # and the time that it is compared with
    ratio: Ratio | None = None
    headline: str | None = None  # in place of a title that is made of the rest
    advice: Sequence[str] = ()


@dataclass(frozen=True)
class Measurement:
    """What one rule measured in one scope, against one of its limits."""

    key: AlertKey
    subject: AlertSubject
    contrast: Shift
    margin: float = 0  # how far past the reference is still no alert
    interval: tuple[float, float] | None = None  # of the gap, if it is already corrected
    again: Callable[[Sequence[Scope]], Self | None] | None = None  # without those scopes

    @property
    def is_a_test(self) -> bool:
        return self.interval is None and self.subject.watch not in ("freshness", "gate")

    @property
    def change(self) -> float:
        return self.contrast.value - self.contrast.reference

    @property
    def strength(self) -> float:
        """How strongly this scope shows the change.

        It is greatest in the scope that holds all of a change, and little else.
        """
        preference = _PREFER_NARROWER ** len(self.key.scope.named)
        return self.key.direction * self.contrast.size * preference

    def bounds(self, critical: float) -> tuple[float, float]:
        """Return the interval of the gap, at this critical value."""
        reach = critical * self.contrast.se
        return self.interval or (self.change - reach, self.change + reach)

    def fires(self, critical: float) -> bool:
        """Say whether the gap is clearly past the margin, and shows in many users."""
        direction, breadth = self.key.direction, self.contrast.breadth
        least = min(direction * bound for bound in self.bounds(critical))
        is_broad = breadth is None or direction * breadth > critical
        return is_broad and least > self.margin + ROUNDING * abs(self.contrast.reference)

    def without(self, scopes: Sequence[Scope]) -> Self | None:
        """Measure again without these scopes, or return None if that cannot be done."""
        if not any(map(self.key.scope.overlaps, scopes)):
            return self
        return self.again(scopes) if self.again else None

    def lies_in(self, scope: Scope) -> bool:
        """Say whether less than half of the gap is left without that scope."""
        left = self.without([scope])
        return left is None or self.key.direction * (left.change - self.change / 2) < 0

    def retested_by(self, again: Callable[[Sequence[Scope]], Self | None]) -> Self:
        """Return a copy that `without` measures again with this function."""
        return replace(self, again=again)

    def title(self) -> str:
        subject, up = self.subject, self.key.direction > 0
        if self.key.standing:
            threshold = amount(self.contrast.reference, subject.unit)
            verb = f"{'above' if up else 'below'} {threshold}"
        else:
            verb = "rose" if up else "fell"
        return subject.headline or f"{subject.title} {verb} for {place(self.key.scope)}"

    def detail(self, critical: float) -> str:
        subject, unit = self.subject, self.subject.unit
        reference, value = (amount(figure, unit) for figure in self.contrast[:2])
        if self.key.standing:
            figures = f"{subject.title}: {value} {subject.when}, against a limit of {reference}."
        else:
            figures = f"{subject.title}: {reference} {subject.earlier}, and {value} {subject.when}."
        if amount(self.contrast.level, unit) != value:
            figures += " Both are adjusted to one mix of work."
        low, high = self.bounds(critical)
        if low == high:
            return figures
        return (
            f"{figures} The gap is {gap(self.change, unit)} ({gap(low, unit)} to "
            f"{gap(high, unit)}, allowing for everything that was tested)."
        )

    def summary(self) -> str:
        reference, value = (amount(figure, self.subject.unit) for figure in self.contrast[:2])
        figures = value if self.key.standing else f"{reference} to {value}"
        return f"{self.title()} ({figures})."
