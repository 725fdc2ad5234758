"""Simulated raw logs as a Delta table, with their truth in the same folder."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import orjson
import pyarrow as pa
from pyspark.sql import SparkSession

from nirboard.config import SparkSettings
from nirboard.demo.first_board import plant_truth, refuse_other_files
from nirboard.progress import Progress
from nirboard.simulate import Simulation, Truth
from nirboard.simulate.story import Story
from nirboard.spark.arrow import in_batches
from nirboard.spark.session import open_session

_SESSIONS_PER_TASK = 5000

#: The rows of the sessions from one number up to another.
_Rows = Callable[[int, int], Iterator[Sequence[str | bytes]]]


def simulate(
    folder: Path, simulation: Simulation | Story, settings: SparkSettings, progress: Progress
) -> Truth:
    """Replaces an earlier simulation in `folder`, and nothing else."""
    folder = folder.resolve()
    refuse_other_files(folder)
    planted = simulation.simulation if isinstance(simulation, Story) else simulation
    with progress.step(f"Simulating {planted.sessions:,} sessions"):
        spark, truth = open_session(settings), plant_truth(folder, planted)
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
