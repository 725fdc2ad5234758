"""A simulated log of any size, which can be produced in any number of pieces."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import Any

from nirboard.errors import ConfigError
from nirboard.simulate.conversation import Conversation
from nirboard.simulate.flaws import Design, Flaw, design_with
from nirboard.simulate.leaks import make_leaks, needles
from nirboard.simulate.people import SimulatedUsers, User
from nirboard.simulate.phrases import Blanks, phrasebook, toolbox
from nirboard.simulate.transcript import LogEntry, SimulatedLog
from nirboard.simulate.truth import Truth, expected_values, net_improvement
from nirboard.simulate.world import World, default_world, draw


@dataclass(frozen=True)
class Visit:
    """All that is settled before the model acts."""

    user: User
    is_script: bool
    repository: str
    scenario: str
    started: datetime
    model: str
    probability: float | None
    progress: float  # how far through the simulated days, from 0 to 1

    def session_fields(self) -> dict[str, Any]:
        user = self.user
        return {
            "assigned_model": self.model,
            **({} if self.probability is None else {"probability": self.probability}),
            "scenario": self.scenario,
            "track": "live",
            "attributes": {
                "simulated": "true",
                "language": user.language,
                "plan": user.plan,
                "repository": self.repository,
            },
        }


@dataclass(frozen=True)
class Simulation:
    """A team's logs. Each session has its own generator, so no split of the work changes a record.

    People choose their own model, unless it is `routed` or has a `flaw`, which is an experiment's.
    `rated` replaces the world's share of attended sessions that log a verdict.
    """

    sessions: int
    seed: int
    world: World = field(default_factory=default_world, repr=False)
    flaw: Flaw | None = None
    routed: bool = False
    rated: float | None = None

    def __post_init__(self) -> None:
        if self.sessions < 1:
            raise ConfigError(f"cannot simulate {self.sessions} sessions; ask for at least 1")
        if not 0 <= (self.rated or 0) <= 1:
            raise ConfigError(f"rated is {self.rated}; give a share of sessions, such as 0.15")

    def records(self, start: int = 0, stop: int | None = None) -> Iterator[dict[str, Any]]:
        """The native events of sessions `start` up to `stop`, ready for JSON."""
        for index in range(self.sessions)[start:stop]:
            yield from (entry.record for entry in self.session(index))

    def session(self, index: int) -> list[LogEntry]:
        """One session's events, each with its true meaning. A lost session has none."""
        rng = Random(f"{self.seed}:session:{index}")
        visit = self._visit(rng)
        model = self.world.models[visit.model]
        phrases = phrasebook(visit.user.language)
        blanks = Blanks(phrases.words | toolbox().words | self._leaks, rng)
        transcript = SimulatedLog(visit.user.id, visit.model, model, visit.started, rng)
        chance = self.world.chance(visit.model, visit.scenario) + visit.user.luck[visit.model]
        chance += self._design.drift(visit.progress)
        talk = Conversation(self._world, model, visit.scenario, phrases, blanks, transcript, rng)
        success = rng.random() < chance
        if visit.is_script:
            talk.run_script()
        else:
            talk.play(success=success)
        if self._design.loses(visit.model, rng, success=success):
            return []
        transcript.entries[0].record.update(visit.session_fields())
        return transcript.entries

    def truth(self) -> Truth:
        value, ranked = expected_values(self._world), self._design.ranked
        return Truth(
            seed=self.seed,
            sessions=self.sessions,
            flaw=self.flaw,
            routed=self._is_routed,
            rated=self._world.habits.rated,
            value=value,
            nir={
                metric: net_improvement(metric, values, ranked) for metric, values in value.items()
            },
            secrets=needles(self._leaks),
            user_ids=list(self._population.ids()),
        )

    def _visit(self, rng: Random) -> Visit:
        world = self.world
        luck = rng.random()
        since_start = timedelta(days=rng.randrange(world.days), hours=rng.triangular(0, 23, 14))
        progress = (since_start.days + 0.5) / world.days
        is_script = rng.random() < world.habits.scripts
        user = self._population.visitor(rng, runs_script=is_script)
        scenario = draw({name: s.share for name, s in world.scenarios.items()}, rng)
        routes = self._design.routes(scenario, progress)
        bounds = list(accumulate(routes.values()))
        model = list(routes)[bisect(bounds, luck * bounds[-1], hi=len(bounds) - 1)]
        is_habit = not self._is_routed and (is_script or rng.random() < world.habits.loyalty)
        return Visit(
            user=user,
            is_script=is_script,
            repository=self._population.workplace(user, rng),
            scenario=scenario,
            started=world.start + since_start,
            model=user.favourite if is_habit else model,
            probability=routes[model]
            if self._is_routed and self._design.logs_probability
            else None,
            progress=progress,
        )

    @property
    def _is_routed(self) -> bool:
        return self.routed or self.flaw is not None

    @cached_property
    def _world(self) -> World:
        if self.rated is None:
            return self.world
        return self.world.changed(habits=self.world.habits.changed(rated=self.rated))

    @cached_property
    def _design(self) -> Design:
        return design_with(self.flaw, self.world)

    @cached_property
    def _population(self) -> SimulatedUsers:
        return SimulatedUsers(self.world, self.sessions, self.seed)

    @cached_property
    def _leaks(self) -> dict[str, list[str]]:
        return make_leaks(self.seed)
