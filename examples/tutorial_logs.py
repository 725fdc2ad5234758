"""Writes the tutorial's simulated logs: python examples/tutorial_logs.py FOLDER

A router gives each of 1,200 sessions to one of two models at random. model-b is the worse one.
"""

import json
import random
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

START = datetime(2026, 3, 2, tzinfo=UTC)
SESSIONS = 1200
REQUESTS = {"coding": "Fix the failing test.", "chat": "Write to kim@example.org for me."}
CHANCE_OF_SUCCESS = {
    "model-a": {"coding": 0.60, "chat": 0.80},
    "model-b": {"coding": 0.40, "chat": 0.65},
}


def session(number: int, rng: random.Random) -> Iterator[dict[str, object]]:
    """One session's native events: a request, a reply and a rating."""
    model = "model-a" if rng.random() < 0.5 else "model-b"
    scenario = "coding" if rng.random() < 0.5 else "chat"
    liked = rng.random() < CHANCE_OF_SUCCESS[model][scenario]
    time = START + timedelta(minutes=8 * number)
    shared = {"session_id": f"s{number}", "time": time.isoformat()}
    yield shared | {
        "kind": "user",
        "text": REQUESTS[scenario],
        "user_id": f"u{number % 600}",
        "scenario": scenario,
        "assigned_model": model,
        "probability": 0.5,
        "attributes": {"simulated": "true"},
    }
    yield shared | {"kind": "assistant", "model": model, "text": "Done."}
    yield shared | {"kind": "feedback", "value": int(liked)}


def main(folder: Path) -> None:
    rng = random.Random(0)
    events = [event for number in range(SESSIONS) for event in session(number, rng)]
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "week.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(event) + "\n" for event in events)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
