"""Labelled turns from outside the package, grouped by where they came from."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from nirboard.local.inspection import InspectedSession, inspect_files
from nirboard.signals.language.training import TurnExample, read_examples

#: Model-labelled: whether each of some public sessions succeeded.
LOG_LABELS = Path(__file__).with_name("log_labels.jsonl")

#: Model-labelled: turns of public sessions, each named by its file and `turn_key`.
TURN_LABELS = Path(__file__).with_name("turn_labels.jsonl")

#: Owners whose turns are only ever scored. No weight or rule was fitted to them.
HELD_OUT = frozenset({"blittle", "jdsingh122918", "obsessiondb", "raman325", "roo-oliv"})

_WEIGHT = 2.0  # against 1 for a shipped example; chosen by cross-validation


class Sourced(NamedTuple):
    source: str
    example: TurnExample

    @property
    def owner(self) -> str:
        return self.source.partition("/")[0]


def read_turns(path: Path) -> list[Sourced]:
    """Read a sheet like the shipped ones, or JSON Lines.

    A line holds `text` and `labels`, and optionally `previous` (the agent's last words), `source`,
    and `go_ahead` (whether a confirmation is of a proposal).
    """
    if path.suffix == ".yaml":
        return [Sourced(path.stem, example) for example in read_examples(path.read_text("utf-8"))]
    return [
        Sourced(
            row.get("source", path.stem),
            _example(row["text"], row.get("previous"), row["labels"], row.get("go_ahead")),
        )
        for row in _rows(path)
    ]


def read_corpus(folder: Path) -> dict[str, list[Sourced]]:
    """Read the parts of the corpus that benchmarks/README.md describes, by name."""
    names = ("seed_turns", "agent_turns", "more_turns")
    parts = {name: read_turns(folder / "feedback" / f"{name}.jsonl") for name in names}
    parts["seed_turns"] = [
        Sourced("", replace(turn.example, weight=1.0, written=True)) for turn in parts["seed_turns"]
    ]
    for row, session in _sessions(folder, TURN_LABELS):
        parts.setdefault(Path(row["file"]).parts[0], []).extend(_labelled_turns(row, session))
    return parts


def labelled_sessions(logs: Path) -> Iterator[tuple[dict[str, Any], InspectedSession]]:
    """Give each row of log_labels.jsonl, with the session that it names under `logs`."""
    return _sessions(logs, LOG_LABELS)


def turn_key(text: str) -> str:
    """Name a turn by a digest of its opening, which outlasts a change in how turns are counted."""
    return hashlib.sha256(re.sub(r"\W", "", text.lower())[:50].encode()).hexdigest()[:8]


def _sessions(folder: Path, labels: Path) -> Iterator[tuple[dict[str, Any], InspectedSession]]:
    rows = _rows(labels)
    sessions = inspect_files([folder / row["file"] for row in rows]).sessions
    by_file = {Path(e.source or "").name: s for s in sessions for e, _ in s.events}
    return ((row, by_file[Path(row["file"]).name]) for row in rows)


def _labelled_turns(row: dict[str, Any], session: InspectedSession) -> Iterator[Sourced]:
    waiting, previous = dict(row["turns"]), None
    for event in (event for event, _ in session.events if not event.subagent):
        if event.kind == "assistant":
            previous = event.text or previous
        elif event.kind == "user" and previous and (key := turn_key(event.text or "")) in waiting:
            labels = waiting.pop(key)
            example = _example(event.text or "", previous, labels, "go_ahead" in labels)
            yield Sourced(row["source"], replace(example, objections_only="objections_only" in row))


def _example(
    text: str, previous: str | None, labels: list[str], go_ahead: bool | None
) -> TurnExample:
    known = "confirmation" in labels and go_ahead is not None
    cause = ("proposal" if go_ahead else "result") if known else None
    return TurnExample(text, previous or "", frozenset(labels) - {"go_ahead"}, _WEIGHT, cause)


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
