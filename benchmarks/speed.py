"""`make bench`: the job's speed as ratios, each side measured in the same run.

    python -m benchmarks.speed [--sessions N] [--rounds N] [--logs FOLDER] [PART...]

The parts are `estimate`, `small`, `history` and `week`. All but `small` use simulated logs.
benchmarks/README.md has the method and the latest figures.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cached_property
from pathlib import Path

from pyspark.sql import SparkSession

from benchmarks import speed_estimate
from benchmarks.speed_lakes import add_week, copy_back
from benchmarks.speed_runs import RELEASE, ROOT, Usage, check_out, nirboard
from nirboard.configuration import Configuration
from nirboard.spark.session import open_session

PARTS = ("estimate", "small", "history", "week")

_EARLIER_WEEKS = 20
_HISTORY_SESSIONS = 10_000
_STAGES = ("Reading and redacting the logs", "Finding signals in new sessions")


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder, self.options = folder, options

    def estimate(self) -> None:
        for job in speed_estimate.JOBS:
            found = speed_estimate.measure(job=job)
            _say(
                f"estimate, job {job}: {found['nirboard_seconds']:.2f} s; scipy: "
                f"{found['scipy_seconds']:.1f} s; {found['ratio']:.0f} times faster"
            )

    def small(self) -> None:
        if not (logs := self.options.logs.resolve()).is_dir():
            _say(f"small: skipped, as there is no {logs}; give some logs with --logs")
            return
        _warm_up, *rounds = [
            (
                self._first("run", logs),
                self._first("run", logs, tree=self._release),
                self._first("demo"),
            )
            for _ in range(1 + self.options.rounds)
        ]
        ours, released, demo = (Usage.median(runs).seconds for runs in zip(*rounds, strict=True))
        _compare(f"run on {logs.name}", ours, RELEASE, released)
        _compare("demo", demo, "that run", ours)

    def history(self) -> None:
        raw, home = self.folder / "weeks", self.folder / "years"
        add_week(self._spark, raw, _HISTORY_SESSIONS, 0)
        first = nirboard("run", raw, "--home", home)
        copy_back(home, _EARLIER_WEEKS - 1)
        add_week(self._spark, raw, _HISTORY_SESSIONS, 1)
        later = nirboard("run", raw, "--home", home)
        _say(f"the first week: {first}\nweek {_EARLIER_WEEKS + 1}: {later}")
        _compare(f"week {_EARLIER_WEEKS + 1}", later.seconds, "the first", first.seconds)

    def week(self) -> None:
        raw, sessions = self.folder / "week", self.options.sessions
        add_week(self._spark, raw, sessions, 0)
        ours = self._first("run", raw)
        _say(f"{sessions:,} sessions: {ours}")
        copy = [sys.executable, "-m", "benchmarks.speed_baseline", raw, self.folder / "copy"]
        copying = float(subprocess.check_output(copy, stderr=subprocess.DEVNULL).split()[-1])
        _compare("prepare and signals", sum(map(ours.steps.get, _STAGES)), "Spark's copy", copying)
        released = self._first("run", raw, tree=self._release)
        _say(f"the same at {RELEASE}: {released}")
        _compare("from raw table to report", ours.seconds, RELEASE, released.seconds)

    def _first(self, *arguments: object, tree: Path = ROOT) -> Usage:
        """Measure a command in a new home."""
        place = Path(tempfile.mkdtemp(dir=self.folder))
        usage = nirboard(*arguments, "--home", place / "home", tree=tree)
        shutil.rmtree(place)
        return usage

    @cached_property
    def _release(self) -> Path:
        return check_out(RELEASE, self.folder / RELEASE)

    @cached_property
    def _spark(self) -> SparkSession:
        """It makes the logs, and is idle while anything is timed."""
        return open_session(Configuration.load().settings.spark, workload="large")


def _compare(work: str, seconds: float, against: str, other: float) -> None:
    _say(f"{work}: {seconds:.1f} s; {against}: {other:.1f} s; {seconds / other:.2f} times as long")


def _say(line: str) -> None:
    print(line, flush=True)  # noqa: T201


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--sessions", type=int, default=128_000, help="in the large week")
    parser.add_argument("--rounds", type=int, default=3, help="of the small runs")
    parser.add_argument("--logs", type=Path, default=ROOT.parent / "shared/logs/intercode")
    options = parser.parse_args()
    if unknown := set(options.parts).difference(PARTS):
        parser.error(f"no part is called {unknown.pop()}")
    os.environ["PYTHONPATH"] = str(ROOT)  # workers import the generator
    with tempfile.TemporaryDirectory(prefix="nirboard-bench-") as folder:
        bench = Bench(Path(folder), options)
        for part in options.parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
