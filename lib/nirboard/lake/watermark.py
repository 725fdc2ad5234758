"""Notes the batch up to which every event is scored, so that the next scoring can start there.

The mark holds a digest of the rules and of the files that it speaks for. Whatever changes one of
those voids it, so no writer has to know of it, and a kill cannot leave one that is false.
"""

from typing import Final

from pyspark.sql import functions as F

from nirboard import identity
from nirboard.lake.tables import Lake, Table

_PROPERTY: Final = "nirboard.scored"  # of `work`
_BESIDE_EVENTS: Final[tuple[Table, ...]] = ("links", "sessions", "labels")


def scored_until(lake: Lake, rules: str) -> int | None:
    """Return the marked batch, if all that has happened since is that later ones were added."""
    if not lake.exists("work") or (work := lake.detail("work")).numFiles:
        return None
    mark = work.properties.get(_PROPERTY, "")
    batch = mark.partition(":")[0]
    return int(batch) if batch and mark == _mark(lake, rules, int(batch)) else None


def mark_scored(lake: Lake, rules: str) -> None:
    """Note that all of the lake's events are scored under these rules."""
    mark = _mark(lake, rules, newest_batch(lake))
    if lake.detail("work").properties.get(_PROPERTY) != mark:
        lake.set_properties("work", {_PROPERTY: mark})


def newest_batch(lake: Lake) -> int:
    """Return the last batch that holds any row, or 0."""
    return lake.read("events").agg(F.max("batch")).collect()[0][0] or 0


def _mark(lake: Lake, rules: str, batch: int) -> str:
    scored = lake.read("events").where(F.col("batch") <= batch)
    tables = [scored, *map(lake.read, filter(lake.exists, _BESIDE_EVENTS))]
    return f"{batch}:{identity.digest(rules, [sorted(table.inputFiles()) for table in tables])}"
