"""Tells the kind of a file. Its content decides; its name only breaks a tie."""

import codecs
import re
from itertools import islice
from pathlib import Path

from nirboard.formats.containers import documents, lines
from nirboard.formats.containers.cells import find_header
from nirboard.formats.containers.chunks import Chunk, Form
from nirboard.formats.containers.packing import (
    ARCHIVE_SUFFIXES,
    decompressor,
    members,
    open_bytes,
    without_compression,
)
from nirboard.formats.containers.text import open_utf8, read_up_to
from nirboard.formats.native import FIELDS, field_name

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_DELIMITED_SUFFIXES = (".csv", ".tsv")
LOG_SUFFIXES = (*_JSON_SUFFIXES, *_DELIMITED_SUFFIXES, ".parquet")

_PARQUET_MAGIC = b"PAR1"
_COLLECTOR = "in the OpenTelemetry Collector's file exporter"
#: How files start that are not read, and what to do about each.
_REFUSALS = {
    rb"PK\x03\x04": "a zip archive or a workbook that holds no logs, or is damaged, encrypted, "
    "packed twice or, as a workbook, over 256 MiB; unpack it, or save it as CSV",
    rb"\xd0\xcf\x11\xe0": "an old or encrypted workbook; save it as xlsx or CSV",
    rb".{257}ustar(\x0000|  \x00)": "a tar archive; unpack it, or pack the files as zip",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive; unpack it, or pack the files as zip",
    rb"SQLite format 3\0": "an SQLite database; export its sessions as JSON",
    rb"[\0-\x03]...\x28\xb5\x2f\xfd": "messages that are each compressed with zstd; "
    f"turn off `compression` {_COLLECTOR}",
    rb"([\0-\x03]...)?\n[\x80-\xff]{0,4}[\x01-\x7f]\n[\x80-\xff]{0,4}[\x01-\x7f]\n.{1,3}\n"
    rb"[\x01-\x7f][a-z._]+\x12": f"OTLP in protobuf; set `format: json` {_COLLECTOR}",
}
_JSON = re.compile(rb"\s*(\{|\[\s*\{)")
_START_BYTES = 4096


def form_of(path: Path) -> Form:
    with open_bytes(path) as stream:
        start, _ = read_up_to(stream, _START_BYTES)
    if start.startswith(_PARQUET_MAGIC):
        return "parquet"
    if _refusal(start):
        return "packed"
    if documents.is_document(lines.read_lines(Chunk.whole(path, "lines"))):
        return "document"
    first = [line.data for line in islice(lines.read_lines(Chunk.whole(path, "lines")), 3)]
    if not first or _JSON.match(first[0]):
        return "lines"
    if _is_named(path, _DELIMITED_SUFFIXES) or _has_native_header(path):
        return "delimited"
    may_be_json = _is_named(path, _JSON_SUFFIXES) or any(map(_JSON.match, first))
    return "delimited" if not may_be_json and find_header(path, FIELDS) else "lines"


def refusal(path: Path) -> str:
    """Say what a file of the form `packed` is, and what to do with it."""
    with open_bytes(path) as stream:
        return _refusal(read_up_to(stream, _START_BYTES)[0]) or "changed while it was read"


def _refusal(start: bytes) -> str | None:
    if decompressor(start):
        return "compressed twice; unpack it once"
    return next(
        (why for magic, why in _REFUSALS.items() if re.match(magic, start, re.DOTALL)), None
    )


def unpacked(path: Path) -> list[Path]:
    """The files in an archive that hold records, or are refused. Any other file stands for itself.

    Where some sheets of a workbook hold native events, the others are taken for notes.
    """
    inside = [
        member
        for member in members(path)
        if not any(part.startswith((".", "__MACOSX")) for part in member.relative_to(path).parts)
        and (holds_records(member) or form_of(member) == "packed")
    ]
    if _is_named(path, (".xlsx", ".xlsm")):
        inside = list(filter(_has_native_header, inside)) or inside
    return sorted(inside) or [path]


def holds_records(path: Path) -> bool:
    """By name, so that a damaged log is rejected, not skipped; else by content."""
    if _is_named(path, (*LOG_SUFFIXES, *ARCHIVE_SUFFIXES)):
        return True
    with open_utf8(path) as stream:
        start = read_up_to(stream, _START_BYTES)[0].removeprefix(codecs.BOM_UTF8)
    return start.startswith(_PARQUET_MAGIC) or bool(_JSON.match(start)) or _has_native_header(path)


def _is_named(path: Path, suffixes: tuple[str, ...]) -> bool:
    return without_compression(path.name).endswith(suffixes)


def _has_native_header(path: Path) -> bool:
    header = find_header(path, FIELDS)
    if header is None or (not header.names[0] and header.delimiter == "|"):  # a table in Markdown
        return False
    fields = set(map(field_name, header.names))
    return "kind" in fields and not fields.isdisjoint(("session_id", "request_id", "user_id"))
