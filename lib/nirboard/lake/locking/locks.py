"""One writer at a time: locks on this machine, and a lease in a lake that lies elsewhere."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from py4j.protocol import Py4JError
from pyspark.sql import SparkSession

from nirboard.errors import LakeError
from nirboard.lake.locking.lease import Lease
from nirboard.progress import Progress
from nirboard.spark.storage import Folder, jvm_of

_SECONDS_TO_DIE = 60


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Locks a folder against other processes, until the block or this process ends."""
    lock = FileLock(folder / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise LakeError(f"another nirboard is writing to {folder}; wait until it ends") from None
    except OSError as error:
        raise LakeError(f"cannot use {error.filename}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def locked_by_jvm(spark: SparkSession, folder: Path) -> Iterator[None]:
    """Has the driver's JVM lock the folder too, first waiting for that of an earlier run.

    A killed run's JVM lives on for a while and may still commit. Spark Connect takes no such lock.
    """
    if (jvm := jvm_of(spark)) is None:
        yield
        return
    file = jvm.java.io.RandomAccessFile(str(folder / ".jvm.lock"), "rw")
    try:
        deadline = time.monotonic() + _SECONDS_TO_DIE
        while file.getChannel().tryLock() is None:
            if time.monotonic() > deadline:
                raise LakeError(
                    f"the Java process of an earlier run still holds {folder / '.jvm.lock'}; "
                    "end it, and run again"
                )
            time.sleep(0.2)
        yield
    finally:
        with suppress(Py4JError, OSError):  # a JVM that has died holds nothing
            file.close()


def leased(
    spark: SparkSession, root: str | None, progress: Progress
) -> AbstractContextManager[None]:
    """Locks a lake against other machines, or warns that it cannot be locked.

    `root` is the lake's folder, or None if a catalog keeps that to itself.
    """
    if root is None or jvm_of(spark) is None:
        progress.warn(
            "this lake cannot be locked against other machines; have your scheduler start one "
            "run at a time"
        )
        return nullcontext()
    lease = Lease(Folder(spark, f"{root}/_lock"), root)
    return lease.held(waiting=progress.note, stop=spark.stop)
