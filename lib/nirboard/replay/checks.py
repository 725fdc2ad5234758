"""Finds what is wrong with a replay before any model is paid to run it."""

import math
import shutil
from pathlib import Path

from nirboard.config import StatisticsSettings
from nirboard.errors import ConfigError, InputError, UnreadableError
from nirboard.formats.native import read_fields
from nirboard.models import Models
from nirboard.replay.plan import Request
from nirboard.stats.sums.first_pass import bar_for


def check_request(request: Request, catalogue: Models, home: Path, raw_folder: Path | None) -> None:
    """Refuse a replay whose models, runner or folder for raw output cannot be used."""
    _check_models(request, catalogue)
    if shutil.which(program := request.runner[0]) is None:
        problem = f"the runner {program!r} is not a program that can be run"
        if " " in program:
            problem += "; give its arguments as separate words, with no quotes round the whole"
        raise InputError(problem)
    if raw_folder and raw_folder.resolve().is_relative_to(home.resolve()):
        raise ConfigError("--keep-raw keeps unredacted text; name a folder outside the home")
    if raw_folder and raw_folder.exists() and not raw_folder.is_dir():
        raise ConfigError(f"--keep-raw {raw_folder} is not a folder")


def _check_models(request: Request, catalogue: Models) -> None:
    """Two spellings of one model would share a row of the board."""
    spellings: dict[str, str] = {}
    for model in request.models:
        name = catalogue.canonical(model) if _is_a_name(model) else None
        if name is None:
            raise ConfigError(f"--model {model[:80]!r} is not a model's name")
        if name in spellings:
            raise ConfigError(f"--model {spellings[name]} and --model {model} are both {name}")
        spellings[name] = model
    if len(spellings) < 2:
        raise ConfigError("a replay compares models; give --model twice or more")


def _is_a_name(model: str) -> bool:
    try:
        return read_fields({"model": model}).get("model") == model
    except UnreadableError:
        return False


def shortfall(tasks: int, repeats: int, settings: StatisticsSettings) -> str | None:
    """Say why the board will rank no model, if that is already certain."""
    settings = bar_for(tasks * repeats, settings)
    if tasks < settings.min_buckets:
        need = f"at least {settings.min_buckets} tasks, and there are {tasks}"
    elif tasks * repeats < settings.min_sessions:
        enough = math.ceil(settings.min_sessions / tasks)
        need = f"{settings.min_sessions} runs of each model: add tasks, or use --repeats {enough}"
    else:
        return None
    return f"The board will show raw rates and no ranks. A ranking needs {need}."
