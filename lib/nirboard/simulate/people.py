"""The users: a few heavy ones, a long tail, and each with their own luck with every model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

from nirboard.simulate.world import World, draw, read_data

SESSIONS_PER_USER = 5
MIN_USERS = 2000
#: Traffic follows a power law. At 4,000 users the busiest holds 0.4% of it, 17 times the mean.
SKEW = 1.6


@dataclass(frozen=True)
class User:
    id: str
    language: str
    plan: str
    #: What this user adds to the chance of success, by model.
    luck: dict[str, float]


@dataclass(frozen=True)
class SimulatedUsers:
    """Users are derived from their number on demand, so any size costs no memory.

    Users 2n and 2n + 1 are equally busy and have opposite luck. User effects therefore cancel
    exactly, and the truth needs no correction for them.
    """

    world: World
    sessions: int
    seed: int

    @property
    def pairs(self) -> int:
        return max(self.sessions // SESSIONS_PER_USER, MIN_USERS) // 2

    def ids(self) -> Iterator[str]:
        return (self.user(number).id for number in range(2 * self.pairs))

    def visitor(self, rng: Random) -> User:
        pair = int(self.pairs * rng.random() ** SKEW)
        return self.user(2 * pair + rng.getrandbits(1))

    def user(self, number: int) -> User:
        rng = Random(f"{self.seed}:user:{number}")
        return User(
            id=email(rng, number) if rng.random() < 0.3 else f"usr_{rng.getrandbits(56):014x}",
            language=draw(self.world.habits.languages, rng),
            plan=rng.choice(("free", "team", "enterprise")),
            luck=self._luck(number),
        )

    def _luck(self, number: int) -> dict[str, float]:
        pair, mirrored = divmod(number, 2)
        rng, habits = Random(f"{self.seed}:pair:{pair}"), self.world.habits
        sign = -1 if mirrored else 1
        ease = rng.uniform(-habits.ease, habits.ease)
        return {
            model: sign * (ease + rng.uniform(-habits.taste, habits.taste))
            for model in self.world.models
        }


def login(rng: Random, number: int) -> str:
    return f"{rng.choice(_names()['given'])}.{rng.choice(_names()['family'])}{number}"


def email(rng: Random, number: int) -> str:
    return f"{login(rng, number)}@{rng.choice(_names()['domains'])}"


@cache
def _names() -> dict[str, list[str]]:
    return dict(read_data("names"))
