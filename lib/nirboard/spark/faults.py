"""Turns Spark's errors, which quote the cell that they failed on, into a cause without text."""

import os
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark.errors import AnalysisException, PySparkException

from nirboard.errors import InputError, InternalError, SetupError

BatchFunction = Callable[[Iterator[pa.RecordBatch]], Iterator[pa.RecordBatch]]

_FROM_EXECUTOR = re.compile(r"<<(input|fault): (.*?)>>")
_CONDITION = re.compile(r"\[([A-Z][A-Z_]+(?:\.[A-Z_]+)?)\]")
_JAVA_CLASS = re.compile(r"Caused by: ((?:java|org|io)\.[\w.$]+)")
_BAD_VALUE = (
    "CAST_",
    "MALFORMED_",
    "CANNOT_PARSE_",
    "INVALID_",
    "DIVIDE_",
    "ARITHMETIC_",
    "USER_RAISED_",
)
_NO_DELTA = re.compile(
    r"\[(DATA_SOURCE_NOT_FOUND\] [^\n]* source: delta\b|DELTA_CONFIGURE_SPARK_SESSION_)"
)


def discreet(function: BatchFunction) -> BatchFunction:
    """Wraps a function for executors so that its failures say only what went wrong, and where.

    No value then reaches Spark's UI or logs.
    """

    def run(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        try:
            yield from function(batches)
        except OSError as error:
            cause = f"input: an executor could not read {error.filename}: {error.strerror}"
            raise RuntimeError(f"<<{cause}>>") from None
        except Exception as error:  # noqa: BLE001
            frame = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"fault: {type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
            raise RuntimeError(f"<<{cause}>>") from None

    return run


@contextmanager
def scrubbed(doing: str) -> Iterator[None]:
    """Replaces an error from Spark with one that names its cause and quotes no cell.

    Spark Connect's errors, gRPC's included, reach Python as kinds of `PySparkException`.
    """
    try:
        yield
    except (PySparkException, Py4JError) as error:
        raise _without_text(error, doing) from (error if os.environ.get("NIRBOARD_DEBUG") else None)


def _without_text(error: Exception, doing: str) -> Exception:
    message = str(error)
    if relayed := next((m for m in _FROM_EXECUTOR.finditer(message) if "{" not in m[2]), None):
        return (InputError if relayed[1] == "input" else InternalError)(f"{doing}: {relayed[2]}")
    if _NO_DELTA.search(message):
        return SetupError(
            f"{doing}: this Spark lacks Delta Lake; start it with Delta's jars, SQL extension "
            "and catalog"
        )
    if "StatusCode.UNAVAILABLE" in message:
        return SetupError(f"{doing}: the Spark Connect server no longer answers; run again")
    if isinstance(error, AnalysisException):  # raised before any row is read
        return InputError(f"{doing}: {message.strip().splitlines()[0].split(' SQLSTATE')[0]}")
    if "No space left on device" in message:
        return InputError(f"{doing}: no space left on the device")
    condition = _CONDITION.search(message)
    if condition and condition[1].startswith(_BAD_VALUE):
        return InputError(
            f"{doing}: an SQL expression failed on a row with {condition[1]} (the value is not "
            "shown); use try_cast or another try_ function in --where and source.columns"
        )
    if condition and condition[1].startswith("FAILED_READ_FILE"):
        return InputError(f"{doing}: a file of the table is missing or damaged ({condition[1]})")
    java_class = _JAVA_CLASS.search(message)
    cause = condition or java_class
    return InternalError(
        f"{doing}: Spark failed with {cause[1] if cause else type(error).__name__}"
    )
