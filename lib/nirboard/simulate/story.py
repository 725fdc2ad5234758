"""Five weeks of simulated logs in four deliveries, one of them damaged (data/story.yaml)."""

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

Delivery = Literal["opening", "launch", "torn", "last"]

_LOST_CHARACTERS: Final = 3


class Opening(Section, frozen=True):
    start: AwareDatetime
    days: PositiveInt
    part: Share
    shares: dict[str, Share]


class Plot(Section, frozen=True):
    min_sessions: PositiveInt
    opening: Opening
    newcomer: str
    open_weights: tuple[str, ...]
    incumbent: str
    candidate: str
    candidate_traits: SimulatedModel
    deliveries: dict[Delivery, date]

    @property
    def regulars(self) -> tuple[str, ...]:
        """The models that serve in all five weeks."""
        return tuple(name for name in self.opening.shares if name != self.candidate)

    def week_before(self, world: World) -> World:
        cast = world.models | {self.candidate: self.candidate_traits}
        models = {
            name: cast[name].model_copy(update={"share": share})
            for name, share in self.opening.shares.items()
        }
        changes = {"start": self.opening.start, "days": self.opening.days, "models": models}
        return World(**dict(world) | changes)


@cache
def plot() -> Plot:
    return Plot.model_validate(read_data("story"))


@dataclass(frozen=True)
class Story:
    """`simulation`, with its first sessions moved to the week before, outside its truth."""

    simulation: Simulation

    def rows(self, start: int, stop: int) -> Iterator[tuple[str, Delivery]]:
        """Each record of sessions `start` up to `stop` as JSON, with the delivery that has it."""
        moved = round(plot().opening.part * self.simulation.sessions)
        for index in range(start, stop):
            entries = (self._opening if index < moved else self.simulation).session(index)
            day = datetime.fromisoformat(entries[0].record["time"]).date()
            delivery = "opening" if index < moved else _delivery_after(day)
            for entry in entries:
                payload = orjson.dumps(entry.record).decode()
                yield payload, delivery
                if day + timedelta(days=1) == plot().deliveries["torn"]:
                    yield payload[:-_LOST_CHARACTERS], "torn"

    @cached_property
    def _opening(self) -> Simulation:
        return replace(self.simulation, world=plot().week_before(self.simulation.world))


def _delivery_after(day: date) -> Delivery:
    """What was torn is sent again, whole, with the last one."""
    return "launch" if day < plot().deliveries["launch"] else "last"
