"""Reads rows of `sessions` that an earlier release wrote as this one would have written them.

A session whose text is erased is not scored again, so its row can outlive any number of releases.
"""

from typing import Final

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard.events import REPLAY, VERDICT_KINDS
from nirboard.signals import Session
from nirboard.spark.arrow import schema_of

SESSION: Final = schema_of(Session, times=["started", "ended"])

_BLANK: Final = Session(session="")
_LOGGED: Final = f"int(coalesce(verdict_source IN {VERDICT_KINDS}, false))"
_REPLAYED: Final = f"track != 'live' AND try_element_at(attributes, '{REPLAY}') IS NOT NULL"
_GRADED: Final = f"int({_LOGGED} = 1 OR {_REPLAYED} OR track = 'benchmark')"

#: What each column would have held, in SQL over an older row.
_RESTATED: Final = {
    "confirmed": "success",
    "has_any_verdict": "has_verdict",
    "success": f"success * {_LOGGED}",
    "graded_success": f"costed_success * {_LOGGED}",
    "has_verdict": _LOGGED,
    "has_grade": _GRADED,
    "graded_cost": f"cost * {_GRADED}",
    "attended": "1",
    "has_witness": "1",
    "attended_turns": "turns",
    "has_attended_turns": "has_person",
    "readable": "has_readable_person",
}


def in_present_terms(sessions: DataFrame) -> DataFrame:
    """Give every row every column. An older row has no tasks, and its words are no `success`."""
    stored = sessions.columns
    if missing := [field for field in SESSION if field.name not in stored]:
        sessions = sessions.withColumns({f.name: F.lit(None).cast(f.dataType) for f in missing})
    # In SQL, as a hundred `Column`s would take thousands of calls to the JVM on every read.
    return sessions.selectExpr(*map(_present_value, sessions.schema))


def in_former_terms(sessions: DataFrame) -> DataFrame:
    """Give columns the meanings that they had for a run made before there were tasks."""
    return sessions.withColumns(
        {
            "success": F.col("confirmed"),
            "has_verdict": F.col("has_any_verdict"),
            "has_readable_person": F.col("readable"),
        }
    )


def _present_value(field: T.StructField) -> str:
    name, kind = f"`{field.name}`", field.dataType.simpleString()
    if former := _RESTATED.get(field.name):
        return f"CAST(IF(confirmed IS NULL, {former}, {name}) AS {kind}) AS {name}"
    is_count = isinstance(field.dataType, T.NumericType) and getattr(_BLANK, field.name, None) == 0
    return f"coalesce({name}, CAST(0 AS {kind})) AS {name}" if is_count else name
