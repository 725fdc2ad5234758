"""What lies where in a home, and the two ways in which its files are written."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Final

DEFAULT_HOME: Final = Path("nirboard-home")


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


def discard_drafts(folder: Path) -> None:
    """Delete what a killed `write_whole` left in a folder."""
    for draft in folder.glob(".*.new"):
        draft.unlink()
