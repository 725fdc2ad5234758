"""What one look at a canary has to go on, held in memory."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Final, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nirboard.board.build import columns_of
from nirboard.canary.arms import ODDS, Arms, Routing
from nirboard.canary.trial import Trial
from nirboard.config import Settings
from nirboard.stats import ArrowSessions, Columns, Metrics, Study
from nirboard.stats.checks.exposure import users_keep_models
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.summed import Summed, sum_sessions
from nirboard.stats.sums.cells import Floats

#: The follow-up must keep this share of the verdicts.
_KEPT: Final = 0.9
#: Fewer late verdicts than this say nothing of a team's habits.
_FEWEST_LATE: Final = 3


@dataclass(frozen=True)
class LateVerdicts:
    """The verdicts that came after their session's follow-up had ended."""

    late: int = 0
    verdicts: int = 0
    hours_needed: int = 0  # the follow-up that would keep enough of them

    @classmethod
    def among(cls, delays: Floats, hours: float) -> Self:
        """Count them, from each verdict's delay in seconds. A follow-up of 0 hours drops none."""
        if not (hours and len(delays)):
            return cls()
        needed = float(np.quantile(delays, _KEPT, method="inverted_cdf")) / 3600
        return cls(int((delays > hours * 3600).sum()), len(delays), math.ceil(needed))

    @property
    def are_too_many(self) -> bool:
        return self.late >= _FEWEST_LATE and self.verdicts - self.late < _KEPT * self.verdicts

    def describe(self) -> str:
        """Say how many the follow-up drops and, if that is too many, what to set it to."""
        found = f"{self.late:,} of {self.verdicts:,} verdicts came after the follow-up had ended."
        remedy = f" Set canary.follow_up_hours to {self.hours_needed}, which keeps {_KEPT:.0%}."
        return found + remedy * self.are_too_many


@dataclass(frozen=True)
class Evidence:
    """The two models' sessions so far."""

    counted: Arms  # those whose follow-up has passed, as they stood when it did
    whole: Arms  # all of them, as they stand now
    summed: Summed  # `whole`, as a board sums it
    late: LateVerdicts
    step: datetime | None  # when the shares last changed

    @classmethod
    def of(
        cls,
        counted: pa.Table,
        whole: pa.Table,
        late: LateVerdicts,
        trial: Trial,
        metrics: Metrics,
        settings: Settings,
    ) -> Self:
        """Gather rows of `sessions` that have their odds. `whole` must hold at least one."""
        odds = whole[ODDS]
        mass = pc.multiply(odds, pc.subtract(1, odds)).fill_null(1.0)
        summed = sum_sessions(
            ArrowSessions(whole.append_column("mass", mass), layout(settings)),
            metrics,
            settings.statistics.changed(half_life_days=None),  # decay would undo the bounds
            settings.board.design,
            Study(trial.routing, settings.comparisons.changed(trend_days=None), among=trial.pair),
        )
        assert summed is not None
        strata = [name for name in settings.board.strata if name not in settings.board.bins]
        arms = Arms(whole, trial.candidate, _routing(summed, odds), strata)
        return cls(replace(arms, table=counted), arms, summed, late, trial.step)

    @cached_property
    def measures(self) -> Mapping[str, Measure]:
        return self.summed.measures


def layout(settings: Settings) -> Columns:
    """The board's columns, without its drill-downs and covariates."""
    return replace(columns_of(settings.board), mass="mass", by=(), covariates=())


def _routing(summed: Summed, odds: pa.ChunkedArray) -> Routing:
    """The logs overrule a design that claims more independent units than they hold."""
    if summed.design == "paired":
        return "paired"
    if summed.study.routing.unit == "user" or users_keep_models(summed):
        return "user"
    return "session" if summed.design == "randomised" or not odds.null_count else "chosen"
