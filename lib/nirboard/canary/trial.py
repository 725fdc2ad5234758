"""Finds when two models were routed against each other, and at what odds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby, takewhile
from typing import Self

from nirboard.config import Allocation, RoutingSettings
from nirboard.errors import ConfigError


@dataclass(frozen=True)
class Trial:
    """The time during which two models shared traffic.

    `routing` holds the trial's own periods, with the two models' shares of what they had.
    """

    candidate: str
    incumbent: str
    routing: RoutingSettings
    start: datetime | None = None  # None if only the logs can tell
    end: datetime | None = None  # when one of the two lost its share

    @classmethod
    def latest(
        cls, candidate: str, incumbent: str, routing: RoutingSettings, as_of: datetime
    ) -> Self:
        """Find the last unbroken run of periods in which both models had a share.

        So a canary that follows a roll-back has none of the earlier one's sessions.
        """
        if candidate == incumbent:
            raise ConfigError(f"the candidate and the incumbent are both {candidate}")
        trial = cls(candidate, incumbent, routing)
        if not routing.periods:
            return trial
        periods = [trial._between_the_two(period) for period in routing.periods]
        met = [n for n, p in enumerate(periods) if trial._meet(p) and (p.start or as_of) <= as_of]
        if not met:
            raise ConfigError(
                f"{candidate} and {incumbent} had no shares side by side by {as_of:%Y-%m-%d %H:%M} "
                "UTC; check the names, or give the candidate a share with `nirboard allocate`"
            )
        before = list(takewhile(trial._meet, reversed(periods[: met[-1]])))
        after = list(takewhile(trial._meet, periods[met[-1] :]))
        own, rest = (*reversed(before), *after), periods[met[-1] + len(after) :]
        routing = routing.changed(periods=own)
        return cls(candidate, incumbent, routing, own[0].start, rest[0].start if rest else None)

    @property
    def pair(self) -> tuple[str, str]:
        return self.candidate, self.incumbent

    @property
    def is_planned(self) -> bool:
        """Whether the shares of every period are known."""
        return bool(self.routing.periods) and all(period.shares for period in self.routing.periods)

    @property
    def step(self) -> datetime | None:
        """When the two models' shares last changed, if that is known."""
        steps = groupby(self.routing.periods, lambda period: (period.shares, period.strata))
        return [None, *(next(periods).start for _, periods in steps)][-1]

    def since(self, moment: datetime | None) -> Self:
        """Return the trial with its start moved up to `moment`, if that is later."""
        return replace(self, start=max(filter(None, (self.start, moment)), default=None))

    def _between_the_two(self, period: Allocation) -> Allocation:
        def odds(shares: Mapping[str, float]) -> dict[str, float]:
            both = sum(shares.get(model, 0) for model in self.pair)
            share = shares.get(self.candidate, 0) / both if both else 0
            return {self.candidate: share, self.incumbent: 1 - share}

        shares = odds(period.shares) if period.shares else None
        strata = {name: odds(own) for name, own in period.strata.items() if odds(own) != shares}
        return Allocation(start=period.start, shares=shares, strata=strata)

    def _meet(self, period: Allocation) -> bool:
        plans = (period.shares, *period.strata.values())
        return any(shares is None or 0 < shares[self.candidate] < 1 for shares in plans)
