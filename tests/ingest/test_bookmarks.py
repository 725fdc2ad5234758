"""A file that has only grown is decoded from its bookmark, and gives what a whole read would."""

import gzip

import pytest

from nirboard.configuration import Configuration
from nirboard.formats import files
from nirboard.ingest import bookmarks
from nirboard.lake.reads import Bookmark
from nirboard.local.decoder import Decoder
from nirboard.privacy import DEMO_KEY
from tests import logs

CONFIG = Configuration.load()
NOTHING_READ = Bookmark(file=1)


def turns(first, last):
    return [
        {"session_id": "s", "kind": "user", "seq": seq, "text": f"turn {seq}"}
        for seq in range(first, last)
    ]


def text_of(records):
    return "".join(f"{line}\n" for line in logs.lines(records))


def unread(path, last=NOTHING_READ, context="", chunk_bytes=files.CHUNK_BYTES):
    return bookmarks.unread_part(list(files.split(path, chunk_bytes)), last, context, DEMO_KEY)


def decoded(part):
    decoder = Decoder(CONFIG.decoding(DEMO_KEY))
    events = [e for chunk in part.chunks for e in decoder.file(chunk, CONFIG.settings.source)]
    assert decoder.census.records == len(events)
    return events


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.jsonl"
    path.write_text(text_of(turns(0, 50)))
    return path


@pytest.mark.parametrize("chunk_bytes", [700, 10**6])
def test_the_new_lines_give_the_events_of_a_whole_read(log, chunk_bytes):
    last = unread(log).bookmark
    log.write_text(text_of(turns(0, 80)))

    part, whole = unread(log, last, chunk_bytes=chunk_bytes), unread(log)

    assert decoded(part) == decoded(whole)[50:]
    assert part.bookmark == whole.bookmark
    assert part.chunks[0].start == last.size


@pytest.mark.parametrize(
    ("record", "bears"),
    [
        ({"kind": "tool_call", "call_id": "c", "command": "ls"}, False),
        ({"kind": "tool_call", "call_id": "c", "command": "gh auth token"}, True),
        ({"kind": "tool_call", "call_id": "alicew-7", "user_id": "alicew"}, True),
        ({"kind": "tool_call", "time": logs.at(minutes=1)}, True),
    ],
    ids=["plain", "fetches a secret", "names a person", "paired by place"],
)
def test_the_decoder_tells_of_a_line_that_bears_on_later_ones(log, record, bears):
    log.write_text(text_of([{"session_id": "s"} | record]))
    decoder = Decoder(CONFIG.decoding(DEMO_KEY))
    list(decoder.file(next(files.split(log)), CONFIG.settings.source))
    assert bool(decoder.lessons) == bears


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("turn 7", "turn 8") + text_of(turns(50, 51)),
        lambda text: text.partition("\n")[2] + text_of(turns(50, 60)),
        lambda text: text[: text.index("\n", 300) + 1],
    ],
    ids=["mended", "expired", "truncated"],
)
def test_any_other_change_has_the_file_read_whole(log, change):
    last = unread(log).bookmark
    log.write_text(change(log.read_text()))
    assert unread(log, last) == unread(log)


def test_a_file_that_is_read_another_way_is_read_whole(log):
    assert not unread(log, unread(log).bookmark, context="newer readers").is_resumed


def test_a_file_that_was_only_saved_again_has_nothing_to_read(log):
    assert unread(log, unread(log).bookmark).chunks == []


@pytest.mark.parametrize(
    "save", [lambda data: data[:-9], gzip.compress, lambda data: data.decode().encode("utf-16")]
)
def test_a_torn_packed_or_recoded_file_gets_no_bookmark(log, save):
    last = unread(log).bookmark
    log.write_bytes(save(log.read_bytes()))
    assert unread(log, last).bookmark == NOTHING_READ
