"""Writes a small, whole home with one release, for every later release to open.

Run `python -m tests.released.make` once for each new lake format. It uses only commands, so it also
runs with an earlier release first on PYTHONPATH.
"""

import csv
import io
import json
import os
import shutil
import tarfile
import tempfile
from contextlib import chdir, redirect_stdout
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

from pyspark.sql import SparkSession

from nirboard import cli
from nirboard.experiment import clock
from tests import logs
from tests.formats.agents import transcripts as agent
from tests.formats.requests import shapes as requests
from tests.formats.spans import shapes as spans

KEY = "the public key of the released lakes"
FOLDER = Path(__file__).parent

#: Where a home is made. MLflow's store keeps this path, as it does in any home that is moved.
PLACE = Path(tempfile.gettempdir()) / "released"

HOME = ("--home", "home")
CONFIG = ("--config", "config")
RUN = ("run", "logs", "uploads/akimura77", *HOME, *CONFIG, "--window", "all", "--json")
CANARY = (
    *("canary", *HOME, *CONFIG, "--candidate", "poor", "--incumbent", "good"),
    *("--allocation", "allocation.json", "--design", "randomised", "--apply", "--json"),
)
QUICK = "spark: {conf: {spark.sql.codegen.wholeStage: false, spark.sql.shuffle.partitions: 1}}"
CODE = "```python\n" + "".join(f"total_{n} = {n} * width\n" for n in range(300)) + "```"


def chat(name, user, words, minute=0):
    turns = [
        {"kind": "user", "text": f"Tell me about {words}", "user_id": user},
        {"kind": "assistant", "text": f"All about {words}", "model": "good"},
        {"kind": "user", "text": "Perfect, that works now."},
    ]
    return [
        {"session_id": name, "time": logs.at(minutes=minute, seconds=n), **turn}
        for n, turn in enumerate(turns)
    ]


def stretch(user, words, minute=0):
    """A session with no id, which is known by its user and its time."""
    return [turn | {"session_id": None, "user_id": user} for turn in chat("", user, words, minute)]


def write_logs(folder):
    """Each way in which an event gets its id, and each kind of person whom upgrades could lose."""
    again = {"kind": "user", "session_id": "good-0", "text": "continue"}
    people = [
        *chat("pats-first", "Pat.Ng@Example.org", "herons"),
        *stretch("Pat.Ng@Example.org", "egrets"),
        *stretch("Pat.Ng@Example.org", "narwhals", minute=100),
        *chat("blee4242-notes", "blee4242", CODE),
        *chat("kims-first", "Kim.McLee@Example.org", "okapis"),
        *stretch("Kim.McLee@Example.org", "okapis"),
    ]
    logs.write(folder / "logs/native.jsonl", [*logs.trial(160), again, again, *people, "{"])
    calls = requests.examples()
    logs.write(
        folder / "logs/gateway.jsonl",
        [*requests.databricks_serving(calls), requests.rating(calls[0], True)],
    )
    logs.write(folder / "logs/spans.jsonl", spans.otel_spans_v2(spans.CONVERSATIONS))
    reply = agent.says({"type": "text", "text": "Hello."}, output_tokens=3)
    logs.write(folder / "logs/claude.jsonl", agent.claude(agent.asks("Say hello."), reply))
    turns = agent.prompt("Say hello."), agent.item("assistant", "Hello."), agent.tokens(3)
    logs.write(folder / "logs/codex.jsonl", agent.rollout(agent.header(), agent.context(), *turns))
    logs.write(
        folder / "uploads/akimura77/chat.jsonl", [*chat("upload", "akimura77", "tapirs"), "{"]
    )


def nirboard(*arguments, expect=0):
    with redirect_stdout(io.StringIO()) as out:
        code = cli.main([str(argument) for argument in arguments])
    assert code == expect, out.getvalue()
    return out.getvalue()


def sql(statement, table):
    name = f"delta.`{Path('home/lake', table).resolve()}`"
    return SparkSession.getActiveSession().sql(statement.format(name)).collect()


def label_a_sample():
    nirboard("review", *HOME, *CONFIG, "--window", "all", "--sessions", 200)
    [sheet] = Path("home/review").glob("*/review.csv")
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"none": "x"} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    nirboard("review", *HOME, *CONFIG, "--import", sheet)


def use_a_home():
    """Do what a team would, in the current folder. Returns what a later release must find."""
    write_logs(Path())
    logs.write(Path("config/nirboard.yaml"), ["privacy: {keep: full}", QUICK])
    logs.write(Path("config/alerts.yaml"), ["use: [freshness]"])
    nirboard("prepare", "logs", *HOME, *CONFIG)
    nirboard("forget", "Kim.McLee@Example.org", *HOME, *CONFIG)
    start = int((logs.START + timedelta(minutes=100)).timestamp() * 10**6)
    [narwhals] = sql(f"SELECT session FROM {{}} WHERE session LIKE '%@{start}'", "sessions")
    nirboard("forget", "--session", narwhals["session"], *HOME, *CONFIG)

    with patch.object(clock, "now", lambda: logs.START - timedelta(hours=1)):
        nirboard("allocate", "--allocation", "allocation.json", "--shares", "good=0.5,poor=0.5")
    with patch.object(clock, "now", lambda: logs.START + timedelta(days=8)):
        canary = nirboard(*CANARY, expect=4)
    run = nirboard(*RUN, expect=4)
    label_a_sample()
    nirboard("evidence", "blee4242-notes", *HOME, *CONFIG, "--html", "home/evidence/notes.html")
    names = [folder.name for folder in Path("home/lake").glob("*/")]
    tables = {name: sql("SELECT count(*) FROM {}", name)[0][0] for name in names}
    return {"tables": tables, "run": json.loads(run), "canary": json.loads(canary)}


def as_anyone(entry):
    if entry.name.endswith(".npz"):  # the copy of the classifier is larger than all the rest
        return None
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def main():
    os.environ.update(NIRBOARD_KEY=KEY, LOGNAME="someone")
    PLACE.mkdir()
    try:
        with chdir(PLACE):
            Path("expected.json").write_text(json.dumps(use_a_home()))
            version = sql("DESCRIBE DETAIL {}", "events")[0].properties["nirboard.format"]
        with tarfile.open(FOLDER / f"home-{version}.tar.xz", "x:xz") as archive:
            for part in sorted(PLACE.iterdir()):
                archive.add(part, part.name, filter=as_anyone)
    finally:
        shutil.rmtree(PLACE)


if __name__ == "__main__":
    main()
