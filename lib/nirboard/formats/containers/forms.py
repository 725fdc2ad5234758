"""Tells the kind of a file. Its content decides; its name only breaks a tie."""

import codecs
import re
from itertools import islice
from pathlib import Path

from nirboard.formats.containers import documents, lines
from nirboard.formats.containers.cells import find_header
from nirboard.formats.containers.chunks import Chunk, Form
from nirboard.formats.containers.text import open_bytes, open_utf8, read_up_to
from nirboard.formats.native import FIELDS, field_name

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_DELIMITED_SUFFIXES = (".csv", ".tsv")
LOG_SUFFIXES = (*_JSON_SUFFIXES, *_DELIMITED_SUFFIXES, ".parquet")

_PARQUET_MAGIC = b"PAR1"
# Zip and Excel, old Excel, Zstandard, bzip2, xz, and gzip within gzip.
_PACKED = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0|\x28\xb5\x2f\xfd|BZh\d1AY|\xfd7zXZ|\x1f\x8b")
_JSON = re.compile(rb"\s*(\{|\[\s*\{)")
_START_BYTES = 4096


def form_of(path: Path) -> Form:
    with open_bytes(path) as stream:
        start, _ = read_up_to(stream, _START_BYTES)
    if start.startswith(_PARQUET_MAGIC):
        return "parquet"
    if _PACKED.match(start):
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


def holds_records(path: Path) -> bool:
    """By name, so that a damaged log is rejected, not skipped; else by content."""
    if _is_named(path, LOG_SUFFIXES):
        return True
    with open_utf8(path) as stream:
        start = read_up_to(stream, _START_BYTES)[0].removeprefix(codecs.BOM_UTF8)
    return start.startswith(_PARQUET_MAGIC) or bool(_JSON.match(start)) or _has_native_header(path)


def _is_named(path: Path, suffixes: tuple[str, ...]) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(suffixes)


def _has_native_header(path: Path) -> bool:
    header = find_header(path, FIELDS)
    if header is None or (not header.names[0] and header.delimiter == "|"):  # a table in Markdown
        return False
    fields = set(map(field_name, header.names))
    return "kind" in fields and not fields.isdisjoint(("session_id", "request_id", "user_id"))
