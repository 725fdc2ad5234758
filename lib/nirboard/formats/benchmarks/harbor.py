"""Harbor's job folders, in which Terminal-Bench 2 and many other benchmarks are published."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, Final

from nirboard import identity
from nirboard.formats.benchmarks.trials import (
    BenchmarkTrial,
    Roles,
    as_results,
    as_trajectory,
    result_events,
)
from nirboard.formats.containers.peeking import peek, peek_text
from nirboard.formats.messages import first, mapping
from nirboard.formats.reader import Reader, Vantage
from nirboard.formats.records import Record

_RESULTS: Final = ("result.json", "results.json")
_JOB_FILES: Final = (*_RESULTS, "config.json", "lock.json", "job.log")
_SEVERAL_REWARDS: Final = "a Harbor trial has several rewards, and none is named `reward`"


def roles(paths: Sequence[Path]) -> Roles:
    """Read each trial's result and trajectories, and pass over the rest of its folder."""
    results = {path: peek(path) for path in paths if path.name in (*_RESULTS, "config.json")}
    leads = {path.parent: path for path, held in results.items() if _is_config(held)}
    leads |= {path.parent: path for path, held in results.items() if _is_result(held)}
    members = defaultdict(list)
    for path in paths if leads else ():
        if folder := next((folder for folder in path.parents if folder in leads), None):
            members[folder].append(path)
    jobs = {folder.parent for folder in leads}
    starts = {
        path.parent.parent: held["started_at"]
        for path, held in results.items()
        if _is_result(held) and held.get("started_at")
    }

    found: Roles = {p: None for p in paths if p.parent in jobs and p.name in _JOB_FILES}
    for path, held in results.items():
        if "n_total_trials" in held:  # a job's summary, which may repeat its trials' results
            found[path] = _summary(held.get("trial_results"), has_folders=path.parent in jobs)
    for folder, lead in leads.items():
        trial = _trial(results[lead])
        trial = replace(trial, started=trial.started or starts.get(folder.parent))
        if trial.score is None and (reward := folder / "verifier/reward.txt") in members[folder]:
            with suppress(ValueError):
                trial = replace(trial, score=float(peek_text(reward)))
        found |= dict.fromkeys(members[folder])
        found |= dict.fromkeys(_trajectories(folder, members[folder]), as_trajectory([trial]))
        found |= {
            folder / name: {} for name in _RESULTS if results.get(folder / name) == {}
        }  # torn
        found[lead] = as_results([trial])
    return found


def _summary(results: Any, *, has_folders: bool) -> Record | None:
    if isinstance(results, list) and results:
        return as_results([_trial(result) for result in results if _is_result(result)])
    return None if has_folders else {}


def _is_result(held: Any) -> bool:
    return isinstance(held, dict) and {"trial_name", "task_name"} <= held.keys()


def _is_config(held: Record) -> bool:
    """Say whether this is a trial's configuration, which is all that a killed trial leaves."""
    return "trial_name" in held and isinstance(held.get("task"), dict)


def _trial(result: Record) -> BenchmarkTrial:
    config = result if _is_config(result) else mapping(result.get("config"))
    described = mapping(mapping(result.get("agent_info")).get("model_info"))
    model = mapping(config.get("agent")).get("model_name") or described.get("name")
    source = mapping(config.get("task"))
    task = (
        result.get("task_name") or source.get("name") or PurePosixPath(str(source.get("path"))).name
    )
    rewards = mapping(mapping(result.get("verifier_result")).get("rewards"))
    used = mapping(result.get("agent_result"))
    tokens = {
        "input_tokens": used.get("n_input_tokens"),
        "cache_read_tokens": used.get("n_cache_tokens"),
        "output_tokens": used.get("n_output_tokens"),
    }
    return BenchmarkTrial(
        session=identity.digest(result["trial_name"], model, first(config, "job_id", "trials_dir")),
        task=task,
        model=model,
        score=rewards.get("reward", next(iter(rewards.values()), None)),
        fault=_SEVERAL_REWARDS if len(rewards) > 1 and "reward" not in rewards else None,
        started=result.get("started_at"),
        judged=result.get("finished_at"),
        tokens=tokens,
        cost=used.get("cost_usd"),
    )


def _trajectories(folder: Path, members: list[Path]) -> list[Path]:
    """List the agent's ATIF files, or else its own logs, from which Harbor would convert them."""
    own = [
        path
        for path in members
        if (parts := path.relative_to(folder).parts)[0] == "agent"
        or parts[:3:2] == ("steps", "agent")
    ]
    converted = [
        path
        for path in own
        if path.parent.name == "agent"
        and path.name.startswith("trajectory")
        and ".json" in path.suffixes
    ]
    return converted or [
        path
        for path in own
        if path.name.endswith((".traj", ".traj.json", ".trajectory.json"))
        or (path.suffix == ".jsonl" and "sessions" in path.relative_to(folder).parts)
    ]


#: For a result that was saved outside its folder, or as a row of a table.
READER = Reader(
    name="harbor",
    recognises=_is_result,
    decode=lambda record: result_events(_trial(record)),
    vantage=Vantage.GATEWAY,
)
