"""One look at a canary: the bounds so far, and what they decide."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from nirboard.results import Result

Decision = Literal["promote", "continue", "roll_back", "inconclusive"]


@dataclass(frozen=True, kw_only=True)
class Bound:
    """The candidate's gain over the incumbent in the metric's own units, positive when better."""

    metric: str
    difference: float
    low: float
    high: float
    margin: float
    unit: str = "rate"
    candidate: float | None = None  # each model's own value
    incumbent: float | None = None

    @property
    def is_clear(self) -> bool:
        """Whether the candidate is shown to lose less than the margin."""
        return self.low > -self.margin

    @property
    def is_breached(self) -> bool:
        """Whether the candidate is shown to lose more than the margin."""
        return self.high < -self.margin


@dataclass(frozen=True, kw_only=True)
class CanaryResult(Result):
    """The decision of one look at a canary, with its bounds and its reasons."""

    candidate: str
    incumbent: str
    as_of: datetime
    decision: Decision
    reasons: list[str]
    bounds: list[Bound]  # the primary metric first; empty until there is enough data
    sessions: dict[str, int]  # by model
    more_sessions: int | None  # about how many more a decision needs
    applied: str | None = None  # in words, how the allocation was changed
    verdict: str | None = None  # on the design; None until there is enough data to judge it
    metric: str | None = None  # the primary one, which has no bound if it has no data
    left_out: dict[str, str] = field(default_factory=dict)  # metrics with no bound, and why
    holds: list[str] = field(default_factory=list)  # why the candidate's share may not grow now
    notes: list[str] = field(default_factory=list)
    since: datetime | None = None  # when the canary began
    simulated: bool = False
