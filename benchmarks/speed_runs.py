"""The time and memory that a whole command takes, in this tree or in the released one."""

import compileall
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

import psutil

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "a7d3c4b"


class Usage(NamedTuple):
    seconds: float
    driver_mb: float  # the Python process that runs the command
    total_mb: float  # with the JVM and the Python workers
    steps: dict[str, float]  # in seconds

    @classmethod
    def median(cls, runs: Iterable[Self]) -> Self:
        ordered = sorted(runs, key=lambda run: run.seconds)
        return ordered[len(ordered) // 2]

    def __str__(self) -> str:
        whole = "{:.0f} s; at most {:,.0f} MB in the Python driver, {:,.0f} MB in all".format(*self)
        return "\n".join([whole, *(f"{s:8.0f} s  {step}" for step, s in self.steps.items())])


def check_out(commit: str, folder: Path) -> Path:
    """Unpack a commit of this repository. It runs on this environment's packages."""
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    compileall.compile_dir(folder / "lib", quiet=1)
    return folder


def nirboard(*arguments: object, tree: Path = ROOT) -> Usage:
    """Run a command as a process of its own, and time each step that it announces."""
    command = [sys.executable, "-m", "nirboard", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(tree / "lib")}
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    started = time.perf_counter()
    with (
        psutil.Popen(command, text=True, env=environment, **pipes) as driver,
        ThreadPoolExecutor() as pool,
    ):
        peaks = pool.submit(_peaks, driver)
        said = [(time.perf_counter(), line.rstrip()) for line in driver.stderr]
        if driver.wait():
            raise SystemExit(f"the command failed: {said[-1][1]}")
        ended = time.perf_counter()
    starts = [(when, line[:-3]) for when, line in said if line.endswith("...")]
    steps = {step: until - since for (since, step), (until, _) in pairwise([*starts, (ended, "")])}
    return Usage(ended - started, *peaks.result(), steps)


def _peaks(driver: psutil.Process) -> tuple[float, float]:
    own = total = 0
    with suppress(psutil.NoSuchProcess):
        while driver.is_running():
            sizes = list(map(_resident, [driver, *driver.children(recursive=True)]))
            own, total = max(own, sizes[0]), max(total, sum(sizes))
            time.sleep(0.5)
    return own / 2**20, total / 2**20


def _resident(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0
