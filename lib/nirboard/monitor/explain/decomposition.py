"""Splits a change in a rate into changes within cells and a shift of mix, after Kitagawa."""

from dataclasses import dataclass
from typing import Self

from nirboard.monitor.measure.tallies import BEFORE, RECENT, Counts, Tally
from nirboard.monitor.scope import Scope


@dataclass(frozen=True)
class Decomposition:
    """What each cell adds to a change, through its own rate and through its share.

    All the effects sum to `recent` less `before`.
    """

    before: float
    recent: float
    rate_effects: dict[Scope, float]
    mix_effects: dict[Scope, float]

    @classmethod
    def of(cls, tally: Tally) -> Self | None:
        """Split a tally's change, or return None if either stretch is empty.

        A cell that lies in one stretch only has no change of rate: it is all mix.
        """
        whole = Counts.total(tally.values()) if tally else None
        if whole is None or not (whole.size(BEFORE) and whole.size(RECENT)):
            return None
        before, recent = whole.rate(BEFORE), whole.rate(RECENT)
        rate_effects, mix_effects = {}, {}
        for cell, counts in tally.items():
            was, now = (counts.size(stretch) / whole.size(stretch) for stretch in (BEFORE, RECENT))
            rates = [counts.rate(stretch) for stretch in (BEFORE, RECENT) if counts.size(stretch)]
            rate_effects[cell] = (was + now) / 2 * (rates[-1] - rates[0])
            mix_effects[cell] = (now - was) * (rates[0] + rates[-1] - before - recent) / 2
        return cls(before, recent, rate_effects, mix_effects)

    @property
    def change(self) -> float:
        return self.recent - self.before

    def of_rates(self, scope: Scope) -> float:
        return sum(effect for cell, effect in self.rate_effects.items() if cell.overlaps(scope))

    def of_mix(self, scope: Scope) -> float:
        return sum(effect for cell, effect in self.mix_effects.items() if cell.overlaps(scope))
