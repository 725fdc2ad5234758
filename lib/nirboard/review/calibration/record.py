"""What one calibration found, and its record in the home. It holds no text."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Final

from pydantic import TypeAdapter, ValidationError

from nirboard.errors import InputError
from nirboard.home import InHome
from nirboard.review.calibration.accuracy import Accuracy, Change, Checked
from nirboard.review.calibration.comparison import Beside, Rescoring
from nirboard.review.calibration.retraining import Retraining
from nirboard.review.calibration.weights import Reweighing

_RECORD: Final = "calibration.json"


@dataclass(frozen=True)
class Agreement:
    """How often the detector and people gave one label to the uncertain turns.

    These are plain counts: the turns were picked for being hard, and so stand for no others.
    """

    label: str
    both: int
    detector_only: int
    people_only: int


@dataclass(frozen=True, kw_only=True)
class Measured:
    """The part of a calibration that later ones read."""

    time: datetime
    sample: str
    drawn: datetime
    specification: str
    accuracy: list[Accuracy]
    retraining: Retraining


@dataclass(frozen=True, kw_only=True)
class Calibration(Measured):
    """Everything that one calibration found and proposed."""

    simulated: bool
    sessions: dict[str, int]  # labelled, by model
    turns: int
    uncertain_turns: int
    uncertain: list[Agreement]
    drift_since: str | None  # the earlier sample
    drift: list[Change]
    corrected: list[Beside]  # the detector's row, then the label-corrected one
    weights: list[Reweighing]
    proposal: Path | None
    rescoring: Rescoring | None
    warnings: list[str]

    def save(self, home: Path) -> None:
        folder = folder_for(home, self.time)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / _RECORD).write_bytes(TypeAdapter(Calibration).dump_json(self, indent=1))

    def to_dict(self) -> dict[str, Any]:
        return dict(TypeAdapter(Calibration).dump_python(self, mode="json"))


def folder_for(home: Path, time: datetime) -> Path:
    """Return the folder of the calibration that was made at this time."""
    return home / InHome.CALIBRATIONS / f"{time:%Y%m%d-%H%M%S-%f}"[:-3]


def earlier_calibrations(home: Path) -> list[Measured]:
    """Read the home's calibrations, newest first. A damaged record is an error."""
    found = []
    for record in sorted(home.glob(f"{InHome.CALIBRATIONS}/*/{_RECORD}"), reverse=True):
        try:
            found.append(TypeAdapter(Measured).validate_json(record.read_bytes()))
        except ValidationError:
            raise InputError(f"{record} is damaged; restore it or remove it") from None
    return found


def latest_record(home: Path) -> dict[str, Any] | None:
    """Return the newest calibration as it was saved, or None if it is missing or damaged."""
    newest = max(home.glob(f"{InHome.CALIBRATIONS}/*/{_RECORD}"), default=None)
    with suppress(ValidationError, OSError):
        if newest:
            content = newest.read_bytes()
            TypeAdapter(Measured).validate_json(content)
            return dict(json.loads(content))
    return None


def agreement(turns: Sequence[Checked], label: str) -> Agreement:
    """Count the turns that the detector, people or both gave this label."""
    said = [(label in turn.detected, label in turn.labelled) for turn in turns]
    return Agreement(label, *map(said.count, [(True, True), (True, False), (False, True)]))
