"""What is planted: the models, the scenarios, and how sessions end (data/world.yaml)."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any, Literal, Self

import yaml
from pydantic import AwareDatetime, PositiveFloat, PositiveInt, TypeAdapter, model_validator

from nirboard.config import Section, Share

Verdict = Literal["passed", "failed", "up", "down", "late_up", "late_down"]
Remark = Literal["confirmation", "adoption", "correction", "retraction", "thanks", "silence"]
Beat = Verdict | Remark | Literal["praise?", "complaint?"]


@cache
def beats(ending: str) -> list[Beat]:
    return TypeAdapter(list[Beat]).validate_python(ending.split())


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
    good_endings: dict[str, float]
    bad_endings: dict[str, float]


class Habits(Section, frozen=True):
    languages: dict[str, Share]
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

    @model_validator(mode="after")
    def _keeps_the_truth_exact(self) -> Self:
        for parts in (self.models, self.scenarios):
            if abs(sum(part.share for part in parts.values()) - 1) > 1e-9:
                raise ValueError(f"the shares of {', '.join(parts)} must sum to 1")
        reach = self.habits.ease + self.habits.taste
        chances = [self.chance(m, s) for m in self.models for s in self.scenarios]
        if min(chances) < reach or max(chances) > 1 - reach:
            raise ValueError("user effects would push a chance of success outside 0 to 1")
        return self


@cache
def default_world() -> World:
    return World.model_validate(read_data("world"))


def read_data(name: str) -> Any:
    text = (files("nirboard.simulate") / "data" / f"{name}.yaml").read_bytes()
    return yaml.load(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def draw(weights: Mapping[str, float], rng: Random) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]
