"""SWE-bench's runs: reports beside trajectories, from its harness or from its leaderboard."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

import yaml

from nirboard import identity
from nirboard.events import Event
from nirboard.formats import agents, requests
from nirboard.formats.benchmarks.swe_reports import SweReport, find_reports, run_of
from nirboard.formats.benchmarks.trials import BenchmarkTrial, Roles, as_results, as_trajectory
from nirboard.formats.containers.peeking import peek, peek_lines, peek_text
from nirboard.formats.messages import mapping
from nirboard.formats.records import ITEMS, Record

_INSTANCE: Final = re.compile(r"[\w.-]+?__[\w.-]+?-\d+(?=\.|\Z)")
_TRAJECTORY: Final = re.compile(r"(.+)\.traj(?:\.json)?(?:\.gz)?")
_PREDICTIONS: Final = re.compile(r"(?:all_)?pred(?:iction)?s\.jsonl?")
_NOTES: Final = (".md", ".yaml", ".yml", ".log", ".png", ".pdf")
_EVERY_TRAJECTORY: Final = "output.jsonl"  # as OpenHands writes them
_ONLY_SUCCESSES: Final = (
    "SWE-bench's results.json lists the instances that were resolved, but not all that were "
    "attempted; add the run's all_preds.jsonl, or all of its logs or trajectories"
)
_AMBIGUOUS: Final = (
    "cannot tell which trajectories these SWE-bench verdicts judge; give each run a folder of its "
    "own, with its reports and its trajectories"
)


@dataclass
class _Run:
    root: Path
    label: str | None
    reports: list[SweReport] = field(default_factory=list)
    predictions: list[Record] = field(default_factory=list)
    tasks: set[str] = field(default_factory=set)  # that have left any file
    trajectories: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))
    shared: list[Path] = field(default_factory=list)  # files that hold many trajectories
    metadata: Path | None = None
    is_ambiguous: bool = False

    def nearness(self, hints: str) -> int:
        """Count how many of its model's name and its id stand whole in a path or a prediction."""
        model, _, run_id = (self.label or "").rpartition(".")
        names = filter(None, (model.rpartition("__")[2], run_id))
        return sum(bool(re.search(rf"(?:^|/|__){re.escape(n)}(?:/|__|$)", hints)) for n in names)


def roles(paths: Sequence[Path]) -> Roles:
    """Read each attempted instance once, with its trajectory, and pass over patches and logs."""
    runs = _runs(list(find_reports(paths)))
    if not runs:
        return {}
    found: Roles = {
        report.path: None for here in runs.values() for run in here for report in run.reports
    }
    predictions = {p: _predictions(p) for p in paths if _PREDICTIONS.fullmatch(p.name)}
    authors = {path.parent: _author(held) for path, held in predictions.items()}
    for path in paths:
        root = next((folder for folder in path.parents if folder in runs), None)
        if root is None or path in found:
            continue
        named = (authors.get(folder) or "" for folder in path.parents)
        run = _owner(runs[root], path, "/".join([*path.relative_to(root).parts, *named]))
        if run:
            run.predictions += predictions.get(path, ())
        if _file(path, root, run) or path in predictions:
            found[path] = None
        if run is None and _TRAJECTORY.fullmatch(path.name):
            for candidate in runs[root]:
                candidate.is_ambiguous = True
    for run in (run for here in runs.values() for run in here):
        found |= _roles_in(run)
    return found


def _runs(reports: list[SweReport]) -> dict[Path, list[_Run]]:
    """Group reports by run. One with no label belongs to its folder's run, if there is only one."""
    labels: dict[Path, set[str | None]] = defaultdict(set)
    for report in reports:
        labels[report.root] |= {report.label} - {None}
    runs: dict[Path, dict[str | None, _Run]] = defaultdict(dict)
    for report in reports:
        known = labels[report.root]
        label = next(iter(known)) if len(known) == 1 else report.label
        runs[report.root].setdefault(label, _Run(report.root, label)).reports.append(report)
    return {root: list(here.values()) for root, here in runs.items()}


def _owner(runs: list[_Run], path: Path, hints: str) -> _Run | None:
    if len(runs) == 1:
        return runs[0]
    if label := run_of(path.parent.parent)[1]:
        return next((run for run in runs if run.label == label), None)
    best, second, *_ = sorted(runs, key=lambda run: -run.nearness(hints))
    return best if best.nearness(hints) > second.nearness(hints) else None


def _file(path: Path, root: Path, run: _Run | None) -> bool:
    """Note what a file tells of its run, and say whether it is one of a run's files at all."""
    parts = path.relative_to(root).parts
    trajectory = _TRAJECTORY.fullmatch(path.name)
    instance = next(filter(None, map(_INSTANCE.match, parts)), None)
    task = instance[0] if instance else trajectory and trajectory[1]
    if run and task:
        run.tasks.add(task)
        if trajectory or (parts[0] == "trajs" and ".json" in path.suffixes):
            run.trajectories[task].append(path)
    elif run and path.name == _EVERY_TRAJECTORY:
        run.shared.append(path)
    elif run and parts in (("metadata.yaml",), ("metadata.yml",)):
        run.metadata = path
    if path.name == "report.json":  # torn, since it gave no verdict
        return False
    is_breakdown = path.name.startswith("resolved_by_") or path.name == "patch_stats.json"
    return bool(task) or is_breakdown or path.suffix in _NOTES


def _roles_in(run: _Run) -> Roles:
    logs = {task: _logs_among(paths) for task, paths in run.trajectories.items()}
    sample = next(filter(None, (_events(paths[0]) for paths in logs.values() if paths)), [])
    model = _model(run, sample)
    start = next((event.time for event in sample if event.time), None)
    verdicts, fault = _verdicts(run)
    if run.is_ambiguous or any(len(paths) > 1 for paths in logs.values()):
        fault = _AMBIGUOUS
    trials = {
        task: BenchmarkTrial(
            session=identity.digest(run.root.name, run.label, model, task),
            task=task,
            model=model,
            score=verdict,
            started=None if logs.get(task) else start,  # or a window would leave the crashes out
            fault=fault,
        )
        for task, verdict in sorted(verdicts.items())
    }
    found: Roles = {run.reports[0].path: as_results(list(trials.values()))}
    if not fault:
        found |= {paths[0]: as_trajectory([trials[task]]) for task, paths in logs.items() if paths}
        found |= dict.fromkeys(run.shared, as_trajectory(list(trials.values())))
    return found


def _verdicts(run: _Run) -> tuple[dict[str, bool | None], str | None]:
    """Give each attempted instance's verdict, and the reason if the failures cannot be counted."""
    predicted = (str(one["instance_id"]) for one in run.predictions if "instance_id" in one)
    verdicts: dict[str, bool | None] = dict.fromkeys([*run.tasks, *predicted])
    for report in sorted(run.reports, key=lambda report: -len(report.verdicts)):
        for task, verdict in report.verdicts.items():  # an instance's own report comes last
            verdicts[task] = verdicts.get(task) if verdict is None else verdict
    resolved = {task for report in run.reports for task in report.resolved}
    fault = None if resolved <= verdicts.keys() else _ONLY_SUCCESSES
    return verdicts | dict.fromkeys(resolved, True), fault


def _logs_among(paths: list[Path]) -> list[Path]:
    """Keep the trajectories that can be read. A submission may write them in any form."""
    return [path for path in paths if _TRAJECTORY.fullmatch(path.name) or _events(path)]


def _events(trajectory: Path) -> list[Event]:
    record = next(peek_lines(trajectory), {}) if trajectory.suffix == ".jsonl" else peek(trajectory)
    for reader in (*agents.READERS, *requests.READERS):
        with suppress(Exception):  # its faults are reported when it is read as a log
            if reader.recognises(record):
                return list(reader.decode(record))
    return []


def _model(run: _Run, sample: list[Event]) -> str:
    """Name the run's model by its trajectories, its metadata, its predictions or its folder."""
    events = sample or [event for path in run.shared for event in _events(path)]
    answered = Counter(event.model for event in events if event.model and not event.subagent)
    return next(
        filter(None, [
            *(model for model, _ in answered.most_common(1)),
            _declared_model(run.metadata) if run.metadata else None,
            (run.label or "").rpartition(".")[0].replace("__", "/"),
            _author(run.predictions),
        ]),
        run.root.name,
    )  # fmt: skip


def _declared_model(metadata: Path) -> str | None:
    try:
        tags = mapping(mapping(yaml.safe_load(peek_text(metadata))).get("tags"))
    except yaml.YAMLError:
        return None
    match tags.get("model"):
        case str(model) | [str(model)]:
            return model
    return None


def _predictions(path: Path) -> list[Record]:
    """List who attempted which instance, from lines, a list, or an object keyed by instance."""
    return [
        {name: one[name] for name in ("instance_id", "model_name_or_path") if name in one}
        for one in _entries(path)
        if isinstance(one, dict)
    ]


def _entries(path: Path) -> Iterator[Any]:
    whole = peek(path)
    if not whole or "instance_id" in whole:
        return peek_lines(path)
    return iter(whole.get(ITEMS) or whole.values())


def _author(predictions: list[Record]) -> str | None:
    return next((str(name) for one in predictions if (name := one.get("model_name_or_path"))), None)
