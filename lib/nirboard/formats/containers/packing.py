"""Compressed files, zip archives and workbooks.

A file in an archive is named as if the archive were a folder, `week.zip/monday.jsonl`, and so is
a sheet, `book.xlsx/Events.csv`. Nothing is unpacked to disk.
"""

import bz2
import csv
import gzip
import io
import lzma
import os
import re
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import Any, Final, NamedTuple

from nirboard.formats.records import REST_UNREAD

if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile

UNPACKING_FAULTS: Final = (
    EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile,
)  # fmt: skip
TORN_PACKING: Final = f"the compressed file is cut short or damaged from here on; {REST_UNREAD}"

COMPRESSION_SUFFIXES: Final = (".gz", ".zst", ".zstd", ".bz2", ".xz")
ARCHIVE_SUFFIXES: Final = (".zip", ".eval", ".xlsx", ".xlsm")
ZIP_MAGIC: Final = b"PK\x03\x04"
LARGEST_WORKBOOK: Final = 256 * 2**20

_MAGIC_BYTES: Final = 10
_COMPRESSIONS: Final[dict[bytes, Callable[..., Any]]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
# With any other method, `zipfile` unpacks a few bytes to any size at once.
_ZIP_METHODS: Final = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_SIP_BYTES: Final = 4096


class _Member(NamedTuple):
    size: int
    open: Callable[[], Any]


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedIOBase]:
    """Open the bytes of a file, or of one in an archive, decompressed if they are compressed."""
    with ExitStack() as stack:
        file = stack.enter_context(_open(path))
        unpack = decompressor(_magic(path))
        yield stack.enter_context(unpack(file)) if unpack else file


def decompressor(start: bytes) -> Callable[..., Any] | None:
    """The library's `open` for content that starts so, if it is compressed."""
    return next((open_ for magic, open_ in _COMPRESSIONS.items() if re.match(magic, start)), None)


def is_compressed(path: Path) -> bool:
    return decompressor(_magic(path)) is not None


def members(path: Path) -> list[Path]:
    """The files of a zip archive or the sheets of a workbook; none if it cannot be read whole."""
    if not path.is_file() or not _magic(path).startswith(ZIP_MAGIC):
        return []
    return list(_index(path, version(path)))


def size_of(path: Path) -> int:
    """The size of a file, or the size that one in an archive would have outside it."""
    member = _member(path)
    return member.size if member else path.stat().st_size


def version(path: Path) -> tuple[int, int, int]:
    """What changes with a file. A copy that keeps its size and times moves the change time."""
    status = os.stat(_archive_of(path) or path)  # noqa: PTH116
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def without_compression(name: str) -> str:
    """A file's name in lower case, as it would be once decompressed."""
    stem, dot, suffix = name.lower().rpartition(".")
    return stem if dot + suffix in COMPRESSION_SUFFIXES else name.lower()


def _open(path: Path) -> Any:
    member = _member(path)
    return member.open() if member else path.open("rb")


def _magic(path: Path) -> bytes:
    with _open(path) as file:
        try:
            return bytes(file.read(_MAGIC_BYTES))
        except UNPACKING_FAULTS:  # whoever reads on will report it
            return b""


def _archive_of(path: Path) -> Path | None:
    return None if path.exists() else next(filter(Path.is_file, path.parents), None)


def _member(path: Path) -> _Member | None:
    archive = _archive_of(path)
    return _index(archive, version(archive)).get(path) if archive else None


@lru_cache(2)
def _index(path: Path, _version: tuple[int, ...]) -> Mapping[Path, _Member]:
    try:
        archive = zipfile.ZipFile(path)
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        for entry in entries:
            archive.open(entry).close()  # raises if it is encrypted, or its header is damaged
        if any(entry.compress_type not in _ZIP_METHODS for entry in entries):
            return {}
        if "xl/workbook.xml" in archive.namelist():
            is_small = sum(entry.file_size for entry in entries) <= LARGEST_WORKBOOK
            return _sheets(path) if is_small else {}
    except Exception:  # noqa: BLE001
        return {}  # on a damaged file, both libraries raise errors of many kinds
    return {
        _within(path, entry.filename): _Member(entry.file_size, partial(_unzip, archive, entry))
        for entry in entries
    }


def _within(archive: Path, name: str) -> Path:
    parts = PurePosixPath(name.replace("\\", "/").lstrip("/")).parts
    return archive.joinpath(*("_" if part == ".." else part for part in parts))


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Any:
    stream = archive.open(entry)
    is_zstd = entry.compress_type == zipfile.ZIP_ZSTANDARD
    return io.BufferedReader(_Sipped(stream)) if is_zstd else stream


class _Sipped(io.RawIOBase):
    """Asks for little at a time, since `zipfile` unpacks all the Zstandard that it has read."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(min(len(buffer), _SIP_BYTES))
        buffer[: len(data)] = data
        return len(data)


def _sheets(path: Path) -> dict[Path, _Member]:
    """Each visible sheet that holds anything, as CSV. A formula gives the value last saved."""
    from openpyxl import load_workbook

    sheets, room = {}, LARGEST_WORKBOOK
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            content = _as_csv(sheet, room) if sheet.sheet_state == "visible" else b""
            room -= len(content)
            if content.strip(b',"\r\n'):
                name = _within(path, f"{sheet.title}.csv")
                sheets[name] = _Member(len(content), partial(io.BytesIO, content))
    return sheets


def _as_csv(sheet: Any, room: int) -> bytes:
    sheet.reset_dimensions()  # some writers state them wrongly, which would cut rows off
    text = io.StringIO()
    writer = csv.writer(text)
    for row in sheet.iter_rows(values_only=True):
        room -= sum(len(cell) for cell in row if isinstance(cell, str)) + len(row)
        if room < 0:
            raise OverflowError
        writer.writerow(row)
    return text.getvalue().encode(errors="replace")
