import pytest
from chispa import assert_df_equality
from pyspark.sql import functions as F

from nirboard.config import ConfigFiles
from nirboard.errors import ConfigError, InputError
from nirboard.events import IGNORED
from nirboard.formats import files
from nirboard.formats.records import UNDECODABLE
from nirboard.ingest.decode import file_events, table_events
from nirboard.ingest.storing.copies import copies_in, unseen
from nirboard.local.decoder import Decoding
from nirboard.privacy import Key, RedactionRules
from nirboard.spark.faults import scrubbed
from tests import logs

RULES = ConfigFiles().load(RedactionRules, "redaction.yaml")
DECODING = Decoding(Key(b"a key for the tests of sources"), RULES, "excerpts")
RECORDS = [
    {"kind": "user", "session_id": "s", "time": "2026-03-02T00:00:00.000123Z", "text": "[1]"},
    {"kind": "tool_call", "session_id": "s", "seq": 2**60 + 1, "arguments": {"path": "a.py"}},
    {"kind": "outcome", "session_id": "s", "value": 1, "attributes": {"team": "web"}},
]
COLUMNS = (
    "kind string, session_id string, time timestamp, seq long, text string, value int, "
    "arguments struct<path: string>, attributes map<string, string>"
)


@pytest.fixture
def decode(settings):
    def decode(rows, **changes):
        events = table_events(rows, "raw", settings.source.model_copy(update=changes), DECODING)
        return events.where(F.col("kind") != IGNORED)

    return decode


def from_files(spark, *paths, chunk_bytes=50):
    chunks = [chunk for path in paths for chunk in files.split(path, chunk_bytes)]
    events = file_events(spark, chunks, ConfigFiles().settings().source, DECODING)
    return events.where(F.col("kind") != IGNORED)


def payloads(spark, records):
    return spark.createDataFrame([(line,) for line in logs.lines(records)], "payload string")


SHAPES = {
    "string": ["payload", "'ignored' AS kind"],
    "binary": ["CAST(payload AS BINARY) AS Payload"],
    "variant": ["parse_json(payload) AS payload"],
    "struct": [f"from_json(payload, '{COLUMNS}') AS payload"],
    "columns": [f"inline(array(from_json(payload, '{COLUMNS}')))", "1 AS `gen_ai.request.model`"],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_table_gives_the_files_events(spark, decode, tmp_path, shape):
    def comparable(events):
        return events.drop("source", "line", "hints", "origin", "revision").withColumn(
            "attributes", F.to_json("attributes")
        )

    table = decode(payloads(spark, RECORDS).selectExpr(*SHAPES[shape]))
    file = from_files(spark, logs.write(tmp_path / "log.jsonl", RECORDS))
    assert_df_equality(comparable(table), comparable(file), ignore_row_order=True)


def test_rows_are_filtered_then_mapped_and_ordered(spark, decode):
    rows = spark.createDataFrame(
        [("user", {"s": "a"}, "eu", 7), ("user", {"s": "b"}, "us", 8)],
        "role string, tags map<string, string>, region string, offset int",
    )
    columns = {"kind": "role", "session_id": "tags['s']"}
    events = decode(rows, where="region = 'eu'", columns=columns, order="offset")
    assert [(e.kind, e.session_id, e.line) for e in events.collect()] == [("user", "a", 7)]


def test_a_tombstone_is_no_record_and_a_bad_row_spares_its_neighbours(spark, decode):
    values = [None, b"\x1f\x8b\x08", b'{"kind": "user", "session_id": "\xff"}', b'{"kind": "us']
    values.append(b'{"kind": "user", "session_id": "a"}')
    rows = spark.createDataFrame([(value,) for value in values], "value binary")
    found = [(event.kind, event.reason) for event in decode(rows, payload="value").collect()]
    assert found == [
        ("rejected", "compressed or framed, not JSON"),
        ("rejected", UNDECODABLE),
        ("rejected", "not valid JSON"),
        ("user", None),
    ]


def test_a_wrong_mapping_is_explained(spark, decode):
    rows = spark.createDataFrame([("x",)], "body string")
    with pytest.raises(ConfigError, match="did you mean session_id"):
        decode(rows, payload="body", columns={"sesion_id": "body"})
    with pytest.raises(ConfigError, match=r"source\.order is a string"):
        decode(rows, payload="body", order="body")


@pytest.mark.parametrize(
    ("where", "says"),
    [
        ("CAST(payload AS INT) > 1", "CAST_INVALID_INPUT.*try_cast"),
        ("parse_json(payload) IS NOT NULL", "MALFORMED_RECORD"),
        ("raise_error(payload) IS NULL", "USER_RAISED_EXCEPTION"),
        ("paylod = 1", "`paylod` cannot be resolved.*payload"),
        ("payload ==", "Syntax error"),
    ],
)
def test_a_teams_sql_fails_without_quoting_a_cell(spark, decode, capfd, where, says):
    with pytest.raises(InputError, match=says) as raised, scrubbed("Reading"):
        decode(payloads(spark, ["private words"]), where=where).collect()
    assert "private" not in f"{raised.value} {capfd.readouterr()}"


def test_a_file_that_executors_cannot_open_is_named(spark, tmp_path):
    events = from_files(spark, logs.write(tmp_path / "gone.jsonl", RECORDS))
    (tmp_path / "gone.jsonl").unlink()
    with pytest.raises(InputError, match=r"could not read .*gone\.jsonl"), scrubbed("Reading"):
        events.collect()


def test_identical_lines_recur_within_a_file_but_not_across_copies(spark, tmp_path):
    again = {"kind": "user", "session_id": "s", "text": "continue"}
    resent = again | {"text": "delivered twice", "seq": 1}
    records = [again, resent, again, resent, again]
    original, copy = (logs.write(tmp_path / name, records) for name in "ab")
    grown = logs.write(tmp_path / "c", [*records, again])

    def copies(*paths):
        return copies_in(from_files(spark, *paths).withColumn("is_picked", F.lit(True)))

    stored = unseen(copies(original, copy), None, 1).withColumn("aliases", F.array(F.lit(0)))
    added = unseen(copies(grown), stored, 2).collect()

    found = sorted((event.line, len(event.holders)) for event in stored.collect())
    assert found == [(1, 2), (2, 2), (3, 2), (5, 2)]
    assert [event.line for event in added] == [6]


def test_the_key_is_in_no_plan(spark, decode):
    plan = decode(payloads(spark, RECORDS))._jdf.queryExecution().toString()
    assert "MapInArrow" in plan
    assert "key for the tests" not in plan
