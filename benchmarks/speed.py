"""`make bench`: the job's speed as ratios, each side measured in the same run.

    python -m benchmarks.speed [--sessions N] [--rounds N] [PART...]

The parts are `stages`, `estimate`, `weeks`, `scale`, `small` and, only on request, `week`: one
whole run on 128,000 sessions. All logs are simulated. benchmarks/README.md has the latest figures.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from pyspark.sql import functions as F

from benchmarks import speed_estimate
from benchmarks.speed_runs import Usage, add_week, run_job
from nirboard.configuration import Configuration
from nirboard.formats.native import FIELDS
from nirboard.ingest.sources import find_sources
from nirboard.lake.tables import EVENT
from nirboard.lake.workspace import open_workspace
from nirboard.monitor.settings import AlertSettings
from nirboard.pipeline import weekly
from nirboard.pipeline.prepare import prepare
from nirboard.pipeline.signals import update_signals
from nirboard.spark.session import open_session

FULL_WEEK = 128_000


class Bench:
    def __init__(self, folder: Path, sessions: int, rounds: int) -> None:
        self.folder, self.sessions, self.rounds = folder, sessions, rounds
        self.config = Configuration.load()
        self.spark = open_session(self.config.settings.spark)
        self._first_week: Usage | None = None

    def stages(self) -> None:
        raw = self._raw("stages", 5 * self.sessions)
        times = [
            (
                _seconds(self._parse, raw),
                _seconds(self._prepare_and_score, raw, self._fresh("home")),
            )
            for _ in range(self.rounds + 1)
        ]
        parse, both = map(median, zip(*times[1:], strict=True))
        _show(f"prepare + signals, {5 * self.sessions:,} sessions", both, "parse and write", parse)

    def estimate(self) -> None:
        for job in speed_estimate.JOBS:
            found = speed_estimate.measure(self.rounds, job=job)
            ours, theirs = found["nirboard_seconds"], found["scipy_seconds"]
            _say(
                f"estimate, job {job}: {ours:.2f} CPU s; scipy, scaled up from "
                f"{found['scipy_replicates_timed']} replicates: {theirs:.1f} CPU s; "
                f"{found['ratio']:.0f} times faster"
            )

    def weeks(self) -> None:
        first, lake = self.first_week(), self._fresh("ten weeks")
        for number in range(10):
            raw = self._raw("weeks", self.sessions, number)
            self._prepare_and_score(raw, lake)
        run_job(raw, lake)  # so that the gate has seen those weeks, as it would have
        self._raw("weeks", self.sessions, 10)
        eleventh = Usage.median(
            run_job(raw, shutil.copytree(lake, self._fresh("home"))) for _ in range(self.rounds)
        )
        _show(
            f"week 11, {self.sessions:,} sessions a week", eleventh.seconds, "week 1", first.seconds
        )

    def scale(self) -> None:
        small, raw = self.first_week(), self._raw("tenfold", 10 * self.sessions)
        large = Usage.median(run_job(raw, self._fresh("home")) for _ in range(self.rounds))
        _show(f"{10 * self.sessions:,} sessions", large.seconds, "a tenth of them", small.seconds)
        _say(f"  the Python driver holds {large.driver_mb:,.0f} MB, against {small.driver_mb:,.0f}")

    def week(self) -> None:
        raw = self._raw("full", FULL_WEEK)
        self.spark.stop()
        usage = run_job(raw, self._fresh("home"), echo=_say)
        _say(f"{FULL_WEEK:,} sessions, from raw table to report: {usage}")

    def small(self) -> None:
        raw, home = self._raw("small", 300), self._fresh("home")
        jobs = self.spark.sparkContext._jsc.sc().dagScheduler().numTotalJobs
        before = jobs()
        with open_workspace(home, self.config) as workspace:
            weekly.run_job(
                workspace,
                find_sources([str(raw)], home, self.config),
                alerts=AlertSettings.shipped(),
            )
        commits = len(list(home.glob("lake/*/_delta_log/*.json")))
        _say(f"a first run on 300 sessions: {jobs() - before} Spark jobs, {commits} Delta commits")
        ask = partial(
            subprocess.run, [sys.executable, "-m", "nirboard", "--help"], capture_output=True
        )
        _say(f"--help: {median([_seconds(ask) for _ in range(self.rounds + 1)][1:]):.2f} s")

    def first_week(self) -> Usage:
        if self._first_week is None:
            raw = self._raw("first", self.sessions)
            runs = [run_job(raw, self._fresh("home")) for _ in range(self.rounds + 1)]
            self._first_week = Usage.median(runs[1:])
        return self._first_week

    def _parse(self, raw: Path) -> None:
        """Spark alone: every field of the same JSON, written to Delta."""
        schema = ", ".join(
            f"{f.name} {f.dataType.simpleString()}" for f in EVENT if f.name in FIELDS
        )
        rows = self.spark.read.format("delta").load(str(raw))
        parsed = rows.select(F.from_json("payload", schema).alias("event")).select("event.*")
        parsed.write.format("delta").save(str(self._fresh("parsed")))

    def _prepare_and_score(self, raw: Path, home: Path) -> None:
        with open_workspace(home, self.config) as workspace:
            prepare(workspace, find_sources([str(raw)], home, self.config))
            update_signals(workspace)

    def _raw(self, name: str, sessions: int, number: int = 0) -> Path:
        add_week(self.spark, self.folder / name, sessions, number)
        return self.folder / name

    def _fresh(self, name: str) -> Path:
        """A path not used before, since Spark remembers a table by its path."""
        for used in self.folder.glob(f"{name} *"):
            shutil.rmtree(used)
        return self.folder / f"{name} {time.monotonic_ns()}"


def _seconds(work: Callable[..., object], *paths: Path) -> float:
    started = time.perf_counter()
    work(*paths)
    return time.perf_counter() - started


def _show(work: str, seconds: float, against: str, other: float) -> None:
    _say(f"{work}: {seconds:.1f} s; {against}: {other:.1f} s; {seconds / other:.2f} times as long")


def _say(line: str) -> None:
    print(line, flush=True)  # noqa: T201


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", default=["stages", "estimate", "weeks", "scale", "small"]
    )
    parser.add_argument("--sessions", type=int, default=1_500, help="in one week")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    root = str(Path(__file__).resolve().parents[1])  # workers import the generator
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), root]))
    with tempfile.TemporaryDirectory(prefix="nirboard-bench-") as folder:
        bench = Bench(Path(folder), options.sessions, options.rounds)
        for part in options.parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
