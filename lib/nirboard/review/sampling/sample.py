"""A drawn sample, and its record in the home, which holds no text and names no session."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Final, Self

from pydantic import BaseModel, ValidationError

from nirboard.errors import InputError
from nirboard.home import InHome
from nirboard.review.labels import Draw
from nirboard.review.turns import ReviewTurn

_RECORD: Final = "sample.json"


class Population(BaseModel, frozen=True):
    """The sessions that a sample speaks for: one track and window, as the lake stood."""

    track: str
    start: datetime | None
    end: datetime | None
    batch: int
    max_turns: int
    erased: int  # sessions whose text was already gone


class Case(BaseModel, frozen=True):
    """The turns of one random session, one uncertain turn, or the opening of one task."""

    draw: Draw
    probability: float | None
    events: tuple[int, ...]
    turns: int | None = None  # of a task


@dataclass(frozen=True)
class SampledTurn:
    """One turn to label. Its name starts with a letter, so no spreadsheet takes it for a number."""

    name: str
    event: int
    case_number: int
    case: Case

    @property
    def takes_ratings(self) -> bool:
        return self.case.draw == "random" and self.event == self.case.events[-1]


class Sample(BaseModel, frozen=True):
    """The turns that were drawn for people to label, and what they are asked about them."""

    name: str
    drawn: datetime
    population: Population
    labels: tuple[str, ...]
    ratings: tuple[str, ...]
    cases: tuple[Case, ...]

    def items(self) -> Iterator[SampledTurn]:
        """Yield every turn to label, in order, under its name."""
        for number, case in enumerate(self.cases, start=1):
            for place, event in enumerate(case.events, start=1):
                yield SampledTurn(f"{self.name}-{number}-{place}", event, number, case)

    def folder(self, home: Path) -> Path:
        return home / InHome.SAMPLES / self.name

    def save(self, home: Path) -> None:
        self.folder(home).mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.folder(home) / _RECORD).write_text(self.model_dump_json(), encoding="utf-8")

    @classmethod
    def all_in(cls, home: Path) -> list[Self]:
        """Read the home's samples, newest first. A damaged record is an error."""
        samples = []
        for record in home.glob(f"{InHome.SAMPLES}/*/{_RECORD}"):
            try:
                samples.append(cls.model_validate_json(record.read_bytes()))
            except ValidationError:
                raise InputError(f"{record} is damaged; restore it or remove its folder") from None
        return sorted(samples, key=attrgetter("drawn"), reverse=True)


def sample_name(*decided_by: object) -> str:
    """Name a sample by a digest of all that decides it.

    The same lake and settings give the same name, and the name seeds the draw.
    """
    return "s" + hashlib.sha256(repr(decided_by).encode()).hexdigest()[:7]


def lottery(seed: str, entrant: object) -> float:
    """Draw a number in [0, 1) that depends only on the seed and the entrant."""
    return int.from_bytes(hashlib.sha256(f"{seed}:{entrant}".encode()).digest()[:6]) / 2**48


def arrange(
    name: str,
    random: Iterable[ReviewTurn],
    probabilities: Mapping[str, float],
    uncertain: Sequence[ReviewTurn],
) -> tuple[Case, ...]:
    """Put the turns into cases: random sessions first, shuffled, and then uncertain turns.

    So whoever stops early has still labelled a random sample.
    """
    ordered = sorted(random, key=lambda t: (lottery(f"{name}:order", t.session), t.number))
    sessions = [
        Case(draw="random", probability=probabilities[key], events=tuple(t.event for t in turns))
        for key, turns in groupby(ordered, key=attrgetter("session"))
    ]
    singles = [Case(draw="uncertain", probability=None, events=(t.event,)) for t in uncertain]
    return (*sessions, *singles)
