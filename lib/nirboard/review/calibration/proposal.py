"""Writes what a calibration proposes as a configuration folder, which is unused until named."""

import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Final

import yaml

from nirboard.bundled import bundled
from nirboard.config import MAIN_FILE, ConfigFiles
from nirboard.layering import overlay
from nirboard.review.calibration.weights import Reweighing
from nirboard.signals.language.weights import Weights
from nirboard.stats import Metrics

_ALERTS: Final = "alerts.yaml"


def write_proposal(
    folder: Path,
    files: ConfigFiles,
    metrics: Metrics,
    classifier: Weights | None,
    reweighings: Iterable[Reweighing],
) -> Path | None:
    """Copy the team's files with the changes laid over them, or return None if none is due."""
    scores = {r.score: {"weights": _weights(r, metrics)} for r in reweighings if r.weights}
    if classifier is None and not scores:
        return None
    folder.mkdir(mode=0o700, parents=True)
    _copy(files, folder)
    if files.folder and (alerts := files.folder / _ALERTS).is_file():
        _write(folder / _ALERTS, _without_address(_read(alerts)))
    if classifier is not None:
        path = folder.resolve() / "classifier.npz"
        classifier.save(path)
        _change(folder / "signals.yaml", {"language": {"classifier": str(path)}})
    if scores:
        _change(folder / "metrics.yaml", {"scores": scores})
    return folder


def _weights(reweighing: Reweighing, metrics: Metrics) -> dict[str, float]:
    """Files merge key by key, so a part that its companion replaces must be named with 0."""
    cleared = dict.fromkeys(metrics.scores[reweighing.score].weights, 0.0)
    return cleared | {weight.part: round(weight.after, 3) for weight in reweighing.weights}


def _copy(files: ConfigFiles, folder: Path) -> None:
    own = {MAIN_FILE: files.main}
    if files.folder:
        names = [*(entry.name for entry in bundled("conf").iterdir()), "expectations"]
        own = {name: files.folder / name for name in names if name != _ALERTS} | own
    for name, source in own.items():
        if source and source.is_dir():
            shutil.copytree(source, folder / name)
        elif source and source.is_file():
            shutil.copyfile(source, folder / name)


def _without_address(alerts: dict[str, Any]) -> dict[str, Any]:
    """A webhook's address is a secret. Comments are dropped too, as one may hold an old address."""
    return overlay(alerts, {"webhook": {"url": None}}) if alerts.get("webhook") else alerts


def _change(file: Path, changes: Mapping[str, Any]) -> None:
    _write(file, overlay(_read(file), changes))


def _read(file: Path) -> dict[str, Any]:
    return (yaml.safe_load(file.read_bytes()) if file.is_file() else None) or {}


def _write(file: Path, values: Mapping[str, Any]) -> None:
    text = yaml.safe_dump(values, allow_unicode=True, sort_keys=False, width=100)
    file.write_text(f"# Proposed by `nirboard calibrate`.\n{text}", encoding="utf-8")
