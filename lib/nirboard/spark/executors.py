"""What a cluster's executors need: this package, its dependencies, and a view of the lake."""

import os
import re
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from importlib import import_module, metadata
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from nirboard.bundled import bundled
from nirboard.errors import SetupError
from nirboard.spark.storage import jvm_of
from nirboard.spark.tuning import is_local, scratch_folder

_RUN_THERE = ("nirboard.ingest.decode", "nirboard.lake.scoring")
_CAUSE = re.compile(r"No module named '[\w.]+'|Cannot run program \S+|Python in worker has .*")


def has_executors(spark: SparkSession) -> bool:
    """Whether tasks may run on other machines. On Spark Connect, they always may."""
    return jvm_of(spark) is None or not is_local(str(spark.sparkContext.master))


def ship_package(spark: SparkSession) -> None:
    """Sends this copy of nirboard to the executors. Spark would ignore a wheel in `--py-files`."""
    if has_executors(spark) or not isinstance(files("nirboard"), Path):
        spark.addArtifact(str(_archive()), pyfile=True)


@cache
def _archive() -> Path:
    """Packed once, since a session takes a name a second time only with the same bytes."""
    return pack(scratch_folder())


def pack(folder: Path) -> Path:
    """This package as a zip that Python can import, be it installed, a checkout or a wheel."""
    contents = dict(_walk(files("nirboard"), "nirboard"))
    contents |= _walk(bundled("conf"), "nirboard/_bundled/conf")
    version, path = metadata.version("nirboard"), folder / "nirboard.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, entry in contents.items():
            archive.writestr(name, b"" if entry.is_dir() else entry.read_bytes())
        archive.writestr(
            f"nirboard-{version}.dist-info/METADATA", f"Name: nirboard\nVersion: {version}\n"
        )
    return path


def _walk(entry: Traversable, name: str) -> Iterator[tuple[str, Traversable]]:
    if entry.is_file():
        yield name, entry
    elif entry.name != "__pycache__":
        yield f"{name}/", entry
        for child in entry.iterdir():
            yield from _walk(child, f"{name}/{child.name}")


def check_executors(spark: SparkSession, folders: Sequence[Path]) -> None:
    """Checks that executors can import nirboard and write to `folders`.

    Executors that cannot see a folder would write a table's files to their own disks.
    """
    with ExitStack() as stack:
        marks = [
            stack.enter_context(tempfile.NamedTemporaryFile(dir=folder, prefix=".seen-")).name
            for folder in folders
        ]
        unseen = _unseen(spark, [*map(Path, marks)])
    if unseen:
        raise SetupError(
            f"an executor cannot see {Path(unseen[0]).parent}. Mount it at that path on every "
            "machine, open to the executors' account, or put the lake on shared storage with "
            "lake.location"
        )


def _unseen(spark: SparkSession, paths: Sequence[Path]) -> list[str]:
    def look(_: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for module in _RUN_THERE:
            import_module(module)
        missing = [
            str(path) for path in paths if not (os.access(path.parent, os.W_OK) and path.exists())
        ]
        yield pa.record_batch({"path": pa.array(missing, pa.string())})

    try:
        return [row.path for row in spark.range(4096).mapInArrow(look, "path string").collect()]
    except (PySparkException, Py4JError) as error:
        # No log has been opened yet, so Spark's words are safe to show.
        if found := _CAUSE.search(str(error)):
            raise SetupError(
                f"the executors' Python cannot run nirboard: {found[0]}. Install nirboard's "
                "dependencies on every machine, and name that Python in PYSPARK_PYTHON"
            ) from None
        cause = next((line for line in str(error).splitlines() if "Exception" in line), error)
        raise SetupError(f"the cluster ran no task: {str(cause).lstrip(': ')[:300]}") from None
