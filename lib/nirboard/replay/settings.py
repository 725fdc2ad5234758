"""Reads and checks the settings in conf/replay.yaml."""

from typing import Annotated, Final

from pydantic import Field, FiniteFloat, PositiveInt

from nirboard.config import Section

REPLAY_FILE: Final = "replay.yaml"

_LONGEST_LINE: Final = 64 * 2**20  # of a log file, which a run's events become


class RunnerLimits(Section, frozen=True):
    seconds: Annotated[FiniteFloat, Field(gt=0)]
    output_bytes: Annotated[int, Field(gt=0, le=_LONGEST_LINE // 2)]
    grace_seconds: Annotated[FiniteFloat, Field(ge=0)]


class ReplaySettings(Section, frozen=True):
    repeats: PositiveInt
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    parallel: PositiveInt
    limits: RunnerLimits
    probation_tasks: PositiveInt
