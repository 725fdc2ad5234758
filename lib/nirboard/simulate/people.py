"""The team: a few busy people, each with a favourite model, a repository and their own luck."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Final

from nirboard.simulate.world import World, draw, read_data

MIN_USERS: Final = 12
#: Traffic follows a power law. Of 12 people, the busiest two hold a third of it.
SKEW: Final = 1.6
#: One person in so many runs a script, and so many share a repository.
_PEOPLE_PER_SCRIPT: Final = 4
_PEOPLE_PER_REPOSITORY: Final = 3
#: The share of a person's sessions that are in a colleague's repository.
_AWAY: Final = 0.15


@dataclass(frozen=True)
class User:
    id: str
    language: str
    plan: str
    favourite: str
    repository: str
    #: What this user adds to the chance of success, by model.
    luck: dict[str, float]


@dataclass(frozen=True)
class SimulatedUsers:
    """Users are derived from their number on demand, so any size costs no memory.

    Users 2n and 2n + 1 are equally busy, speak one language and have opposite luck. User effects
    therefore cancel exactly, and the truth needs no correction for them.
    """

    world: World
    sessions: int
    seed: int

    @property
    def pairs(self) -> int:
        return max(self.sessions // self.world.habits.sessions_per_person, MIN_USERS) // 2

    def ids(self) -> Iterator[str]:
        return (self.user(number).id for number in range(2 * self.pairs))

    def visitor(self, rng: Random, *, runs_script: bool = False) -> User:
        pairs = self.pairs // _PEOPLE_PER_SCRIPT if runs_script else self.pairs
        return self.user(2 * int(pairs * rng.random() ** SKEW) + rng.getrandbits(1))

    def workplace(self, user: User, rng: Random) -> str:
        """Draw the repository of one of a user's sessions."""
        return (self.visitor(rng) if rng.random() < _AWAY else user).repository

    def user(self, number: int) -> User:
        rng, places = Random(f"{self.seed}:user:{number}"), _names()["repositories"]
        round_, place = divmod(number // _PEOPLE_PER_REPOSITORY, len(places))
        return User(
            id=email(rng, number) if rng.random() < 0.3 else f"usr_{rng.getrandbits(56):014x}",
            language=draw(self.world.habits.languages, Random(f"{self.seed}:tongue:{number // 2}")),
            plan=rng.choice(("free", "team", "enterprise")),
            favourite=draw({name: model.share for name, model in self.world.models.items()}, rng),
            repository=f"{places[place]}-{round_ + 1}" if round_ else places[place],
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
