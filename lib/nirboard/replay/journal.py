"""Keeps finished runs, redacted, until the lake has them. One file holds one run."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import orjson
from filelock import FileLock, Timeout

from nirboard.errors import LakeError
from nirboard.events import Event
from nirboard.formats.native import FIELDS
from nirboard.home import InHome, discard_drafts, write_whole
from nirboard.privacy.pages import register_page
from nirboard.replay.plan import Attempt
from nirboard.replay.transcript import Transcript

_SAMPLE: Final = "sample.json"


@dataclass(frozen=True)
class Journal:
    """The folder in which one replay keeps its finished runs, so that it can resume."""

    home: Path
    folder: Path

    def file_of(self, attempt: Attempt) -> Path:
        return self.folder / f"{attempt.session}.jsonl"

    def holds(self, attempt: Attempt) -> bool:
        return self.file_of(attempt).is_file()

    def record(self, transcript: Transcript) -> None:
        attempt = transcript.attempt
        if attempt.task.session:  # so that `forget` deletes it with the message that it copies
            register_page(self.home, self.file_of(attempt), [attempt.task.session])
        self._write(self.file_of(attempt), b"".join(map(_line, transcript.events)))

    def sample(self) -> list[int] | None:
        """Return the ids of the messages that were drawn, if they have been kept.

        They are kept because a growing lake would give others next time.
        """
        path = self.folder / _SAMPLE
        return list(json.loads(path.read_bytes())) if path.is_file() else None

    def keep_sample(self, events: Sequence[int]) -> None:
        self._write(self.folder / _SAMPLE, json.dumps(events).encode())

    def drop_runs(self) -> None:
        for path in self.folder.glob("*.jsonl"):
            path.unlink()

    def clear(self) -> None:
        if self.folder.is_dir():
            shutil.rmtree(self.folder)

    def others(self) -> list[Path]:
        """List the journals of other replays that have not ended."""
        folders = self.folder.parent.glob("*/")
        return sorted(f for f in folders if f != self.folder and any(f.glob("*.jsonl")))

    def _write(self, path: Path, content: bytes) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        write_whole(path, content)


@contextmanager
def open_journal(home: Path, name: str) -> Iterator[Journal]:
    """Lock and open a replay's journal, or raise `LakeError` if that replay is running."""
    folder = home / InHome.REPLAYS / name
    folder.parent.mkdir(mode=0o700, exist_ok=True)
    lock = FileLock(folder.with_suffix(".lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise LakeError(f"this replay is already running in {home}; wait until it ends") from None
    try:
        discard_drafts(folder)  # a killed run's text, which `forget` could not find
        yield Journal(home, folder)
    finally:
        lock.release()


def _line(event: Event) -> bytes:
    fields = {name: value for name in FIELDS if (value := getattr(event, name)) is not None}
    return orjson.dumps(fields, option=orjson.OPT_APPEND_NEWLINE)
