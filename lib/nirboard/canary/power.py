"""The size of a trial, from the sessions that a board would cover."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final

import pyarrow as pa
from pyspark.sql import functions as F

from nirboard.board.build import metrics_for
from nirboard.board.spark_table import select_stored
from nirboard.canary.arms import ODDS, Arms
from nirboard.canary.bounds import Watch
from nirboard.canary.collect import in_memory, in_sample
from nirboard.canary.sizing import Size, Sizing, size_trial
from nirboard.config import CanarySettings, Settings
from nirboard.configuration import Configuration, board_name
from nirboard.errors import InputError
from nirboard.lake.workspace import Workspace
from nirboard.results import Result
from nirboard.stats import ArrowSessions, Columns, Metrics
from nirboard.stats.estimates.measures import Measure, make_measures
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.metrics import SUCCESS
from nirboard.stats.study import shipped_study
from nirboard.stats.summed import sum_sessions
from nirboard.stats.witnesses import LEADS, lead_among
from nirboard.time_range import MICROSECONDS_PER_DAY
from nirboard.words import format_points

#: A gap between two working models is seldom wider than this on a rate.
_WIDEST_GAP: Final = 0.25


@dataclass(frozen=True, kw_only=True)
class Forecast(Result):
    """How many sessions and days a canary needs, and what it can decide before its horizon."""

    sizing: Sizing
    metric: str  # the one that will lead
    measured_on: int  # sessions
    per_day: float | None
    days: float | None  # for the canary, follow-up included
    detectable: float | None  # the smallest gain that shows by the horizon
    supports: str | None  # in words, the decision that the traffic supports by then
    simulated: bool

    def to_dict(self) -> dict[str, Any]:
        fields = super().to_dict()
        return {"sessions": self.sizing.sessions, **fields.pop("sizing"), **fields}


def forecast(
    workspace: Workspace,
    *,
    share: float,
    incumbent: str | None = None,
    as_of: datetime | None = None,
) -> Forecast:
    """Size a canary from the variance and traffic of the incumbent, or else of all models."""
    config = workspace.config
    with workspace.step("Measuring how much sessions vary"):
        chosen = select_stored(workspace, as_of)
        sessions = chosen.sessions.frame
        if incumbent:
            sessions = sessions.where(F.col("model") == board_name(incumbent, config.models))
        metrics, size = metrics_for(config, chosen.track), sessions.count()
        sample = sessions.where(in_sample(max(size, 1), config.settings))
        table = in_memory(sample, metrics, config.settings)
    return forecast_from(
        table, config, chosen.track, share=share, size=size, simulated=chosen.simulated
    )


def forecast_from(
    table: pa.Table,
    config: Configuration,
    track: str,
    *,
    share: float,
    size: int,
    simulated: bool = False,
) -> Forecast:
    """Size a canary from rows of `sessions`, which are all of `size` sessions or a random part."""
    settings, rules, metrics = config.settings, config.settings.canary, metrics_for(config, track)
    if size < rules.min_sessions:
        raise InputError(
            f"a variance takes {rules.min_sessions} sessions, and there are {size:,}; "
            "check --incumbent and --window"
        )
    table = table.drop_columns("model").append_column("model", pa.repeat("all", len(table)))
    table = table.append_column(ODDS, pa.repeat(share, len(table)))
    arms, measures = Arms(table, "all", settings.routing.unit), _measures(table, metrics, settings)
    times = arms.started[arms.started > 0]
    span = float(times.max() - times.min()) / MICROSECONDS_PER_DAY if len(times) else 0
    # Less than a day says nothing of a day's traffic.
    per_day = size * len(times) / len(table) / span if span >= 1 else None
    coming = per_day * rules.horizon_days if per_day else None

    def sized(watches: list[Watch]) -> Sizing:
        watched = [(watch, measures.get(watch.metric)) for watch in watches]
        return size_trial(arms, watched, share=share, alpha=rules.alpha)

    leads = sized([Watch(name, 0, rules.effect) for name in LEADS]).sizes
    lead = rules.metric or _future_lead(leads, (coming or size) * min(share, 1 - share), rules)
    sizing = sized(Watch.all_of(rules, config.metrics, lead))
    if why := sizing.left_out.get(lead):
        raise InputError(f"{lead} cannot be sized; choose another --metric. {why}")
    detectable = sizing.sizes[0].reach(coming, share, rules.alpha) if coming else None
    return Forecast(
        sizing=sizing,
        metric=lead,
        measured_on=len(table),
        per_day=per_day,
        days=sizing.sessions / per_day + rules.follow_up_hours / 24 if per_day else None,
        detectable=detectable,
        supports=_supported(sizing, coming, detectable, rules) if coming and detectable else None,
        simulated=simulated,
    )


def _measures(table: pa.Table, metrics: Metrics, settings: Settings) -> dict[str, Measure]:
    pooled, statistics = ArrowSessions(table, Columns(session="session")), settings.statistics
    summed = sum_sessions(pooled, metrics, statistics, "observational", shipped_study())
    assert summed is not None
    whole = Standardised(summed.cells, [0], statistics)
    found = make_measures(metrics, summed.cells, summed.first_pass.values, whole)
    return {measure.name: measure for measure in found}


def _future_lead(leads: list[Size], smaller_arm: float, rules: CanarySettings) -> str:
    """A metric leads once it applies to enough sessions of each model."""
    compared = [s.metric for s in leads if s.applies_to * smaller_arm >= rules.min_sessions]
    return lead_among(compared) or lead_among([size.metric for size in leads]) or SUCCESS


def _supported(sizing: Sizing, coming: float, reach: float, rules: CanarySettings) -> str:
    lead, *guardrails = sizing.sizes
    opening = f"In {rules.horizon_days:g} days this traffic"
    gap = format_points(reach, lead.unit, lead.value).removeprefix("+")
    if lead.unit == "rate" and reach > _WIDEST_GAP:
        return (
            f"{opening} can only stop a broken model: a gain in {lead.metric} shows from {gap}. "
            "To choose between working models, run both on the same tasks with `nirboard replay`."
        )
    text = (
        f"{opening} can promote a model that gains {gap} or more in {lead.metric}, or show that an "
        "equal one loses less than that."
    )
    if reach > lead.gap:
        amount = math.ceil(reach * 100) / 100 if lead.unit == "rate" else float(f"{reach:.2g}")
        text += (
            f" Use --effect {amount:g} for the first, and add --margin {amount:g} for the second."
        )
    if slow := [size.metric for size in guardrails if size.canary > coming]:
        text += f" A promotion also needs a wider --guardrail on {', '.join(slow)}."
    return text
