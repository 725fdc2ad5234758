"""Queues runs on their way to MLflow. Each is a file, which stays until it is wholly logged."""

from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from nirboard.errors import InputError
from nirboard.home import InHome, write_whole
from nirboard.tracking.record import RUN_ID, TrackedRun

_RECORD = TypeAdapter(TrackedRun)


@dataclass(frozen=True)
class Outbox:
    """The home's folder of runs that MLflow has not yet been given."""

    home: Path

    @property
    def folder(self) -> Path:
        return self.home / InHome.OUTBOX

    def put(self, run: TrackedRun) -> None:
        """Write a run into the outbox.

        The report's place is kept relative to the home, which may move in the meantime.
        """
        portable = replace(run, artifacts=run.artifacts.relative_to(self.home))
        file = self.folder / f"{run.started:%Y%m%d%H%M%S%f}-{run.tags[RUN_ID]}.json"
        write_whole(file, _RECORD.dump_json(portable))

    def waiting(self) -> dict[str, Path]:
        """List the files that wait to be sent, by run id, oldest first."""
        return {file.stem.partition("-")[2]: file for file in sorted(self.folder.glob("*.json"))}

    def read(self, file: Path) -> TrackedRun:
        """Read a waiting run back, or raise `InputError` if its file is damaged."""
        try:
            run = _RECORD.validate_json(file.read_bytes())
        except ValidationError:
            raise InputError(f"{file} is damaged; delete it to log the other runs") from None
        return replace(run, artifacts=self.home / run.artifacts)
