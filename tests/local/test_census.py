"""What the gate judges, worked out without Spark."""

import gzip
import json
import random
from collections import Counter
from datetime import UTC, datetime

import pytest

from nirboard.config import ConfigFiles
from nirboard.events import Event
from nirboard.formats.assembly import assemble
from nirboard.formats.listing import find_logs
from nirboard.formats.reader import Reader
from nirboard.formats.records import passed_over
from nirboard.lake.reads import Read
from nirboard.local.census import Census
from nirboard.local.decoder import Decoding
from nirboard.local.memory import decode_files
from nirboard.pipeline.coverage import period_of
from nirboard.privacy import Key, RedactionRules
from tests import logs

SETTINGS = ConfigFiles().settings()
RULES = ConfigFiles().load(RedactionRules, "redaction.yaml")
DRIFTING = Reader(
    name="drifting",
    recognises=lambda record: "drift" in record,
    decode=lambda record: [passed_over(record["drift"])],
)


def read(path, scale=None):
    decoding = Decoding(Key(bytes(range(32))), RULES, "excerpts", [f"{__name__}:DRIFTING"])
    listing = find_logs([path])
    settings = SETTINGS.changed(source={"rating_scale": scale})
    return decode_files(listing.files, decoding, settings, listing.skipped)


def faults(path):
    return " ".join(read(path).census.faults(0.05))


def turns(count):
    noise = random.Random(1)
    return [{"session_id": "s", "kind": "user", "text": f"{noise.random()}"} for _ in range(count)]


def native(values):
    return [{"session_id": f"s{n}", "kind": "feedback", "value": v} for n, v in enumerate(values)]


def scores(name, values):
    score = {"source": "API", "name": name, "dataType": "NUMERIC"}
    return [score | {"id": f"r{n}", "traceId": f"t{n}", "value": v} for n, v in enumerate(values)]


def verdicts(decoded):
    return [event.value for event in decoded.events if event.kind == "feedback"]


def test_unknown_record_types_are_counted_by_name_and_are_no_loss(tmp_path):
    drift = [{"drift": name} for name in ("mood", "mood", "what a person typed")]
    census = read(logs.write(tmp_path / "log.jsonl", [*turns(1), *drift])).census
    assert census.passed_over == {"drifting mood": 2, "drifting (unnamed)": 1}
    assert census.is_sound(0)
    assert "drifting mood (2)" in census.remarks()[0]


def test_the_rest_of_a_torn_file_is_a_loss(tmp_path):
    packed = gzip.compress(logs.write(tmp_path / "whole", turns(2000)).read_bytes())
    (tmp_path / "log.jsonl.gz").write_bytes(packed[: len(packed) // 5])
    census = read(tmp_path / "log.jsonl.gz").census
    assert (census.rejected, census.records > 100, census.is_sound(0.05)) == (1, True, False)


def test_a_last_line_torn_by_its_writer_costs_one_record(tmp_path):
    assert not faults(logs.write(tmp_path / "log.jsonl", [*turns(50), '{"session_id": "s", "ki']))


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("chat.json", '{"mapping": {"a": {"role": "user"}}, "current_node": "a"}', "ChatGPT"),
        ("chat.json", '{"drift": "chat", "messages": []}', "release of drifting"),
        ("state.db", "SQLite format 3", "SQLite"),
        ("app.log", 'INFO got {"session_id": "s", "kind": "user"}', "JSON inside its lines"),
    ],
)
def test_a_file_that_gave_no_session_is_a_loss_however_few_its_lines(
    tmp_path, name, content, named
):
    logs.write(tmp_path / "log.jsonl", turns(100))
    (tmp_path / name).write_text(content)
    assert named in faults(tmp_path)


def test_what_lies_beside_logs_is_no_loss(tmp_path):
    logs.write(tmp_path / "log.jsonl", turns(2))
    for name in ("README.md", "LICENSE", "build.log"):
        (tmp_path / name).write_text("Some words.\n")
    (tmp_path / "manifest.json").write_text(json.dumps({"files": [1, 2]}, indent=2))
    assert read(tmp_path).census.is_sound(0)


@pytest.mark.parametrize(
    ("records", "scale", "expected"),
    [
        (native([1, -1, "+1"]), None, [1, 0, 1]),
        (native(["Good", "failed", "thumbs_down", True, "👍🏽"]), None, [1, 0, 0, 1, 1]),
        (native(["1/5", "4 stars", "9 out of 10"]), None, [0, 1, 1]),
        (native([1, 2, 3, 4, 5, "good", True]), "stars", [0, 0, None, 1, 1, 1, 1]),
        (native([0, 1, 10]), "0-10", [0, 0, 1]),
        (native([1, 0, -1]), "-1 to 1", [1, None, 0]),
        ([record | {"scale": "1-7"} for record in native([1, 7])], "thumbs", [0, 1]),
        (scores("csat", [1, 5]), None, [0, 1]),
        (scores("user-feedback", [1, 5]), "stars", [0, 1]),
        (scores("thumbs", [1, 0]), "stars", [1, 0]),
        (scores("user_rating", [1, 5]), "ignore", [None, None]),
    ],
)
def test_ratings_are_read_on_their_scale(tmp_path, records, scale, expected):
    decoded = read(logs.write(tmp_path / "log.jsonl", records), scale)
    assert (verdicts(decoded), decoded.census.is_sound(0)) == (expected, True)


@pytest.mark.parametrize(
    ("records", "scale"),
    [
        (native([1] * 99 + [5]), None),
        (native([1, 0, -1]), None),
        (native([1, 5, 9]), "stars"),
        (native(["good", "good", "dreadful"]), None),
        (scores("user-feedback", [1, 5]), None),
        (scores("user_rating", [1, 1]), None),
        (scores("csat", [4, 9]), None),
    ],
)
def test_no_rating_is_used_where_some_do_not_fit(tmp_path, records, scale):
    logs.write(tmp_path / "monday.jsonl", records[:-1])
    logs.write(tmp_path / "tuesday.jsonl", records[-1:])
    decoded = read(tmp_path, scale)
    assert verdicts(decoded) == []
    assert "No rating" in " ".join(decoded.census.faults(0.05))


def test_one_star_that_was_stored_as_a_thumb_yields_once_the_scale_is_set(tmp_path):
    log = logs.write(tmp_path / "log.jsonl", native([1]))
    stored: list[Event] = [*read(log, "stars").events, *read(log).events]
    assert [event.value for event in assemble(stored, [], {})] == [0]


def test_parts_that_were_counted_apart_add_up():
    whole = Census()
    for number in (0, -1):
        part = Census(records=2, rejections=Counter(torn=1))
        part.note_guess("thumbs", number)
        assert part.has_sound_ratings(0)
        whole.add(Census.from_json(part.to_json()))
    assert (whole.records, whole.rejected, whole.has_sound_ratings(0)) == (4, 2, False)


@pytest.mark.parametrize("simulated", [True, False])
def test_a_refused_read_knows_its_period_and_whether_it_is_simulated(tmp_path, simulated):
    turn = {"session_id": "s", "kind": "user", "text": "Hi", "attributes": {"simulated": simulated}}
    for day in (9, 3, 5):
        logs.write(tmp_path / f"{day}.jsonl", [turn | {"time": f"2026-03-0{day}T00:00:00Z"}, "{"])
    census = read(tmp_path).census
    held = Read(datetime.now(UTC), 1, "logs", None, 6, 3, census_json=census.to_json())
    assert (held.census.is_sound(0.05), held.census.is_simulated) == (False, simulated)
    assert [f"{end:%F}" for end in period_of([held])] == ["2026-03-03", "2026-03-09"]
