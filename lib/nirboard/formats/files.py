"""Log files of any kind: splitting them between tasks, and reading their records."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import orjson

from nirboard.config import SourceSettings
from nirboard.formats.containers import delimited, documents, lines
from nirboard.formats.containers.chunks import Chunk, Item
from nirboard.formats.containers.forms import LOG_SUFFIXES, form_of, refusal, unpacked
from nirboard.formats.containers.mapping import Mapping
from nirboard.formats.containers.packing import is_compressed, size_of
from nirboard.formats.containers.spelling import Spelling
from nirboard.formats.listing import Listing, find_logs, is_delta_table, is_glob
from nirboard.formats.neighbours import survey
from nirboard.formats.records import BESIDE, STAND_INS, Record

__all__ = [
    "CHUNK_BYTES", "LOG_SUFFIXES", "Chunk", "Item", "Listing", "check_settings", "find_logs",
    "is_delta_table", "is_glob", "opening", "read_records", "split", "split_all", "stored_name",
    "survey", "unpacked_size",
]  # fmt: skip

CHUNK_BYTES = 32 * 2**20
#: A compressed file is taken to hold this many times its size.
PACKING = 10

_OPENING_BYTES = 2**16


def check_settings(settings: SourceSettings) -> None:
    """Raises ConfigError now, rather than on an executor."""
    Mapping(settings)


def stored_name(path: str, settings: SourceSettings) -> str:
    """A path as tables and reports may hold it: without the user that `user_from` finds in it."""
    return Mapping(settings).without_user(path).encode(errors="replace").decode()


def unpacked_size(path: Path) -> int:
    """Guess how many bytes of records a file holds."""
    return size_of(path) * (PACKING if path.suffix == ".parquet" or is_compressed(path) else 1)


def split(path: Path, chunk_bytes: int = CHUNK_BYTES) -> Iterator[Chunk]:
    """Cut a file, or each of those in an archive, into parts that can be read apart."""
    for file in unpacked(path):
        yield from _split(file, chunk_bytes)


def _split(path: Path, chunk_bytes: int) -> Iterator[Chunk]:
    form, size = form_of(path), size_of(path)
    if form == "lines":
        yield from lines.split(path, chunk_bytes)
    elif form == "parquet":
        for start in range(0, size, chunk_bytes):
            yield Chunk(path, start, min(start + chunk_bytes, size), 1, form)
    else:
        yield Chunk.whole(path, form)


def split_all(logs: dict[Path, Record], chunk_bytes: int = CHUNK_BYTES) -> list[Chunk]:
    """Split the files of a `survey`. Each chunk carries what its file's neighbours say."""
    return [
        replace(chunk, beside=beside)
        for path, beside in logs.items()
        for chunk in (
            [Chunk.whole(path, "document")] if STAND_INS in beside else split(path, chunk_bytes)
        )
    ]


def read_records(chunk: Chunk, settings: SourceSettings) -> Iterator[Item]:
    mapping = Mapping(settings)
    if STAND_INS in chunk.beside:
        numbered = enumerate(chunk.beside[STAND_INS], 1)
        stand_ins = (Item(line, repr(record).encode(), record, {}) for line, record in numbered)
        return (mapping.apply(item, mapping.constants(chunk.path)) for item in stand_ins)
    spelling = Spelling(
        lambda: _mapped(Chunk.whole(chunk.path, chunk.form), mapping),
        is_text=chunk.form == "delimited",
    )
    items = map(spelling.settle, _mapped(chunk, mapping))
    if not chunk.beside:
        return items
    return (item._replace(mapped=item.mapped | {BESIDE: chunk.beside}) for item in items)


def opening(path: Path, settings: SourceSettings | None = None) -> bytes:
    """What a file is known by, since a copy has another path: its first record, however saved."""
    path = unpacked(path)[0]
    chunk = Chunk.whole(path, form_of(path))
    first = next(_mapped(chunk, Mapping(settings)) if settings else _items(chunk, []), None)
    if first is None:
        return b""
    first = first.members[0] if first.members else first
    try:
        return (orjson.dumps(first.record) if first.record else first.data)[:_OPENING_BYTES]
    except orjson.JSONEncodeError:
        return first.data[:_OPENING_BYTES]


def _mapped(chunk: Chunk, mapping: Mapping) -> Iterator[Item]:
    constants = mapping.constants(chunk.path)
    items = (mapping.apply(item, constants) for item in _items(chunk, mapping.columns))
    return map(mapping.unwrap, items) if chunk.form in ("delimited", "parquet") else items


def _items(chunk: Chunk, columns: list[str]) -> Iterator[Item]:
    match chunk.form:
        case "lines":
            return lines.read(chunk)
        case "document":
            return documents.read(chunk)
        case "delimited":
            return delimited.read(chunk, columns)
        case "parquet":
            from nirboard.formats.containers import parquet

            return parquet.read(chunk)
        case "packed":
            return iter([Item.faulty(1, b"%d" % chunk.stop, refusal(chunk.path))])
