"""However a log was saved, it gives the events of the clean JSON Lines file, with their ids."""

import codecs
import csv
import gzip
import io
import json
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nirboard.config import ConfigFiles
from nirboard.errors import ConfigError
from nirboard.formats import files
from nirboard.formats.containers import documents
from nirboard.formats.records import TOO_DENSE, UNDECODABLE
from nirboard.local.decoder import Decoder, Decoding
from nirboard.privacy import Key, RedactionRules

RULES = ConfigFiles().load(RedactionRules, "redaction.yaml")
DECODER = Decoder(Decoding(Key(b"a key for the containers' tests"), RULES, "excerpts"))
SOURCE = ConfigFiles().settings().source

RECORDS = [
    {"kind": "user", "time": "2026-03-02T12:00:00", "text": 'Café, "now";\nplease'},
    {"kind": "tool_call", "time": "2026-03-02T12:00:05", "arguments": {"b": 1, "a": "x"}},
    {"kind": "tool_result", "time": "2026-03-02T12:00:06", "exit_code": 2, "is_error": True},
    {"kind": "assistant", "time": "2026-03-14T08:30:00", "input_tokens": 12000, "cost_usd": 1.125},
    {"kind": "assistant", "time": "2026-03-14T08:31:00", "input_tokens": 1234, "cost_usd": 0.5},
]
RECORDS = [{"session_id": "007", **record} for record in RECORDS]
COLUMNS = list(dict.fromkeys(name for record in RECORDS for name in record))
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
PRETTY = json.dumps(RECORDS, indent=2, ensure_ascii=False)


def table(*, header=COLUMNS, blank="", spell=None, **dialect):
    def cell(name, value):
        if value is not None and name in (spell or {}):
            return spell[name](value)
        return blank if value is None else json.dumps(value) if name == "arguments" else value

    text = io.StringIO()
    rows = [[cell(name, record.get(name)) for name in COLUMNS] for record in RECORDS]
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows([header, *rows])
    return text.getvalue()


def timed(spelling):
    return table(spell={"time": lambda time: datetime.fromisoformat(time).strftime(spelling)})


def serial(time):
    return 25569 + datetime.fromisoformat(f"{time}Z").timestamp() / 86400


def european(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


def parquet(columns=None, **options):
    if columns is None:
        columns = {name: [record.get(name) for record in RECORDS] for name in COLUMNS}
        times = map(datetime.fromisoformat, columns["time"])
        columns["time"] = pa.array(times, pa.timestamp("ns"))
        columns["cost_usd"] = [cost and Decimal(str(cost)) for cost in columns["cost_usd"]]
    data = io.BytesIO()
    pq.write_table(pa.table(columns), data, **options)
    return data.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="log", chunk_bytes=files.CHUNK_BYTES, **source):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        chunks, settings = files.split(path, chunk_bytes), SOURCE.model_copy(update=source)
        return [event for chunk in chunks for event in DECODER.file(chunk, settings)]

    return read


def unplaced(events):
    return [replace(event, source=None, line=None, part=0) for event in events]


def faults(events):
    return [(event.line, event.reason) for event in events if event.kind == "rejected"]


TEXTS = {
    "lines": LINES,
    "compact": json.dumps(RECORDS),
    "pretty": PRETTY,
    "csv": table(),
}
SAVED = {
    "one-item-a-line": "[\n" + ",\n".join(LINES.splitlines()) + "\n]",
    "arrays-on-lines": f"{json.dumps(RECORDS[:2])}\n{json.dumps(RECORDS[2:])}\n",
    "documents-in-a-row": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "remarks": f"```json\n// exported by hand\n{PRETTY}\n```\n",
    "old-mac-lines": LINES.replace("\n", "\r"),
    "full-width": table().replace("0.5", "０．５"),
    "tsv": table(delimiter="\t"),
    "quoted": table(quoting=csv.QUOTE_ALL),
    "european": table(delimiter=";", spell={"cost_usd": european, "input_tokens": european}),
    "formatted": table(spell={"cost_usd": "${}".format, "input_tokens": "{:,}".format}),
    "titles": "Agent log, March\nModel,all\n\n" + table(),
    "blank-rows": table().replace("\n007", "\n\n,,,\n007"),
    "headers": table(header=[f" {name.replace('_', ' ').title()} " for name in COLUMNS]),
    "header-again": table() + ",".join(COLUMNS) + "\n",
    "nulls": table(blank="NULL"),
    "day-first": timed("%d/%m/%Y %H:%M:%S"),
    "month-first": timed("%m/%d/%y %I:%M:%S %p"),
    "serial-days": table(spell={"time": serial}),
    "month-first-json": LINES.replace("2026-03-02T", "3/2/2026 ").replace(
        "2026-03-14T", "3/14/2026 "
    ),
    "parquet": parquet(),
    "gzipped-parquet": gzip.compress(parquet()),
}
ENCODINGS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_layout_gives_the_clean_events(read, form):
    clean = read(LINES)
    assert not faults(clean)
    assert unplaced(read(SAVED[form])) == unplaced(clean)


@pytest.mark.parametrize("form", TEXTS)
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_gives_the_clean_events(read, form, encoding):
    assert unplaced(read(ENCODINGS[encoding](TEXTS[form]))) == unplaced(read(LINES))


@pytest.mark.parametrize("form", [*TEXTS, "parquet", "arrays-on-lines"])
def test_places_keep_the_order_of_the_records(read, form):
    places = [(event.line, event.part) for event in read((TEXTS | SAVED)[form])]
    assert places == sorted(set(places))
    assert len(places) == len(RECORDS)


def test_a_file_is_known_by_its_first_record_however_it_is_saved_or_grows(tmp_path):
    def opening(content):
        (tmp_path / "log").write_bytes(content)
        return files.opening(tmp_path / "log")

    texts = [LINES, PRETTY, PRETTY[:-30], json.dumps(RECORDS[:1]), json.dumps(RECORDS[0], indent=4)]
    openings = {opening(encode(text)) for text in texts for encode in ENCODINGS.values()}
    assert [json.loads(found) for found in openings] == RECORDS[:1]


def test_half_a_surrogate_pair_becomes_a_replacement_character(read):
    record = r'{"kind": "user", "session_id": "s", "text": "ok \ud83d"}'
    assert [read(text)[0].text for text in (record, f"[\n{record}\n]")] == ["ok \ufffd"] * 2


@pytest.mark.parametrize("form", TEXTS)
def test_a_torn_file_keeps_the_records_before_the_tear(read, form):
    *kept, torn = read(TEXTS[form][:-25])
    assert unplaced(kept) == unplaced(read(LINES))[:-1]
    assert torn.kind == "rejected"


def test_a_line_torn_inside_a_character_is_one_rejection_even_at_the_top(read):
    torn = '{"kind": "user", "text": "é'.encode()[:-1] + b"\n"
    events = read(codecs.BOM_UTF8 + torn + LINES.encode())
    assert faults(events) == [(1, UNDECODABLE)]
    assert unplaced(events[1:]) == unplaced(read(LINES))


@pytest.mark.parametrize("form", TEXTS)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_torn_character_costs_only_its_record(read, form, pack):
    content = TEXTS[form].encode().replace(b"tool_result", b"tool_result\xe4\xb8")
    events = read(pack(content), chunk_bytes=100)
    assert [reason for _, reason in faults(events)] == [UNDECODABLE]
    kept = [event.id for event in events if event.kind != "rejected"]
    assert kept == [event.id for event in read(LINES) if event.kind != "tool_result"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_may_hold_any_script(read, encoding):
    text = "不对 🙂" * 900
    record = json.dumps({"kind": "user", "session_id": "s", "text": text}, ensure_ascii=False)
    assert unplaced(read(record.encode(encoding))) == unplaced(read(record))


def below_much_ascii(text, encoding):
    rows = "kind,session_id,text\n" + "user,s,fix it\n" * 100
    return f"{rows}user,s,{text}\nuser,s,thanks\n".encode(encoding)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("不对，我的密码是 abc", "gbk"), ("違います、直して", "shift_jis"), ("пароль", "cp1251")],
)
def test_another_encoding_is_never_taken_for_windows_1252(read, text, encoding):
    assert faults(read(below_much_ascii(text, encoding))) == [(102, UNDECODABLE)]


@pytest.mark.parametrize(
    "text",
    [
        "é",
        "„Spaß“ für 5 €",
        "don’t – “really”…",
        "¿Qué pasó? ¡Añádelo!",
        "déjà été créé",
    ],
)
def test_one_row_of_windows_1252_is_read(read, text):
    assert read(below_much_ascii(text, "cp1252"))[-2].text == text


@pytest.mark.parametrize("before", ["", LINES])
def test_a_huge_array_of_nothing_is_one_rejection(read, before):
    events = read(before + "[" + "{}," * 1_100_000 + "{}]\n")
    assert [reason for _, reason in faults(events)] == [TOO_DENSE]


def test_a_huge_array_of_numbers_after_one_object_is_one_rejection(read):
    events = read(LINES + "[{}" + ",0" * 1_100_000 + "]\n")
    assert [reason for _, reason in faults(events)] == [TOO_DENSE]


def test_a_torn_document_is_one_rejection(read):
    [(line, reason)] = faults(read(json.dumps({"steps": RECORDS}, indent=2)[:-40]))
    assert line == 1
    assert "cut short" in reason


def test_a_damaged_item_of_an_array_has_its_own_line(read):
    events = read(PRETTY.replace('"exit_code": 2', '"exit_code" 2'))
    assert [line for line, _ in faults(events)] == [17]
    assert len(events) == len(RECORDS)


def test_a_stray_quote_costs_one_row(read):
    events = read('kind,session_id,text\nuser,s,"one\nuser,s,two\nuser,s,"three"\nuser,s,four\n')
    assert [event.text for event in events] == [None, "two", "three", "four"]
    assert [event.line for event in events] == [2, 3, 4, 5]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("kind,session_id,time\nuser,s,02/03/2026\n", "day/month or month/day"),
        ("kind,session_id,time\nuser,s,2026-03-02 12:00 CST\n", "write it as +08:00"),
        ('kind,session_id,cost_usd\nuser,s,"1,250"\n', "decimals or thousands"),
        ("kind,session_id,text\nuser,s,private,words\n", "more cells than columns"),
        ("kind,session_id,Session ID\nuser,s,t\n", "two columns are named session_id"),
        (b"PK\x03\x04private\nwords\n", "save it as CSV"),
        (parquet()[:-9], "Parquet file is cut short"),
        ('{"a":' * 5000 + "1" + "}" * 5000, "deeper than 1,024 levels"),
    ],
    ids=["date", "zone", "number", "cells", "columns", "workbook", "parquet", "nesting"],
)
def test_what_cannot_be_settled_is_one_rejection_that_names_the_cause(read, content, says):
    [(_, reason)] = faults(read(content))
    assert says in reason
    assert not any(value in reason for value in ("02/03", "CST", "1,250", "private"))


def test_a_person_may_type_a_word_that_elsewhere_means_nothing(read):
    assert read("kind,session_id,text\nuser,s,None\n")[0].text == "None"


def test_a_string_of_25_million_characters_is_read(tmp_path):
    (tmp_path / "log").write_text(json.dumps({"kind": "user", "text": "x" * 25_000_000}))
    [item] = files.read_records(next(files.split(tmp_path / "log")), SOURCE)
    assert len(item.record["text"]) == 25_000_000


def test_an_oversized_document_is_refused_with_the_fix(read, monkeypatch):
    monkeypatch.setattr(documents, "LARGEST_DOCUMENT", 100)
    [(_, reason)] = faults(read(PRETTY))
    assert "save it as JSON Lines" in reason


@pytest.mark.parametrize("chunk_bytes", [50, 700])
def test_a_split_parquet_file_gives_each_row_once(read, chunk_bytes):
    assert read(parquet(row_group_size=2), chunk_bytes=chunk_bytes) == read(parquet())


def test_one_bad_parquet_value_costs_one_row(read):
    columns = {
        "kind": ["user"] * 3,
        "time": pa.array([1772452800000, 2**52, 1772452801000], pa.timestamp("ms")),
        "text": pa.array(["café".encode(), b"b", b"c"]).view(pa.string()),
        "attributes": pa.array([[("tier", "pro")], [], []], pa.map_(pa.string(), pa.string())),
    }
    first, bad, last = read(parquet(columns), name="session_id=s/part-0")
    assert (first.text, first.attributes, first.session_id) == ("café", {"tier": "pro"}, "s")
    assert (bad.kind, bad.line, last.text) == ("rejected", 2, "c")


def test_a_payload_column_holds_the_record(read):
    payloads = LINES.splitlines()
    text = io.StringIO()
    csv.writer(text).writerows([("offset", "Body"), *enumerate(payloads)])
    for content in (text.getvalue(), parquet({"body": [line.encode() for line in payloads]})):
        assert unplaced(read(content, payload="body")) == unplaced(read(LINES))


def test_columns_are_mapped_by_name_path_key_or_literal(read):
    row = {"Who": "user", "tags": '{"s": "one", "llm.name": "a"}', "gen_ai.task": "t"}
    columns = {
        "kind": "who",
        "session_id": "tags.s",
        "model": "tags['llm.name']",
        "task_id": "gen_ai.task",
        "track": "'shadow'",
    }
    text = io.StringIO()
    csv.writer(text).writerows([row, row.values()])
    as_parquet = parquet({name: [value] for name, value in row.items()})
    for content in (text.getvalue(), json.dumps(row), json.dumps([row]), as_parquet):
        [event] = read(content, columns=columns)
        assert [getattr(event, name) for name in columns] == ["user", "one", "a", "t", "shadow"]


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ({"columns": {"kind": "lower(role)"}}, "works only on tables"),
        ({"columns": {"sesion_id": "id"}}, "did you mean session_id"),
        ({"user_from": "logs/[^/]+"}, "has no group"),
        ({"user_from": "logs/("}, "regular expression"),
    ],
)
def test_a_setting_that_files_cannot_follow_is_refused(source, says):
    with pytest.raises(ConfigError, match=says):
        files.check_settings(SOURCE.model_copy(update=source))


SEEDED = settings(
    derandomize=True,
    max_examples=150,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
WHOLE_FILES = [text.encode() for text in TEXTS.values()]
WHOLE_FILES += [parquet(), gzip.compress(PRETTY.encode()), table().encode("utf-16"), b""]


@SEEDED
@given(st.sampled_from(WHOLE_FILES), st.floats(0, 1), st.integers(0, 40), st.binary(max_size=20))
def test_no_bytes_crash_the_reading_of_a_file(read, content, where, lost, noise):
    at = int(where * len(content))
    events = read(content[:at] + noise + content[at + lost :], name="log.csv")
    assert all(event.line >= 1 for event in events)
    assert all(event.reason for event in events if event.kind == "rejected")


@SEEDED
@given(st.sampled_from(["lines", "pretty", "csv"]), st.text(max_size=12))
def test_one_bad_record_never_loses_its_neighbours(read, form, noise):
    events = read(TEXTS[form].replace("tool_result", f"tool{noise}"))
    clean = [event.id for event in read(LINES) if event.kind != "tool_result"]
    assert [event.id for event in events if event.id in clean] == clean
