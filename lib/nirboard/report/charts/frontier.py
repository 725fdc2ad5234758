"""Success against cost: the models that can be compared on both, and those that none outdoes."""

from dataclasses import dataclass
from typing import Final, NamedTuple, Self

from nirboard.report.charts.plot import Interval
from nirboard.report.standings import Standings, interval

COST: Final = "cost"


class Offer(NamedTuple):
    """`outdone_by` is the cheapest model with estimates at least as good on both."""

    model: str
    cost: Interval
    success: Interval
    outdone_by: str | None


@dataclass(frozen=True)
class Frontier:
    offers: list[Offer]  # cheapest first
    left_out: list[str]
    why_empty: str | None = None
    outcome: str = ""  # the title of the metric that stands for success

    @classmethod
    def of(cls, success: Standings | None, cost: Standings | None) -> Self:
        if success is None or cost is None:
            return cls([], [], "This needs metrics named success and cost in metrics.yaml.")
        for standings in (success, cost):
            if not standings.has_data:
                return cls([], [], f"{standings.metric.title}: {standings.why_no_data}")
        offers = _offers(_values(cost), _values(success))
        if len(offers) < 2:
            return cls([], [], "This needs two models that are ranked on both outcome and cost.")
        left_out = sorted(success.by_model.keys() - {offer.model for offer in offers})
        return cls(offers, left_out, outcome=success.metric.title)

    @property
    def best(self) -> list[Offer]:
        return [offer for offer in self.offers if offer.outdone_by is None]


def _values(standings: Standings) -> dict[str, Interval]:
    """Only ranked models share one period and one mix of tasks."""
    return {row.model: found for row in standings.ranked if (found := interval(row, "value"))}


def _offers(costs: dict[str, Interval], successes: dict[str, Interval]) -> list[Offer]:
    places = {m: (costs[m].value, -successes[m].value) for m in costs if m in successes}
    models = sorted(places, key=lambda model: (places[model], model))

    def outdone_by(model: str) -> str | None:
        rivals = (m for m in models if places[m] < places[model])
        return next((m for m in rivals if successes[m].value >= successes[model].value), None)

    return [Offer(model, costs[model], successes[model], outdone_by(model)) for model in models]
