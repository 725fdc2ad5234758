"""All that the rules can ask about a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from nirboard.monitor.measure.tallies import Traffic
from nirboard.monitor.settings import StretchSettings
from nirboard.stats import Board, Metrics
from nirboard.time_range import TimeRange


class Stretches(NamedTuple):
    """The recent stretch of time, and the earlier one that it is compared with."""

    before: TimeRange
    recent: TimeRange

    @classmethod
    def up_to(cls, moment: datetime, settings: StretchSettings) -> Self:
        """Place both stretches so that the recent one has settled by `moment`."""
        end = moment - timedelta(hours=settings.settle_hours)
        start, lag = end - timedelta(days=settings.days), timedelta(days=settings.earlier_by_days)
        return cls(TimeRange(start - lag, end - lag), TimeRange(start, end))


class Drift(NamedTuple):
    """A detector's precision or recall in two calibrations, and the interval of its change."""

    label: str
    measure: str
    before: float
    after: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Facts:
    """The board, checks, traffic and calibrations of one run, as the rules see them."""

    clock: datetime  # the time that the run is about: --as-of, else the present
    metrics: Metrics
    board: Board | None = None  # None when the quality gate failed
    failed_checks: Sequence[str] = ()
    oldest: datetime | None = None  # when sessions began, up to `clock`
    newest: datetime | None = None
    stretches: Stretches | None = None  # like `traffic`, None unless sessions have times
    traffic: Traffic | None = None
    drift: Sequence[Drift] | str = "There are no two calibrations to compare."  # or why not
