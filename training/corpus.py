"""Labelled turns from outside the package, grouped by where they came from."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from nirboard.local.inspection import InspectedSession, inspect_files
from nirboard.signals.language.training import TurnExample, read_examples

LOG_LABELS = Path(__file__).with_name("log_labels.jsonl")

_WEIGHT = 2.0  # against 1 for a shipped example; chosen by cross-validation


class Sourced(NamedTuple):
    source: str
    example: TurnExample


def read_turns(path: Path) -> list[Sourced]:
    """A sheet like the shipped ones, or JSON Lines.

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


def labelled_sessions(logs: Path) -> Iterator[tuple[dict[str, Any], InspectedSession]]:
    """Each row of log_labels.jsonl, with the session in the file under `logs` that it names."""
    rows = _rows(LOG_LABELS)
    sessions = inspect_files(logs / row["file"] for row in rows).sessions
    by_file = {Path(e.source or "").name: s for s in sessions for e, _ in s.events}
    for row in rows:
        session = by_file[Path(row["file"]).name]
        if session.counts.turns != row["turns"]:
            raise ValueError(f"{row['file']} is read differently now, so its labels do not fit")
        yield row, session


def read_logs(logs: Path) -> list[Sourced]:
    return [turn for row, session in labelled_sessions(logs) for turn in _follow_ups(row, session)]


def _follow_ups(row: dict[str, Any], session: InspectedSession) -> Iterator[Sourced]:
    ordinal, previous = 0, ""
    for event in (event for event, _ in session.events if not event.subagent):
        if event.kind == "assistant":
            previous = event.text or previous
        elif event.kind == "user" and (ordinal := ordinal + 1) > 1:
            labels, go_ahead = row["labels"].get(str(ordinal), []), ordinal in row["go_ahead"]
            yield Sourced(row["source"], _example(event.text or "", previous, labels, go_ahead))


def _example(
    text: str, previous: str | None, labels: list[str], go_ahead: bool | None
) -> TurnExample:
    known = "confirmation" in labels and go_ahead is not None
    cause = ("proposal" if go_ahead else "result") if known else None
    return TurnExample(text, previous or "", frozenset(labels), _WEIGHT, cause)


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
