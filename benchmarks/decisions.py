"""Prints how often a board decides wrongly: python -m benchmarks.decisions --seeds 100

Each trial writes simulated raw logs, and takes them through the code of `nirboard preview`,
but for the report. Trials are kept in --cache, so a run can be stopped and taken up again.
"""

import argparse
import json
import os
import runpy
import sys
import time
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

import orjson

from benchmarks import decision_traffic

HEADING = """| Traffic | Design | Seeds | Wrong winner | Found | Wrong rank | Covers 0 | CPU s |
|---|---|--:|--:|--:|--:|--:|--:|"""


@cache
def kinds_in(module: Path | None) -> dict:
    """Return our own kinds, after those in the `KINDS` of another file."""
    return (runpy.run_path(str(module))["KINDS"] if module else {}) | decision_traffic.KINDS


@cache
def _configuration(design):
    from nirboard.configuration import Configuration

    return Configuration.load(None, design=design)


def board_of_logs(events, design):
    """Make the board of some native events."""
    from nirboard.pipeline.preview import summarise_files

    with TemporaryDirectory() as folder:
        path = Path(folder, "logs.jsonl")
        path.write_bytes(b"\n".join(map(orjson.dumps, events)))
        return summarise_files([str(path)], _configuration(design)).board


def trial(kind, seed: int) -> dict:
    """Say what the board of one seed's logs claimed."""
    started = time.process_time()
    board = board_of_logs(kind.events(Random(str(seed))), kind.design)
    pairs = {pair.metric: pair for pair in board.pairs if pair.slice == "all"}
    pair = pairs.get(kind.metric) or pairs.get(board.lead)
    return {
        "winner": board.decision.winner,
        "first": pair.model if pair and pair.significant else None,
        "covers": not pair.significant if pair else None,
        "text": f"{board.decision.text} {board.decision.next}",
        "seconds": time.process_time() - started,
    }


def _cached_trial(job) -> tuple[str, dict]:
    module, name, seed, folder = job
    path = folder / f"{name}.{seed}.json"
    if not path.exists():
        draft = path.with_suffix(".part")
        draft.write_text(json.dumps(trial(kinds_in(module)[name], seed)))
        draft.replace(path)
    return name, json.loads(path.read_text())


def line_of(name: str, kind, trials: list[dict]) -> str:
    """Write one kind's line of the table."""

    def share(hits):
        return f"{fmean(hits):.0%}" if hits else ""

    def wrong(key):
        return share([one[key] not in (None, kind.better) for one in trials])

    found = share([one["winner"] == kind.better for one in trials if kind.better])
    covers = share(
        [one["covers"] for one in trials if not kind.better and one["covers"] is not None]
    )
    cells = (
        name + " (must find)" * kind.must_find, kind.design, len(trials), wrong("winner"), found,
        wrong("first"), covers, f"{fmean(one['seconds'] for one in trials):.1f}",
    )  # fmt: skip
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--also", type=Path, help="A Python file with further KINDS.")
    parser.add_argument("--only", nargs="+", help="The names of some kinds.")
    parser.add_argument("--cache", type=Path, required=True, help="Empty it when the code changes.")
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    kinds = {n: k for n, k in kinds_in(options.also).items() if n in (options.only or [n])}
    jobs = [(options.also, n, seed, options.cache) for seed in range(options.seeds) for n in kinds]
    # Each process keeps to one core.
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"
    os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    with get_context("spawn").Pool(options.processes) as pool:
        done = list(pool.imap_unordered(_cached_trial, jobs))
    lines = [line_of(n, kind, [one for own, one in done if own == n]) for n, kind in kinds.items()]
    sys.stdout.write("\n".join([HEADING, *lines, ""]))


if __name__ == "__main__":
    main()
