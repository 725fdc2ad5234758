"""Reads and checks the labelling guide and the other settings in conf/review.yaml."""

import re
from collections.abc import Mapping
from typing import Annotated, Final, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    Field,
    JsonValue,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from nirboard.config import ConfigFiles, Section, Share

REVIEW_FILE: Final = "review.yaml"

#: The sheet's own columns, and the page's own keys.
_RESERVED_NAMES: Final = ("item", "case", "request", "reply", "turn", "none")
_RESERVED_KEYS: Final = ("j", "k", "s", "u")

Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
Labeller = Literal["people", "model"]


class Meaning(Section, frozen=True):
    """What a label means, and its key on the page."""

    key: Annotated[str, Field(pattern=r"^[a-z]$")]
    meaning: str
    hint: str = ""


class LabelSpec(Meaning, frozen=True):
    """A label of turns, and the signal that it stands for."""

    signal: str
    cause: str | None = None


class SampleSettings(Section, frozen=True):
    seed: NonNegativeInt
    sessions_per_model: PositiveInt
    max_turns: PositiveInt
    uncertain_turns: NonNegativeInt


class CalibrationSettings(Section, frozen=True):
    min_sessions_per_model: PositiveInt
    min_ratings: PositiveInt
    min_examples: PositiveInt
    max_examples: PositiveInt
    example_weights: dict[Labeller, NonNegativeFloat]
    held_out: Annotated[float, Field(gt=0, lt=1)]


def _base_url(text: str) -> str:
    url = urlsplit(text)
    if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
        raise ValueError("use a URL such as http://localhost:8000/v1")
    if url.username or url.password or not re.fullmatch(r"(api-version=[\w.-]+)?", url.query):
        raise ValueError(
            "leave out passwords, and any query but api-version; the key comes from `key_variable`"
        )
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    return url._replace(path=path, fragment="").geturl()


def _variable(text: str) -> str:
    if not (text.isidentifier() and text.isupper()):
        raise ValueError("give the name of an environment variable, in capitals, and not the key")
    return text


class JudgeSettings(Section, frozen=True):
    endpoint: Annotated[str, AfterValidator(_base_url)] | None
    model: str | None
    key_variable: Annotated[str, AfterValidator(_variable)]
    during_run: bool
    turns: Literal["objections", "uncertain", "all"]
    top_share: Share
    max_turns: PositiveInt
    max_tokens: PositiveInt
    requests_per_minute: PositiveFloat
    concurrency: PositiveInt
    timeout_seconds: PositiveFloat
    attempts: PositiveInt
    backoff_seconds: NonNegativeFloat
    max_wait_seconds: NonNegativeFloat
    max_failures: PositiveInt
    parameters: dict[str, JsonValue]
    instructions: str

    @model_validator(mode="after")
    def _can_be_called(self) -> Self:
        if self.during_run and not (self.endpoint and self.model):
            raise ValueError("during_run needs an endpoint and a model")
        return self


class OutcomeSettings(Section, frozen=True):
    share: Share
    tasks_per_model: NonNegativeInt
    min_tasks_per_model: PositiveInt
    max_characters: PositiveInt
    instructions: str
    labels: dict[Literal["delivered", "failed", "rework"], Meaning]


class ExportSettings(Section, frozen=True):
    max_characters: PositiveInt
    sessions_per_part: PositiveInt


class ReviewSettings(Section, frozen=True):
    """The whole of review.yaml."""

    labels: dict[Name, LabelSpec] = Field(min_length=1)
    ratings: dict[Name, str] = Field(default_factory=dict)
    uncertain_within: Share
    hidden_names: tuple[str, ...]
    sample: SampleSettings
    calibration: CalibrationSettings
    outcomes: OutcomeSettings
    judge: JudgeSettings
    export: ExportSettings

    @model_validator(mode="after")
    def _nothing_clashes(self) -> Self:
        names = [*_RESERVED_NAMES, *self.labels, *self.ratings]
        keys = [*_RESERVED_KEYS, *(label.key for label in self.labels.values())]
        task_keys = [*_RESERVED_KEYS, *(label.key for label in self.outcomes.labels.values())]
        for what, used in (("name", names), ("key", keys), ("key", task_keys)):
            if taken := sorted({entry for entry in used if used.count(entry) > 1}):
                raise ValueError(f"labels: the {what} {taken[0]} is taken; choose another")
        return self


def review_settings(files: ConfigFiles, **sections: Mapping[str, object]) -> ReviewSettings:
    """Load review.yaml, under the changes that a command's flags make to its sections."""
    return files.load(ReviewSettings, REVIEW_FILE, sections)


def judge_of_run(files: ConfigFiles) -> ReviewSettings | None:
    """Return the settings with which `run` calls the judge, or None if it is to send nothing."""
    settings = review_settings(files)
    return settings if settings.judge.during_run else None
