"""Writes a small home with this release, for every later release to open.

Run it once for each new lake format: `python -m tests.released.make`.
"""

import json
import os
import tarfile
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from nirboard.config import ConfigFiles
from nirboard.lake.forgotten import LISTED, Listed
from nirboard.lake.tables import FORMAT_VERSION, frame_of
from nirboard.review.labels import Label
from nirboard.review.table import add_labels
from nirboard.spark.session import open_session
from tests import logs
from tests.command import lake_of, nirboard
from tests.formats.agents import transcripts as agent
from tests.formats.requests import shapes as requests
from tests.formats.spans import shapes as spans

KEY = "the public key of the released lakes"
FOLDER = Path(__file__).parent


def write_logs(folder):
    """Each way in which an event gets its id."""
    again = {"kind": "user", "session_id": "good-0", "text": "continue"}
    by_user = {"kind": "assistant", "user_id": "roamer", "time": logs.at(), "model": "good"}
    praise = {"kind": "user", "user_id": "roamer", "time": logs.at(minutes=1), "text": "Great job!"}
    erased = logs.session("erased", "good", success=True)
    logs.write(
        folder / "native.jsonl", [*logs.trial(4), again, again, by_user, praise, *erased, "{"]
    )
    calls = requests.examples()
    logs.write(
        folder / "gateway.jsonl",
        [*requests.databricks_serving(calls), requests.rating(calls[0], True)],
    )
    logs.write(folder / "spans.jsonl", spans.otel_spans_v2(spans.CONVERSATIONS))
    reply = agent.says({"type": "text", "text": "Hello."}, output_tokens=3)
    logs.write(folder / "claude.jsonl", agent.claude(agent.asks("Say hello."), reply))
    turns = agent.prompt("Say hello."), agent.item("assistant", "Hello."), agent.tokens(3)
    logs.write(folder / "codex.jsonl", agent.rollout(agent.header(), agent.context(), *turns))


def as_anyone(entry):
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def main():
    os.environ["NIRBOARD_KEY"] = KEY
    spark = open_session(ConfigFiles().settings().spark)
    with tempfile.TemporaryDirectory(prefix="released-") as name:
        folder = Path(name)
        home, lake = folder / "home", lake_of(spark, folder / "home")
        write_logs(folder / "logs")
        lake.append("forgotten", frame_of(spark, [Listed.thread("erased")], LISTED))
        run = nirboard("run", folder / "logs", "--home", home, "--window", "all", "--json")
        praise = next(row for row in lake.collect("signals") if row["name"] == "praise")
        about = {"event": praise["event"], "session": praise["session"]}
        label = Label(**about, labelled_by="model", time=datetime.now(UTC), labels=["praise"])
        add_labels(lake, [label])
        tables = {table.name: lake.read(table.name).count() for table in (home / "lake").glob("*/")}
        truth = {"tables": tables, "run": run.json}
        (folder / "expected.json").write_text(json.dumps(truth))
        with tarfile.open(FOLDER / f"format-{FORMAT_VERSION}.tar.xz", "x:xz") as archive:
            for part in ("home/lake", "logs", "expected.json"):
                archive.add(folder / part, part, filter=as_anyone)


if __name__ == "__main__":
    main()
