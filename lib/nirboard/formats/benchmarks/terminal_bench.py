"""The run folders of Terminal-Bench's own harness: `RUN/TASK/TRIAL/results.json`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

from nirboard import identity
from nirboard.formats.benchmarks.trials import BenchmarkTrial, Roles, as_results
from nirboard.formats.containers.peeking import peek
from nirboard.formats.messages import first, mapping
from nirboard.formats.records import Record

_RUN_FILES: Final = ("run_metadata.json", "tb.lock", "run.log")
_TRIAL_FOLDER: Final = re.compile(r"(.+)\.\d+-of-\d+\..+")
_NO_MODEL: Final = "a Terminal-Bench result names no model; name the folder with run_metadata.json"


def roles(paths: Sequence[Path]) -> Roles:
    """Read each trial once, from its own result or its run's summary, and pass over the rest."""
    results: dict[Path, dict[str, Record]] = defaultdict(dict)
    leads: dict[Path, Path] = {}
    folders, torn = {}, set()
    for path in (path for path in paths if path.name == "results.json"):
        held = peek(path)
        summary = held.get("results")
        if _is_result(held):
            folders[path.parent] = run = path.parent.parent.parent
            results[run][held["trial_name"]] = held
            leads.setdefault(run, path)
        elif isinstance(summary, list) and summary and all(map(_is_result, summary)):
            results[path.parent] = {one["trial_name"]: one for one in summary} | results[
                path.parent
            ]
            leads[path.parent] = path
        elif not held:
            torn.add(path)

    found: Roles = {}
    for path in paths if leads else ():
        for folder in path.parents:
            run, named = folder.parent.parent, _TRIAL_FOLDER.fullmatch(folder.name)
            if run in leads and (folder in folders or named or folder.name in results[run]):
                found[path] = {} if path in torn else None
                task = named[1] if named else folder.parent.name  # a killed trial has no result
                results[run].setdefault(folder.name, {"trial_name": folder.name, "task_id": task})
    listed = set(paths)
    for run, lead in leads.items():
        own = [run / name for name in _RUN_FILES if run / name in listed]
        settings = next(map(peek, own), {})
        trials = [_trial(result, settings) for _, result in sorted(results[run].items())]
        found |= dict.fromkeys(own) | {lead: as_results(trials)}
    return found


def _is_result(held: Any) -> bool:
    is_named = isinstance(held, dict) and isinstance(held.get("trial_name"), str)
    return is_named and {"task_id", "is_resolved"} <= held.keys()


def _trial(result: Record, settings: Record) -> BenchmarkTrial:
    agent = mapping(settings.get("agent"))
    options = mapping(settings.get("agent_kwargs"))
    model = (
        settings.get("model_name")
        or options.get("model_name")
        or first(agent, "model_name", "name")
        or settings.get("agent_name")
    )
    return BenchmarkTrial(
        session=identity.digest(result["trial_name"], model),
        task=result["task_id"],
        model=model,
        score=result.get("is_resolved"),
        fault=None if model else _NO_MODEL,
        started=result.get("trial_started_at") or first(settings, "start_time", "created_at"),
        judged=result.get("trial_ended_at"),
        prompt=result.get("instruction"),
        tokens={
            "input_tokens": result.get("total_input_tokens"),
            "output_tokens": result.get("total_output_tokens"),
        },
    )
