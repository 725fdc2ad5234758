"""What a file that gave no session seems to be: a log, and of which format, or something else."""

import re
from pathlib import Path
from typing import Final

from nirboard.formats.containers.packing import open_bytes, without_compression
from nirboard.formats.containers.text import read_up_to
from nirboard.formats.records import Record

_LOOKED_AT: Final = 2**18

_REPLIES = re.compile(
    rb'"(assistant[\w./]*|messages|choices|completions?|conversations?|transcript|turns)\\?"'
)
_LOG_FIELDS = re.compile(
    rb'"(role|kind|sender|speaker|prompt|response|(session|trace|conversation)_?id)\\?"\s*:',
    re.IGNORECASE,
)

# Formats that are not read, by fields that only they have together.
_BY_FIELDS: Final = {
    "a ChatGPT export": {"mapping", "current_node"},
    "a Claude.ai export": {"chat_messages"},
    "a VS Code chat export": {"requests", "responderUsername"},
    "a Cline or Roo Code task": {"ts", "say"},
    "a Braintrust export": {"span_attributes", "root_span_id"},
    "a Weave export": {"op_name", "trace_id"},
    "a Helicone export": {"request_body", "response_body"},
    "a Jaeger export": {"traceID", "processes"},
    "a HAR capture": {"log"},
}
_BY_SUFFIX: Final = {
    suffix: name
    for name, suffixes in {
        "an archive": ".tar .tgz .tbz2 .txz .7z .rar .lz4 .snappy .br",
        "a workbook": ".xls .xlsb .ods .numbers",
        "an SQLite database": ".db .sqlite .sqlite3 .vscdb",
        "protobuf": ".pb .binpb .protobuf",
        "a table in Avro, ORC or Arrow": ".avro .orc .arrow .feather",
    }.items()
    for suffix in suffixes.split()
}
_TEXT_LOG = re.compile(r"\.log([.-][\d-]+)?$")


def holds_replies(path: Path) -> bool:
    """Whether a file's JSON seems to hold a model's replies."""
    return bool(_REPLIES.search(_start(path)))


def is_beside_the_logs(path: Path) -> bool:
    """Whether a file that no reader knows is JSON of another purpose, such as a manifest."""
    if not without_compression(path.name).endswith(".json"):
        return False
    start = _start(path)
    return not (_REPLIES.search(start) or _LOG_FIELDS.search(start))


def likely_format(record: Record) -> str | None:
    """Name the format of a record that no reader knows, if it is a well-known one."""
    return next((name for name, marks in _BY_FIELDS.items() if record.keys() >= marks), None)


def likely_log(path: Path) -> str | None:
    """Name the form of a skipped file if it could be a log. A README or a picture is none."""
    name = without_compression(path.name)
    if path.is_dir():
        return "a Delta table"
    if _TEXT_LOG.search(name) and path.is_file() and _LOG_FIELDS.search(_start(path)):
        return "text with JSON inside its lines"
    return _BY_SUFFIX.get(Path(name).suffix)


def _start(path: Path) -> bytes:
    with open_bytes(path) as stream:
        return read_up_to(stream, _LOOKED_AT)[0].replace(b"\0", b"")  # UTF-16 has them
