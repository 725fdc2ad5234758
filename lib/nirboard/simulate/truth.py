"""What a perfect detector and unlimited data would find."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, Final

from nirboard.simulate.endings import Closing, mean_closing
from nirboard.simulate.world import Scenario, SimulatedModel, World

ByMetricAndModel = dict[str, dict[str, float]]

#: Each metric's numerator and denominator, among the counts of an attended session.
_RATIOS: Final = {
    "success": ("good", "sessions"),
    "no_rework": ("first_time", "tasks"),
    "delivered_rate": ("delivered", "tasks"),
    "confirmed_rate": ("confirmed", "sessions"),
    "correction_rate": ("corrections", "reactions"),
    "objections_per_turn": ("objections", "reactions"),
}
_LOWER_IS_BETTER: Final = frozenset({"shell_error_rate", "correction_rate", "objections_per_turn"})


@dataclass(frozen=True)
class Truth:
    """`value` and `nir` are expectations, not counts in the sample.

    `secrets` and `user_ids` hold all that can occur; a small simulation uses only some of them.
    """

    seed: int
    sessions: int
    flaw: str | None
    routed: bool  # a router drew each session's model, which people otherwise chose
    rated: float  # the share of attended sessions with a logged verdict
    value: ByMetricAndModel
    nir: ByMetricAndModel
    secrets: list[str]
    user_ids: list[str]

    def to_dict(self) -> dict[str, Any]:
        return {"simulated": True, **asdict(self)}


def expected_values(world: World) -> ByMetricAndModel:
    """Each metric as it would be if the model served all traffic."""
    counts = {model: _expected_counts(world, model) for model in world.models}
    ratios = {
        metric: {model: own[numerator] / own[denominator] for model, own in counts.items()}
        for metric, (numerator, denominator) in _RATIOS.items()
    }
    return ratios | {"shell_error_rate": {name: m.slips for name, m in world.models.items()}}


def net_improvement(
    metric: str, values: Mapping[str, float], ranked: Sequence[str]
) -> dict[str, float]:
    baseline = fmean(values[model] for model in ranked)
    sign = -1 if metric in _LOWER_IS_BETTER else 1
    return {model: sign * (value - baseline) / baseline for model, value in values.items()}


def _expected_counts(world: World, name: str) -> Mapping[str, float]:
    """A person's luck only moves the chance of a good session, and so cancels in every count."""
    model, total = world.models[name], Counter[str]()
    for share, scenario, good in _kinds_of_session(world, name):
        for ending, weight in scenario.endings(good=good, rated=world.habits.rated).items():
            closing = mean_closing(
                ending, good=good, praised=model.praised, resented=model.resented
            )
            counts = _counts(world, model, scenario, closing, good=good)
            total.update({count: share * weight * amount for count, amount in counts.items()})
    return total


def _kinds_of_session(world: World, model: str) -> Iterator[tuple[float, Scenario, bool]]:
    for name, scenario in world.scenarios.items():
        yield scenario.share * world.chance(model, name), scenario, True
        yield scenario.share * (1 - world.chance(model, name)), scenario, False


def _counts(
    world: World, model: SimulatedModel, scenario: Scenario, closing: Closing, *, good: bool
) -> dict[str, float]:
    habits, slip = world.habits, world.chance_of_correction(model, good=good)
    earlier = habits.tasks - 1
    corrections = habits.tasks * slip / (1 - slip)
    questions = habits.tasks * (scenario.proposals + habits.follow_ups / (1 - habits.follow_ups))
    # With no last word, a session is confirmed by an adoption that no correction follows.
    adopted, more = scenario.adoptions, earlier / habits.tasks
    left_standing = (1 - slip) * more * adopted / (1 - more * (1 - adopted) * (1 - slip))
    return {
        "sessions": 1,
        "good": good,
        "confirmed": closing.accepted + closing.silent * left_standing,
        "tasks": habits.tasks,
        "first_time": (1 - slip) * (earlier + closing.unopposed),
        "delivered": earlier * (1 - slip * (1 - adopted)) + closing.accepted,
        "reactions": earlier + corrections + questions + closing.reactions,
        "corrections": corrections + closing.corrections,
        "objections": corrections + closing.objections,
    }
