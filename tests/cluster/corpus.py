"""Simulated logs with planted secrets, as files or a table, and a lake's rows without Spark."""

import hashlib
import json
from functools import cache
from operator import itemgetter

import pyarrow as pa
import pyarrow.parquet as pq

from nirboard.simulate import Simulation
from tests import logs

KEY = hashlib.sha256(b"for these tests only").hexdigest()
SIMULATION = Simulation(sessions=900, seed=5, routed=True, rated=0.8)

#: One person's words, which redaction leaves alone: they belong in `events`, and nowhere else.
PERSON, SESSION, WORDS = "erasable-person", "erasable-session", "the quince marmalade ledger"


@cache
def records():
    first = next(SIMULATION.records())
    theirs = logs.session(SESSION, first["assigned_model"], success=True, user=PERSON)
    theirs[0]["text"] = f"Open {WORDS} with {logs.made_up_token()}."
    unreadable = {"kind": "user", "session_id": "unreadable", "exit_code": logs.made_up_token()}
    return [*SIMULATION.records(), *theirs, unreadable]


def never_stored():
    return [KEY, PERSON, logs.made_up_token(), *SIMULATION.truth().secrets]


def write_files(folder, size=2500):
    for start in range(0, len(records()), size):
        logs.write(folder / f"{start:06}.jsonl", records()[start : start + size])
    return folder


def write_table(folder, rows=None):
    """Version 0 of a Delta table with one file and one column."""
    column = {"name": "payload", "type": "string", "nullable": True, "metadata": {}}
    data = folder / "part-0.parquet"
    folder.mkdir(parents=True)
    pq.write_table(pa.table({"payload": logs.lines(rows or records())}), data)
    table = {
        "id": "raw",
        "format": {"provider": "parquet", "options": {}},
        "schemaString": json.dumps({"type": "struct", "fields": [column]}),
        "partitionColumns": [],
        "configuration": {},
    }
    file = {"path": data.name, "size": data.stat().st_size, "partitionValues": {}}
    actions = [
        {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}},
        {"metaData": table},
        {"add": file | {"modificationTime": 0, "dataChange": True}},
    ]
    logs.write(folder / f"_delta_log/{0:020}.json", actions)
    return folder


def rows_of(table):
    live = set()
    for commit in sorted(table.glob("_delta_log/*.json")):
        for action in map(json.loads, commit.read_text().splitlines()):
            if "add" in action:
                live.add(action["add"]["path"])
            elif "remove" in action:
                live.discard(action["remove"]["path"])
    return [row for name in live for row in pq.ParquetFile(table / name).read().to_pylist()]


def results(lake, run_id=None):
    """What every way of running must agree on, to the last bit."""
    board = [row for row in rows_of(lake / "boards") if run_id in (None, row.pop("run_id"))]
    return {
        "sessions": sorted(rows_of(lake / "sessions"), key=itemgetter("session")),
        "board": sorted(board, key=itemgetter("metric", "slice", "model")),
    }
