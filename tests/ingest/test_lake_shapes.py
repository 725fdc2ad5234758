"""Imitations of the tables that gateways and tracers write, read through Spark with no mapping.

That each shape's rows give the right sessions is tested without Spark, beside its reader.
"""

import json

import pytest
from pyspark.sql import functions as F

from nirboard.configuration import Configuration
from nirboard.events import IGNORED
from nirboard.ingest.decode import table_events
from nirboard.local.decoder import Decoder, RawRow
from nirboard.privacy import Key
from tests import logs
from tests.command import lake_of, nirboard
from tests.formats.requests import shapes as requests
from tests.formats.spans import shapes as spans

DECODING = Configuration.load().decoding(Key(b"a key for the tests of lake shapes"))
THUMB = [spans.Revision(spans.CONVERSATIONS[0], good=True)]
TABLES = {shape.__name__: shape(requests.examples()) for shape in requests.LAKE_SHAPES} | {
    f"{name}-{number}": rows
    for name, shape in spans.SHAPES.items()
    for number, rows in enumerate(shape(spans.CONVERSATIONS, THUMB))
}


def table(spark, folder, rows):
    """With an inferred schema, as a first load would have it: structs, and JSON in strings."""
    return spark.read.json(str(logs.write(folder / "rows.jsonl", rows)))


def essentials(events):
    stored = (event for event in events if event.kind != IGNORED)
    return sorted(repr((e.id, e.kind, e.thread, e.text, e.output_tokens, e.value)) for e in stored)


def decoded_in_python(rows):
    decoder = Decoder(DECODING)
    lines = [json.dumps(row).encode() for row in rows]
    return list(decoder.rows((RawRow(line, line=0) for line in lines), source=""))


@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_the_events_of_its_rows(spark, settings, tmp_path, name):
    frame = table(spark, tmp_path, TABLES[name])
    found = table_events(frame, name, settings.source, DECODING).collect()
    assert "rejected" not in {event.kind for event in found}
    assert essentials(found) == essentials(decoded_in_python(TABLES[name]))


def test_kafka_values_give_the_events_of_their_records(spark, settings):
    rows = requests.litellm_payloads(requests.examples())
    values = [json.dumps(row).encode() for row in rows] + [None]
    bronze = spark.createDataFrame(
        [(None, value, "llm", 0, offset) for offset, value in enumerate(values)],
        "key binary, value binary, topic string, partition int, offset long",
    )
    found = table_events(bronze, "bronze", settings.source, DECODING).collect()
    assert essentials(found) == essentials(decoded_in_python(rows))


@pytest.mark.thorough
def test_a_rating_in_a_second_table_counts_when_it_comes_and_when_it_is_edited(spark, tmp_path):
    conversation, home = requests.examples()[3], tmp_path / "home"
    calls = table(spark, tmp_path, requests.databricks_serving([conversation]))
    typed = calls.withColumn("request_time", F.to_timestamp("request_time"))
    typed.write.format("delta").save(str(tmp_path / "calls"))

    def success_after_reading(name):
        nirboard("prepare", tmp_path / name, "--home", home)
        nirboard("signals", "--home", home)
        [session] = lake_of(spark, home).collect("sessions")
        return session["success"], session["verdict_source"]

    assert success_after_reading("calls") == (0, None)
    for minute, good in ((60, True), (61, False)):
        rating = table(spark, tmp_path, [requests.rating(conversation, good, minute=minute)])
        rating.write.format("delta").mode("append").save(str(tmp_path / "ratings"))
        assert success_after_reading("ratings") == (good, "feedback")
