"""Packed files give the records of the plain ones, or a refusal that says what they are."""

import bz2
import gzip
import io
import json
import lzma
import random
import tarfile
from datetime import datetime

import pytest
from openpyxl import Workbook

from nirboard.board.tables import read_file
from nirboard.config import ConfigFiles
from nirboard.errors import InputError
from nirboard.formats import files
from nirboard.formats.containers.packing import zipfile, zstd
from nirboard.formats.records import REST_UNREAD
from nirboard.local import memory
from nirboard.local.inspection import inspect_files

SOURCE = ConfigFiles().settings().source
NOISE = random.Random(1)
RECORDS = [{"session_id": "s", "kind": "user", "text": f"{NOISE.random()}"} for _ in range(300)]
LINES = "".join(f"{json.dumps(record)}\n" for record in RECORDS).encode()
COMPRESSIONS = {"gz": gzip, "zst": zstd, "bz2": bz2, "xz": lzma}


def items(path):
    chunks = files.split_all(files.survey(files.find_logs([path]).files))
    return [item for chunk in chunks for item in files.read_records(chunk, SOURCE)]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def tarred():
    content, entry = io.BytesIO(), tarfile.TarInfo("log.jsonl")
    entry.size = len(LINES)
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(LINES))
    return content.getvalue()


def workbook(path, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("suffix", COMPRESSIONS)
def test_a_compressed_file_is_read_whole_or_known_to_be_torn(tmp_path, suffix):
    packed, path = COMPRESSIONS[suffix].compress(LINES), tmp_path / f"log.jsonl.{suffix}"
    path.write_bytes(packed * 2)
    assert [item.record for item in items(tmp_path)] == RECORDS * 2
    path.write_bytes(packed[:-200])
    assert items(tmp_path)[-1].fault.endswith(REST_UNREAD)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD])
def test_an_archive_is_read_as_a_folder(tmp_path, method):
    members = {
        "../a.jsonl": LINES,
        "b/b.jsonl.gz": gzip.compress(LINES),
        "README.md": b"Words.",
        "__MACOSX/._a.jsonl": b"\0\5",
    }
    (tmp_path / "week.zip").write_bytes(zipped(members, method))
    assert [item.record for item in items(tmp_path)] == RECORDS * 2


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (tarred(), "tar archive"),
        (zipped({"a.jsonl": LINES})[:-30], "damaged"),
        (zipped({"inner.zip": zipped({"a.jsonl": LINES})}), "packed twice"),
        (b"\0\0\0\x40" + zstd.compress(LINES), "zstd"),
        (b"\0\0\0\x40\n\x3e\n\x17\n\x15\n\x0cservice.name\x12\x05\n\x03app", "protobuf"),
    ],
    ids=["tar", "torn zip", "nested", "collector zstd", "collector protobuf"],
)
def test_what_is_not_read_is_refused_whole_and_by_name(tmp_path, content, named):
    (tmp_path / "log").write_bytes(content)
    [item] = items(tmp_path / "log")
    assert named in item.fault


def test_the_limit_on_memory_counts_what_is_packed(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "MOST_BYTES", len(LINES) // 2)
    for name, content in {"a.zip": zipped({"a.jsonl": LINES}), "b": lzma.compress(LINES)}.items():
        assert len(content) < memory.MOST_BYTES
        (tmp_path / name).write_bytes(content)
        with pytest.raises(InputError, match="too large"):
            inspect_files([tmp_path / name])


def test_every_sheet_of_events_is_read_and_notes_are_not(tmp_path):
    head, at = ["Session ID", "Kind", "Time", "Text"], datetime.fromisoformat("2026-03-04T10:00")
    monday, tuesday = ([head, [7, "user", at, text]] for text in ("One, two", "Three\nfour"))
    workbook(tmp_path / "log.xlsx", About=[["Made", "today"], [1, 2]], A=monday, B=tuesday)
    assert [item.record for item in items(tmp_path)] == [
        {"session_id": "7", "kind": "user", "time": "2026-03-04 10:00:00", "text": text}
        for text in ("One, two", "Three\nfour")
    ]


def test_estimate_takes_the_one_sheet_that_has_its_columns(tmp_path):
    rows = [["model", "cost", "won"], ["a", 1.125, True], ["b", 2.25, False]]
    path = workbook(tmp_path / "one.xlsx", About=[["Notes"]], Data=rows)
    table = read_file(path, ["model"], ["cost", "won"])
    assert table.to_pydict() == {"model": ["a", "b"], "cost": [1.125, 2.25], "won": [1, 0]}
    with pytest.raises(InputError, match="May, Sept"):
        read_file(workbook(tmp_path / "two.xlsx", May=rows, Sept=rows), ["model"], ["cost"])
