"""A look at a canary, and the size of one, in the terminal."""

import math
from typing import TYPE_CHECKING

from nirboard.canary.result import Bound, CanaryResult
from nirboard.canary.sizing import POWER
from nirboard.cli.console import out, plain, print_notes, print_simulated, print_table
from nirboard.words import format_points, format_value, percent

if TYPE_CHECKING:
    from nirboard.canary.power import Forecast

_STYLES = {"promote": "bold green", "roll_back": "bold red"}


def print_canary(look: CanaryResult) -> None:
    print_simulated(look.simulated)
    sessions = " against ".join(f"{name} ({n:,} sessions)" for name, n in look.sessions.items())
    since = f"from {look.since:%Y-%m-%d %H:%M}, " if look.since else ""
    out.print(plain(f"\n{sessions}, {since}as of {look.as_of:%Y-%m-%d %H:%M} UTC"))
    if look.bounds:
        _print_bounds(look.bounds)
    decision = look.decision.replace("_", " ")
    headline = plain(f"\nDecision: {decision}.", _STYLES.get(look.decision, "bold"))
    out.print(headline, plain(" ".join(look.reasons)))
    if look.more_sessions:
        out.print(f"A decision needs about {look.more_sessions:,} more sessions, at these shares.")
    if look.applied:
        out.print(plain("Applied:", "bold"), plain(look.applied))
    print_notes([*_unwatched(look.left_out), *look.notes])


def _print_bounds(bounds: list[Bound]) -> None:
    def gap(bound: Bound, amount: float) -> str:
        return format_points(amount, bound.unit, bound.incumbent)

    columns = {
        "Metric": [b.metric for b in bounds],
        "Old": [format_value(b.incumbent, b.unit) for b in bounds],
        "New": [format_value(b.candidate, b.unit) for b in bounds],
        "Gain": [gap(b, b.difference) for b in bounds],
        "Bounds": [f"{gap(b, b.low)} to {gap(b, b.high)}" for b in bounds],
        "Limit": [gap(b, -b.margin) for b in bounds],
        "Finding": [
            "fails" if b.is_breached else "passes" if b.is_clear else "open" for b in bounds
        ],
    }
    print_table("The candidate's gain, positive when better", columns)


def print_forecast(forecast: "Forecast") -> None:
    sizing, sizes = forecast.sizing, forecast.sizing.sizes
    print_simulated(forecast.simulated)
    columns = {
        "Metric": [s.metric for s in sizes],
        "Now": [format_value(s.value, s.unit) for s in sizes],
        "To tell": [format_points(s.gap, s.unit, s.value).removeprefix("+") for s in sizes],
        "Design effect": [f"{s.design_effect:.2f}" for s in sizes],
        "One look": [f"{s.one_look:,}" for s in sizes],
        "Daily looks": [f"{s.canary:,}" for s in sizes],
    }
    print_table(f"Sessions for {POWER:.0%} power, from {forecast.measured_on:,} of yours", columns)
    plan = (
        f"\nPlan for {sizing.sessions:,} sessions, {percent(sizing.share)} of them the candidate's"
    )
    if forecast.days and forecast.per_day:
        plan += f": {math.ceil(forecast.days):,} days at {forecast.per_day:,.0f} a day"
    out.print(f"{plan}.", style="bold")
    if forecast.supports:
        out.print(plain(forecast.supports))
    print_notes(_unwatched(sizing.left_out))


def _unwatched(left_out: dict[str, str]) -> list[str]:
    """The usual reason is said once. The JSON has what to log for each."""
    unlogged = [metric for metric, why in left_out.items() if why.startswith("No data")]
    others = [
        f"{name} is left out. {why}" for name, why in left_out.items() if name not in unlogged
    ]
    return [f"Left out for want of data: {', '.join(unlogged)}.", *others] if unlogged else others
