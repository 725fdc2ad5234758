"""The phrase banks: what people and models say, and what tools print.

They are written apart from the detectors' rules, so that a simulated run tests those rules
instead of echoing them.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from random import Random
from typing import Literal

from nirboard.config import Section
from nirboard.simulate.world import read_data


class ScriptedTask(Section, frozen=True):
    asks: list[str]
    steps: list[str]
    replies: list[str]


class Topic(Section, frozen=True):
    """One scenario in one language. It has the steps that follow a correction and an adoption."""

    tasks: list[ScriptedTask]
    rework: list[str]
    hand_over: tuple[str, ...] = ()
    lines: dict[str, list[str]]


class Phrasebook(Section, frozen=True):
    words: dict[str, list[str]]
    lines: dict[str, list[str]]
    topics: dict[str, Topic]

    def lines_for(self, beat: str, scenario: str) -> list[str]:
        return self.lines.get(beat, []) + self.topics[scenario].lines.get(beat, [])


class ScriptedCall(Section, frozen=True):
    """A shell command or another tool's call, with its result."""

    tool: str = "bash"
    command: str | None = None
    arguments: dict[str, str] | None = None
    output: str
    exit_code: int = 0
    meaning: Literal["model_fault", "environment_fault", "red_test", "no_match"] | None = None


class ScriptedStep(Section, frozen=True):
    """One piece of work: done by one of `calls`, perhaps after a setback or the model's slips."""

    calls: list[ScriptedCall]
    setbacks: list[ScriptedCall] = []  # noqa: RUF012 (pydantic copies defaults)
    slips: list[ScriptedCall] = []  # noqa: RUF012


class Toolbox(Section, frozen=True):
    words: dict[str, list[str]]
    steps: dict[str, ScriptedStep]
    api_errors: list[str]
    script: ScriptedTask


@cache
def phrasebook(language: str) -> Phrasebook:
    return Phrasebook.model_validate(read_data(language))


@cache
def toolbox() -> Toolbox:
    return Toolbox.model_validate(read_data("tools"))


class Blanks(dict[str, str]):
    """Fills the {blanks} of phrases. A blank keeps its word, so a task stays on its subject."""

    def __init__(self, words: Mapping[str, Sequence[str]], rng: Random) -> None:
        self._words = words
        self._rng = rng

    def __missing__(self, blank: str) -> str:
        self[blank] = self._rng.choice(self._words[blank])
        return self[blank]

    def fill(self, phrase: str) -> str:
        return phrase.format_map(self)
