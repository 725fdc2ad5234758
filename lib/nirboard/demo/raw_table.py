"""Simulated raw logs as a Delta table, with their truth in the same folder."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import orjson
import pyarrow as pa
from pyspark.sql import SparkSession

from nirboard.config import SparkSettings
from nirboard.errors import InputError
from nirboard.progress import Progress
from nirboard.simulate import Simulation, Truth
from nirboard.simulate.story import Story
from nirboard.spark.arrow import in_batches
from nirboard.spark.session import open_session

# Delta leaves a name that starts with an underscore alone, even in a vacuum.
TRUTH_FILE = "_truth.json"

_SESSIONS_PER_TASK = 5000

#: The rows of the sessions from one number up to another.
_Rows = Callable[[int, int], Iterator[Sequence[str | bytes]]]


def simulate(
    folder: Path, simulation: Simulation | Story, settings: SparkSettings, progress: Progress
) -> Truth:
    """Replaces an earlier simulation in `folder`, and nothing else."""
    folder = folder.resolve()
    taken = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    if taken and not (folder / TRUTH_FILE).is_file():
        raise InputError(f"{folder} holds something other than simulated logs; name a new folder")
    planted = simulation.simulation if isinstance(simulation, Story) else simulation
    with progress.step(f"Simulating {planted.sessions:,} sessions"):
        spark, truth = open_session(settings), planted.truth()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / TRUTH_FILE).write_text(json.dumps(truth.to_dict(), indent=2), encoding="utf-8")
        if isinstance(simulation, Story):
            write_story(spark, simulation, folder)
        else:
            write_simulated(spark, simulation, folder)
    return truth


def write_simulated(spark: SparkSession, simulation: Simulation, folder: Path) -> None:
    def rows(start: int, stop: int) -> Iterator[tuple[bytes]]:
        return ((orjson.dumps(record),) for record in simulation.records(start, stop))

    _write(spark, simulation.sessions, rows, ["payload"], folder)


def write_story(spark: SparkSession, story: Story, folder: Path) -> None:
    _write(spark, story.simulation.sessions, story.rows, ["payload", "delivery"], folder)


def _write(spark: SparkSession, sessions: int, rows: _Rows, names: list[str], folder: Path) -> None:
    def generate(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for task in batch["id"].to_pylist():
                start = task * _SESSIONS_PER_TASK
                for group in in_batches(rows(start, min(start + _SESSIONS_PER_TASK, sessions))):
                    columns = [pa.array(cells, pa.string()) for cells in zip(*group, strict=True)]
                    yield pa.RecordBatch.from_arrays(columns, names)

    tasks = math.ceil(sessions / _SESSIONS_PER_TASK)
    schema = ", ".join(f"{name} string" for name in names)
    writer = spark.range(tasks, numPartitions=tasks).mapInArrow(generate, schema).write
    writer.format("delta").mode("overwrite").option("overwriteSchema", "true").save(
        f"file:{folder}"
    )
