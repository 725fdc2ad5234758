"""Six weeks of simulated logs in five deliveries, one of them damaged (data/story.yaml)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cache, cached_property
from typing import Final, Literal

import orjson
from pydantic import AwareDatetime, PositiveInt

from nirboard.config import Section, Share
from nirboard.simulate.simulation import Simulation
from nirboard.simulate.world import SimulatedModel, World, read_data

Delivery = Literal["habits", "opening", "launch", "torn", "last"]

_LOST_CHARACTERS: Final = 3


class StoryOpening(Section, frozen=True):
    start: AwareDatetime
    days: PositiveInt
    part: Share
    shares: dict[str, Share]


class StoryPlot(Section, frozen=True):
    sessions: PositiveInt
    min_sessions: PositiveInt
    habits_part: Share
    opening: StoryOpening
    newcomer: str
    open_weights: tuple[str, ...]
    incumbent: str
    candidate: str
    candidate_traits: SimulatedModel
    deliveries: dict[Delivery, date]

    @property
    def regulars(self) -> tuple[str, ...]:
        """The models that serve in all six weeks."""
        return tuple(name for name in self.opening.shares if name != self.candidate)

    def week_of_habits(self, world: World) -> World:
        """The week before the opening, when the candidate was not yet on offer."""
        shares = dict(self.opening.shares)
        shares[self.incumbent] += shares.pop(self.candidate)
        return self._week(world, self.opening.start - timedelta(days=self.opening.days), shares)

    def opening_week(self, world: World) -> World:
        """The router's first week, with the candidate on trial."""
        return self._week(world, self.opening.start, self.opening.shares)

    def _week(self, world: World, start: datetime, shares: dict[str, float]) -> World:
        cast = world.models | {self.candidate: self.candidate_traits}
        models = {name: cast[name].changed(share=share) for name, share in shares.items()}
        return World(**dict(world) | {"start": start, "days": self.opening.days, "models": models})


@cache
def plot() -> StoryPlot:
    return StoryPlot.model_validate(read_data("story"))


@dataclass(frozen=True)
class Story:
    """`simulation`, with its first sessions moved to the two weeks before, outside its truth."""

    simulation: Simulation

    def rows(self, start: int, stop: int) -> Iterator[tuple[str, Delivery]]:
        """Each record of sessions `start` up to `stop` as JSON, with the delivery that has it."""
        for index in range(start, stop):
            early, simulation = self._part_of(index)
            entries = simulation.session(index)
            day = datetime.fromisoformat(entries[0].record["time"]).date()
            delivery = early or _delivery_after(day)
            for entry in entries:
                payload = orjson.dumps(entry.record).decode()
                yield payload, delivery
                if day + timedelta(days=1) == plot().deliveries["torn"]:
                    yield payload[:-_LOST_CHARACTERS], "torn"

    def _part_of(self, index: int) -> tuple[Delivery | None, Simulation]:
        place = (index + 0.5) / self.simulation.sessions
        if place < plot().habits_part:
            return "habits", self._habits
        is_opening = place < plot().habits_part + plot().opening.part
        return ("opening", self._opening) if is_opening else (None, self.simulation)

    @cached_property
    def _habits(self) -> Simulation:
        world = plot().week_of_habits(self.simulation.world)
        return replace(self.simulation, world=world, routed=False)

    @cached_property
    def _opening(self) -> Simulation:
        return replace(self.simulation, world=plot().opening_week(self.simulation.world))


def _delivery_after(day: date) -> Delivery:
    """What was torn is sent again, whole, with the last one."""
    return "launch" if day < plot().deliveries["launch"] else "last"
