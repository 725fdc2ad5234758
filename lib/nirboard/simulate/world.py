"""What is planted: the models, the scenarios, and how sessions end (data/world.yaml)."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from random import Random
from typing import Annotated, Any, Self

import yaml
from pydantic import AwareDatetime, Field, PositiveFloat, PositiveInt, model_validator

from nirboard.config import Section, Share
from nirboard.simulate.endings import is_rated


class SimulatedModel(Section, frozen=True):
    share: Share
    lift: dict[str, float]
    slips: Share
    api_errors: Share
    corrected: Share
    praised: Share
    resented: Share
    output_tokens: PositiveInt
    tokens_per_second: PositiveFloat
    input_price: PositiveFloat
    output_price: PositiveFloat


class Scenario(Section, frozen=True):
    share: Share
    success: Share
    proposals: Share
    adoptions: Share
    good_endings: dict[str, float]
    bad_endings: dict[str, float]

    def endings(self, *, good: bool, rated: float) -> dict[str, float]:
        """Each ending's chance, where a share `rated` of sessions logs a verdict, good or bad."""
        weights, shares = self.good_endings if good else self.bad_endings, (1 - rated, rated)
        totals = [sum(w for e, w in weights.items() if is_rated(e) == kind) for kind in (0, 1)]
        return {e: w * shares[is_rated(e)] / totals[is_rated(e)] for e, w in weights.items()}


class Habits(Section, frozen=True):
    languages: dict[str, Share]
    sessions_per_person: PositiveInt
    rated: Share
    scripts: Share
    loyalty: Share
    tasks: Annotated[float, Field(ge=1)]
    struggle: Share
    ease: Share
    taste: Share
    follow_ups: Share
    setbacks: Share
    leaks: Share


class World(Section, frozen=True):
    start: AwareDatetime
    days: PositiveInt
    habits: Habits
    models: dict[str, SimulatedModel]
    scenarios: dict[str, Scenario]

    def chance(self, model: str, scenario: str) -> float:
        """The chance that a session of the average user is a success."""
        return self.scenarios[scenario].success + self.models[model].lift[scenario]

    def chance_of_correction(self, model: SimulatedModel, *, good: bool) -> float:
        """The chance that a reply is corrected, which is higher in a session that ends badly."""
        return model.corrected * (1 - self.habits.struggle if good else 1 + self.habits.struggle)

    @model_validator(mode="after")
    def _keeps_the_truth_exact(self) -> Self:
        for parts in (self.models, self.scenarios):
            if abs(sum(part.share for part in parts.values()) - 1) > 1e-9:
                raise ValueError(f"the shares of {', '.join(parts)} must sum to 1")
        reach = self.habits.ease + self.habits.taste
        chances = [self.chance(m, s) for m in self.models for s in self.scenarios]
        if min(chances) < reach or max(chances) > 1 - reach:
            raise ValueError("user effects would push a chance of success outside 0 to 1")
        if any(self.chance_of_correction(m, good=False) >= 1 for m in self.models.values()):
            raise ValueError("a model that is corrected on every reply would never finish")
        return self


@cache
def default_world() -> World:
    return World.model_validate(read_data("world"))


def read_data(name: str) -> Any:
    text = (files("nirboard.simulate") / "data" / f"{name}.yaml").read_bytes()
    return yaml.load(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def draw(weights: Mapping[str, float], rng: Random) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]
