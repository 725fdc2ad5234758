"""Watches the stage that Spark is running, to say how far it is and how long it has left."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Final

from py4j.protocol import Py4JError
from pyspark.sql import SparkSession

from nirboard.progress import PaceListener, StepPace
from nirboard.spark.storage import jvm_of

_SECONDS_BETWEEN_LOOKS: Final = 2.0
#: A stage that is over sooner says nothing.
_LONG_SECONDS: Final = 10.0


class Pacer:
    """Turns counts of finished tasks into a pace. A step's long stages are its passes."""

    def __init__(self) -> None:
        self._started: dict[int, float] = {}
        self._finished: dict[int, tuple[int, float]] = {}  # so many tasks, first seen at that time
        self._passes: dict[int, int] = {}

    def look(self, stage: int, done: int, tasks: int, now: float) -> StepPace | None:
        """Note a stage's tasks. It has no pace until it has run long, and finished one."""
        started = self._started.setdefault(stage, now)
        if self._finished.get(stage, (None,))[0] != done:
            self._finished[stage] = done, now
        if now - started < _LONG_SECONDS or not 0 < done < tasks:
            return None
        # From the last task to finish, or the estimate would grow while the next one runs.
        whole = (self._finished[stage][1] - started) * tasks / done
        number = self._passes.setdefault(stage, len(self._passes) + 1)
        return StepPace(number, done / tasks, max(started + whole - now, 0.0))


@contextmanager
def paced(spark: SparkSession, tell: PaceListener | None) -> Iterator[None]:
    """Tell the pace every few seconds. A Spark Connect client cannot see its stages."""
    if tell is None or jvm_of(spark) is None:
        yield
        return
    is_over = Event()
    Thread(target=_watch, args=[spark, tell, is_over], daemon=True).start()
    try:
        yield
    finally:
        is_over.set()


def _watch(spark: SparkSession, tell: PaceListener, is_over: Event) -> None:
    pacer = Pacer()
    with suppress(Py4JError, AttributeError):  # the step's own error will say that Spark died
        while not is_over.wait(_SECONDS_BETWEEN_LOOKS):
            tracker = spark.sparkContext.statusTracker()
            stages = filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds()))
            now = time.monotonic()
            paces = [pacer.look(s.stageId, s.numCompletedTasks, s.numTasks, now) for s in stages]
            if not is_over.is_set():
                tell(next(filter(None, paces), None))
