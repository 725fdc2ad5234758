"""What a perfect detector and unlimited data would find."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, get_args

from nirboard.simulate.world import Verdict, World, beats

ByMetricAndModel = dict[str, dict[str, float]]

_LOGGED = frozenset(get_args(Verdict))
_LOWER_IS_BETTER = frozenset({"shell_error_rate"})


@dataclass(frozen=True)
class Truth:
    """`value` and `nir` are expectations, not counts in the sample.

    `secrets` and `user_ids` hold all that can occur; a small simulation uses only some of them.
    """

    seed: int
    sessions: int
    flaw: str | None
    value: ByMetricAndModel
    nir: ByMetricAndModel
    secrets: list[str]
    user_ids: list[str]

    def to_dict(self) -> dict[str, Any]:
        return {"simulated": True, **asdict(self)}


def expected_values(world: World) -> ByMetricAndModel:
    """Each metric as it would be if the model served all traffic."""
    return {
        "success": {model: _among_verdicts(world, model) for model in world.models},
        "confirmed_rate": {
            model: sum(s.share * world.chance(model, name) for name, s in world.scenarios.items())
            for model in world.models
        },
        "shell_error_rate": {name: model.slips for name, model in world.models.items()},
    }


def _among_verdicts(world: World, model: str) -> float:
    """The good share of the sessions that end with a logged verdict."""
    good = bad = 0.0
    for name, scenario in world.scenarios.items():
        chance = world.chance(model, name)
        good += scenario.share * chance * _logged_share(scenario.good_endings)
        bad += scenario.share * (1 - chance) * _logged_share(scenario.bad_endings)
    return good / (good + bad)


def _logged_share(endings: Mapping[str, float]) -> float:
    logged = (weight for name, weight in endings.items() if not _LOGGED.isdisjoint(beats(name)))
    return sum(logged) / sum(endings.values())


def net_improvement(
    metric: str, values: Mapping[str, float], ranked: Sequence[str]
) -> dict[str, float]:
    baseline = fmean(values[model] for model in ranked)
    sign = -1 if metric in _LOWER_IS_BETTER else 1
    return {model: sign * (value - baseline) / baseline for model, value in values.items()}
