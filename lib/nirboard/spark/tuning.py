"""The Spark settings of a session that nirboard starts, and whose word wins."""

import atexit
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Final, Literal, NamedTuple

Conf = Mapping[str, str]

#: How much a command has to get through, which decides how Spark is set up on one machine.
Workload = Literal["small", "medium", "large"]

_SECRET: Final = r"(?i)secret|password|token|access[.]?key|nirboard_key|[.]key\b"

IN_UTC: Final = {"spark.sql.session.timeZone": "UTC"}

_REQUIRED: Final = {
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    **IN_UTC,
    # Spark's logs quote the cell that an expression failed on, and cells hold raw text.
    "spark.log.level": "OFF",
    "spark.executor.syncLogLevel.enabled": "true",
    "spark.ui.showConsoleProgress": "false",
}

# Unless its site has a log4j file, an executor loads Spark's once told the level, and logs on.
_NO_DEFAULT_LOG: Final = "-Dorg.apache.logging.log4j.level=OFF"

# By default, each look at a table's log takes 50 tasks and each vacuum 10,000.
_FEWER_TASKS: Final = {
    "spark.databricks.delta.snapshotPartitions": "8",
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "32",
}

_ANYWHERE: Final = {
    # A run compiles several hundred small classes, most of them again and again.
    "spark.sql.codegen.cache.maxEntries": "2000",
    "spark.sql.artifact.isolation.enabled": "false",
    # Noting where each column was written takes a dozen calls to the JVM, for errors never shown.
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    # `sessions` is wide, and inferring constraints on all its columns takes longer than it saves.
    "spark.sql.constraintPropagation.enabled": "false",
    # Snappy cannot shrink the hexadecimal digests and pseudonyms that fill much of a lake.
    "spark.sql.parquet.compression.codec": "zstd",
    # Decoded events are cached once and read a few times, so packing whole blocks is enough.
    "spark.sql.inMemoryColumnarStorage.compressed": "false",
    "spark.rdd.compress": "true",
    # A larger frame from the driver would be a part of every plan that uses it.
    "spark.sql.execution.arrow.localRelationThreshold": "2m",
    **_FEWER_TASKS,
}

_PARTITIONS_PER_CORE: Final = {"small": 1, "medium": 8, "large": 16}
_MOST_SMALL_BYTES: Final = 64 * 2**20
_LEAST_LARGE_BYTES: Final = 2 * 2**30

# A run loads 20,000 classes. They are Spark's own, and would each be verified, and set off one full
# collection after another.
_ANY_JVM: Final = (
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -XX:MetaspaceSize=256m "
    "-XX:ReservedCodeCacheSize=256m"
)
# A short run is mostly planning, which runs much code a few times each.
_SHORT_RUN: Final = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
# By default, a third of the heap goes to young objects, which die long before they could fill it.
_LONG_RUN: Final = "-XX:+UseParallelGC -XX:NewRatio=9"

# On a few rows, compiling a query, or replanning it after each stage, takes longer than it saves.
_FEW_ROWS: Final = {
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.adaptive.enabled": "false",
}


class InputSize(NamedTuple):
    """About how many bytes of records a command's sources hold."""

    whole: int
    new: int  # in files that were written since the lake last read


def workload_of(sources: InputSize | None, stored_bytes: int | None) -> Workload:
    """Judge a command by its sources and its lake. None stands for a size that is not known."""
    if sources and sources.new >= _LEAST_LARGE_BYTES:
        return "large"
    if sources is None or stored_bytes is None:
        return "medium"
    return "small" if sources.whole + stored_bytes <= _MOST_SMALL_BYTES else "medium"


def at_launch(master: str | None, own: Conf, workload: Workload = "medium") -> Conf:
    """What goes on the JVM's command line, which every account on the machine can read."""
    public = {name: value for name, value in own.items() if not _may_be_secret(name, value)}
    master = master or own.get("spark.master", "local[*]")
    flags = f"{_ANY_JVM} {_LONG_RUN if workload == 'large' else _SHORT_RUN}"
    local = {"spark.driver.memory": "4g", "spark.driver.extraJavaOptions": flags}
    jvm = local if master.startswith("local") else {}
    return {"spark.app.name": "nirboard", **jvm, **public, "spark.master": master}


def for_session(
    site: Conf, own: Conf, *, cores: int, jars: Sequence[Path], workload: Workload = "medium"
) -> Conf:
    """The settings of a new session: nirboard's defaults, then the site's, then the user's.

    `site` is what the JVM started with, spark-defaults.conf included. `own` is spark.conf.
    """
    given = {**site, **own, "spark.master": site["spark.master"]}
    local = _on_one_machine(cores, workload) if is_local(site["spark.master"]) else {}
    defaults = _ANYWHERE | local
    if given.get("spark.sql.catalogImplementation") != "hive":
        defaults["spark.sql.warehouse.dir"] = str(scratch_folder())  # else the current folder
    quiet = () if "spark.log.level" in own else (_NO_DEFAULT_LOG,)
    chosen = {name: given[name] for name in (*own, "spark.master")}

    def joined(name: str, separator: str, *ours: object) -> dict[str, str]:
        parts = [site.get(name), own.get(name), *map(str, ours)]
        return {name: separator.join(dict.fromkeys(filter(None, parts)))}

    return (
        {name: value for name, value in defaults.items() if name not in site}
        | _REQUIRED
        | chosen
        | joined("spark.sql.extensions", ",", "io.delta.sql.DeltaSparkSessionExtension")
        | joined("spark.redaction.regex", "|", _SECRET)
        | joined("spark.executor.defaultJavaOptions", " ", *quiet)
        | joined("spark.jars", ",", *(() if is_local(site["spark.master"]) else jars))
    )


def for_connect(site: Conf, own: Conf) -> Conf:
    """The settings that a Spark Connect client adds to those of its server, `site`."""
    defaults = {name: value for name, value in _FEWER_TASKS.items() if name not in site}
    return defaults | IN_UTC | dict(own)


def is_local(master: str) -> bool:
    """Whether tasks run in the driver's own JVM."""
    return re.fullmatch(r"local(\[.*\])?", master) is not None


def scratch_folder() -> Path:
    """A folder that lasts as long as this process."""
    folder = tempfile.mkdtemp(prefix="nirboard-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _on_one_machine(cores: int, workload: Workload) -> dict[str, str]:
    """Spark's defaults suit a cluster: on one machine they mostly schedule empty tasks."""
    return {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.ui.explainMode": "simple",
        # Gigabytes then sort in memory, and Spark merges the partitions of a small shuffle.
        "spark.sql.shuffle.partitions": str(_PARTITIONS_PER_CORE[workload] * cores),
        # A task's time goes in Python, so tasks of the usual size would leave a core idle for long.
        "spark.sql.files.maxPartitionBytes": "24m",
        "spark.sql.adaptive.advisoryPartitionSizeInBytes": "16m",
        # Every sort and aggregation clears one page, however few its rows. The default is 64 MB.
        "spark.buffer.pageSize": "4m",
        "spark.sql.sources.parallelPartitionDiscovery.parallelism": str(cores),
        "spark.databricks.delta.snapshotPartitions": "1",
    } | (_FEW_ROWS if workload == "small" else {})


def _may_be_secret(name: str, value: str) -> bool:
    is_for_launch = name.startswith(("spark.driver.", "spark.jars"))
    looks_secret = re.search(_SECRET, f"{name}={value}") is not None
    return not is_for_launch and (looks_secret or name.startswith("spark.hadoop."))
