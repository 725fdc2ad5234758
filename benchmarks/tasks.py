"""Scores tasks, rework, outcomes and attendance against labelled sessions.

    python benchmarks/tasks.py ../shared/sessions [--labels FILE]

Each line of the labels has a session's `file`, `attended`, number of `tasks`, whether any needed
`rework`, and the `last_outcome`. All files in a labelled file's folder are read, since an account's
habit shows only across its sessions.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from nirboard.local.inspection import inspect_files

Label = dict[str, Any]


def found_in(folder: Path) -> dict[Path, Label]:
    """Describe each file as a label would. Of several sessions in one, the longest stands."""
    sessions = inspect_files(sorted(folder.iterdir())).sessions
    return {
        Path(str(session.events[0][0].source)).resolve(): {
            "attended": bool(session.counts.attended),
            "tasks": len(tasks),
            "rework": any(task.rework for task in tasks),
            "last_outcome": tasks[-1].outcome,
        }
        for session in sorted(sessions, key=lambda session: len(session.events))
        if (tasks := session.counts.task_rows)
    }


def report(pairs: Sequence[tuple[Label, Label]]) -> Iterator[str]:
    yield f"Sessions: {len(pairs)}"
    rework = Counter((label["rework"], found["rework"]) for label, found in pairs)
    hit, missed, false = rework[True, True], rework[True, False], rework[False, True]
    f1 = 2 * hit / max(2 * hit + missed + false, 1)
    yield f"Rework: F1 {f1:.2f} ({hit} found, {missed} missed, {false} false)"
    for name in ("last_outcome", "attended"):
        wrong = Counter(f"{a[name]} as {b[name]}" for a, b in pairs if a[name] != b[name])
        yield f"{name}: {1 - wrong.total() / len(pairs):.1%} right; wrong: {dict(wrong)}"
    labelled, found = (sum(side["tasks"] for side in sides) for sides in zip(*pairs, strict=True))
    yield f"Tasks: {found} found, {labelled} labelled ({found / labelled - 1:+.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sessions", type=Path)
    parser.add_argument(
        "--labels", type=Path, default=Path(__file__).with_name("task_labels.jsonl")
    )
    arguments = parser.parse_args()
    lines = arguments.labels.read_text(encoding="utf-8").splitlines()
    labels = {(arguments.sessions / row["file"]).resolve(): row for row in map(json.loads, lines)}
    found: dict[Path, Label] = {}
    for folder in sorted({file.parent for file in labels}):
        found |= found_in(folder)
    if unread := labels.keys() - found.keys():
        parser.error(f"no session was found in {min(unread)}")
    pairs = [(label, found[file]) for file, label in labels.items()]
    sys.stdout.writelines(f"{line}\n" for line in report(pairs))


if __name__ == "__main__":
    main()
