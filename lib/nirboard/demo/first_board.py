"""The demo's logs as a file, and their board in memory. Nothing here needs Spark or Java."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Final

import orjson

from nirboard.config import Design
from nirboard.errors import InputError, LakeError
from nirboard.home import InHome
from nirboard.pipeline.preview import preview
from nirboard.progress import Progress
from nirboard.report.result import RunResult
from nirboard.simulate import Simulation, Truth

# Delta leaves a name that starts with an underscore alone, even in a vacuum.
TRUTH_FILE: Final = "_truth.json"
_PAGE: Final = "_preview.html"


def raw_logs_of(home: Path) -> Path:
    """Beside the home, not in it: they hold the planted secrets."""
    home = home.resolve()
    return home.with_name(f"{home.name}-logs")


def first_board(home: Path, simulation: Simulation, progress: Progress) -> RunResult:
    """Preview a team's logs from when people chose their models, as most teams' first logs are.

    A planted flaw is an experiment's, so its logs are those of the experiment.
    """
    refuse_a_teams_home(home)
    logs, truth = write_logs(home, replace(simulation, routed=False), progress)
    design: Design = "randomised" if simulation.flaw else "observational"
    result = preview(logs, report=logs.with_name(_PAGE), progress=progress, design=design)
    return replace(result, summary=replace(result.summary, planted=truth.nir))


def write_logs(home: Path, simulation: Simulation, progress: Progress) -> tuple[Path, Truth]:
    """Write a simulation's logs and its truth beside the home."""
    logs = raw_logs_of(home) / ("events.jsonl" if simulation.routed else "before.jsonl")
    with progress.step(f"Simulating {simulation.sessions:,} sessions"):
        truth = plant_truth(logs.parent, simulation)
        with logs.open("wb") as file:
            file.writelines(orjson.dumps(record) + b"\n" for record in simulation.records())
    return logs, truth


def plant_truth(folder: Path, simulation: Simulation) -> Truth:
    """Write a simulation's truth into a folder that is new, or held an earlier simulation."""
    refuse_other_files(folder)
    folder.mkdir(parents=True, exist_ok=True)
    truth = simulation.truth()
    (folder / TRUTH_FILE).write_text(json.dumps(truth.to_dict(), indent=2), encoding="utf-8")
    return truth


def refuse_other_files(folder: Path) -> None:
    """Raise InputError if the folder holds anything but a simulation."""
    taken = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    if taken and not (folder / TRUTH_FILE).is_file():
        raise InputError(f"{folder} holds something other than simulated logs; name a new folder")


def refuse_a_teams_home(home: Path) -> None:
    """Raise LakeError if a home is in use for real logs, as far as that shows without Spark.

    A lake in the home later tells by its key whose it is. One that lies elsewhere is never opened.
    """
    has_lake = (home / InHome.LAKE / "events").is_dir()
    is_used = (home / InHome.KEY).exists() or ((home / InHome.REPORTS).exists() and not has_lake)
    if is_used and not (raw_logs_of(home) / TRUTH_FILE).is_file():
        raise LakeError(f"{home} holds real logs; give the demo another --home")
