"""The one place that starts Spark or connects to it. Everything else takes a session."""

import logging
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql.utils import to_str

from nirboard.config import SparkSettings
from nirboard.errors import ConfigError, SetupError
from nirboard.spark import java, tuning
from nirboard.spark.connect import ADDRESS_VARIABLE, connect
from nirboard.spark.executors import ship_package
from nirboard.spark.storage import jvm_of

_SECONDS_TO_CANCEL = 5


def open_session(
    settings: SparkSettings, addresses: Sequence[str] = (), workload: tuning.Workload = "medium"
) -> SparkSession:
    """Returns the running session, else one on the server in `SPARK_REMOTE`, else a new one.

    A new one has the jars that it needs to read Delta and `addresses`, and suits `workload`.
    """
    _silence_query_logs()
    if running := SparkSession.getActiveSession():
        return running

    own = {name: str(to_str(value)) for name, value in settings.conf.items()}
    if not (remote := os.environ.get(ADDRESS_VARIABLE)):
        os.environ.pop(ADDRESS_VARIABLE, None)  # Spark would take an empty one for an address
        spark = _start(settings, own, addresses, workload)
    elif settings.master:
        raise ConfigError(f"both {ADDRESS_VARIABLE} and a master are set; keep one of them")
    else:
        spark = connect(remote, own)
    ship_package(spark)
    return spark


@contextmanager
def borrowed(spark: SparkSession) -> Iterator[None]:
    """Makes any session fit for nirboard's work, and gives it back with its own time zone."""
    _silence_query_logs()
    if jvm_of(spark) is None:
        ship_package(spark)
    with configured(spark, tuning.IN_UTC):
        yield


@contextmanager
def configured(spark: SparkSession, conf: Mapping[str, str]) -> Iterator[None]:
    """Changes a session's settings for a while, and then puts back those that it had."""
    found = {name: spark.conf.get(name, None) for name in conf}
    before = {name: value for name, value in found.items() if value != conf[name]}
    try:
        for name in before:
            spark.conf.set(name, conf[name])
        yield
    finally:
        with suppress(PySparkException, Py4JError, OSError):  # a session that has died keeps none
            for name, value in before.items():
                if value is None:
                    spark.conf.unset(name)
                else:
                    spark.conf.set(name, value)


def _silence_query_logs() -> None:
    for name in ("DataFrameQueryContextLogger", "SQLQueryContextLogger"):
        logging.getLogger(name).disabled = True  # they print failed queries, cells included
    logging.getLogger().addFilter(_is_no_interruption)


def _is_no_interruption(record: logging.LogRecord) -> bool:
    """Py4J logs a traceback for a Ctrl-C, and then raises it all the same."""
    return not (record.exc_info and record.exc_info[0] is KeyboardInterrupt)


def _start(
    settings: SparkSettings, own: tuning.Conf, addresses: Sequence[str], workload: tuning.Workload
) -> SparkSession:
    jvm = _jvm(tuning.at_launch(settings.master, own, workload))
    jars = _add_libraries(jvm, settings.jars, addresses)
    cores = jvm.Runtime.getRuntime().availableProcessors()  # unlike Python's, a container's share
    conf = tuning.for_session(
        dict(SparkConf().getAll()), own, cores=cores, jars=jars, workload=workload
    )
    with _starting(conf["spark.master"]):
        spark = SparkSession.builder.config(map=dict(conf)).getOrCreate()
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, lambda *_: _interrupt(spark))
    return spark


def _interrupt(spark: SparkSession) -> NoReturn:
    """Cancel the running jobs on Ctrl-C.

    PySpark's own handler does so over the connection that is waiting for them, which breaks it.
    Another thread has a connection of its own.
    """

    def cancel() -> None:
        with suppress(Py4JError, AttributeError):  # a session that has stopped has no jobs
            spark.sparkContext.cancelAllJobs()

    thread = threading.Thread(target=cancel, daemon=True)
    thread.start()
    thread.join(_SECONDS_TO_CANCEL)
    raise KeyboardInterrupt


def _jvm(conf: tuning.Conf) -> Any:
    """The JVM that spark-submit started, else a new one with `conf`."""
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    if "PYSPARK_GATEWAY_PORT" not in os.environ:
        java.check_java()
        if conf["spark.master"].startswith("local"):
            os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    with _starting(conf["spark.master"]):
        SparkContext._ensure_initialized(conf=SparkConf().setAll(list(conf.items())))
    # Leave the log level alone here: Spark would keep hold of a logger that it then replaces, and
    # `spark.log.level` would no longer reach the real one.
    return SparkContext._jvm


def _add_libraries(jvm: Any, folder: Path | None, addresses: Sequence[str]) -> list[Path]:
    """Gives the driver the jars that its Spark lacks. `spark.jars` comes too late for that."""
    needed = [java.delta()]
    if any(address.startswith("s3a:") for address in addresses):
        needed.append(java.s3(jvm.org.apache.hadoop.util.VersionInfo.getVersion()))
    loader = jvm.Thread.currentThread().getContextClassLoader()
    lacking = [library for library in needed if loader.getResource(library.proof) is None]
    jars = [jar for library in lacking for jar in java.jars_of(library, folder)]
    for jar in jars:
        loader.addURL(jvm.java.io.File(str(jar)).toURI().toURL())
    return jars


@contextmanager
def _starting(master: str) -> Iterator[None]:
    with tempfile.TemporaryFile() as output:
        try:
            with _redirected(output.fileno()):
                yield
        except (PySparkException, Py4JError) as error:
            # No log has been opened yet, so the JVM's words are safe to show.
            output.seek(0)
            said = f"{output.read().decode(errors='replace')}\n{error}".splitlines()
            cause = next((line for line in said if "Exception" in line or "Error" in line), error)
            raise SetupError(
                f"Spark did not start on {master}: {str(cause).lstrip(': ')}"
            ) from None


@contextmanager
def _redirected(descriptor: int) -> Iterator[None]:
    """The JVM keeps the output that it starts with, and would write into `--json`'s."""
    sys.stdout.flush()
    sys.stderr.flush()
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    try:
        for stream in saved:
            os.dup2(descriptor, stream)
        yield
    finally:
        for stream, original in saved.items():
            os.dup2(original, stream)
            os.close(original)
