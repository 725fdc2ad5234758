"""What lies where in a home, and the ways in which its files are written."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Any, Final

DEFAULT_HOME: Final = Path("nirboard-home")

# Earlier releases wrote the next record on the same line as a torn one.
_RECORD_START = re.compile(rb'(?=\{"\w+": )')


class InHome(StrEnum):
    """The files and folders of a home, for use as `home / InHome.REPORTS`. Homes depend on them."""

    KEY = "pseudonym.key"
    LAKE = "lake"
    RULES = "rules"
    REPORTS = "reports"
    DRAFTS = ".drafts"
    AUDIT = "audit.jsonl"
    PAGES = "pages.jsonl"
    EVIDENCE = "evidence"
    SAMPLES = "review"
    CALIBRATIONS = "calibrations"
    CANARIES = "canaries"
    REPLAYS = "replays"
    ALERTS = "alerts"
    METRICS = "metrics"
    MLFLOW = "mlflow.db"
    ARTIFACTS = "mlartifacts"
    OUTBOX = "mlflow-outbox"


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file with all of `content` or none of it, whenever the process dies.

    It keeps a symbolic link, and who may read the file. The caller must be the only writer.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            with suppress(PermissionError):
                os.chown(draft, -1, path.stat().st_gid)
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_private(path: Path, parts: Iterable[str]) -> None:
    """Write a file that only its owner can read. A failure leaves none of it."""
    path.unlink(missing_ok=True)  # an existing file would keep its mode
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace", newline="") as file:
            file.writelines(parts)
    except BaseException:
        path.unlink()
        raise


def append_record(path: Path, record: Mapping[str, object]) -> None:
    """Add a line to a private JSON Lines file, apart from any line that was cut short."""
    with os.fdopen(os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600), "a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        start = b"" if file.read(1) in (b"", b"\n") else b"\n"
        file.write(start + json.dumps(record).encode() + b"\n")


def read_records(path: Path) -> Iterator[dict[str, Any]]:
    """Read what `append_record` wrote, passing over lines that a kill or a full disk cut short."""
    for line in path.read_bytes().splitlines() if path.is_file() else ():
        with suppress(ValueError):
            yield json.loads(_RECORD_START.split(line)[-1])


def discard_drafts(folder: Path) -> None:
    """Delete what a killed `write_whole` left in a folder."""
    for draft in folder.glob(".*.new"):
        draft.unlink()
