"""The judge moves the board, from end to end on one small simulated lake.

People tell `alpha-1` that it failed in words that no detector knows, so it seems the better model.
"""

import csv
import json
from collections import Counter
from pathlib import Path

import pytest
import yaml

from tests import logs
from tests.command import lake_of, nirboard
from tests.review.samples import chat_server, completion

pytestmark = pytest.mark.thorough

SLANG, WORKS, FAILS = "the kettle is on", "It works now.", "Still broken, same error."
FOREIGN = "Das ist leider immer noch kaputt und funktioniert nicht."
ENDINGS = {"alpha-1": [SLANG, SLANG, SLANG, WORKS], "beta-2": [WORKS, WORKS, WORKS, FAILS]}
SIZE = 40


def conversation(model, number, request, *endings):
    talk = [
        {"kind": "user", "text": request},
        {"kind": "assistant", "text": f"I am {model}, and I mended it.", "model": model},
        *({"kind": "user", "text": ending} for ending in endings),
    ]
    head = {"session_id": f"{model}-{number}", "scenario": "coding"}
    return [head | {"time": logs.at(minutes=number, seconds=n)} | e for n, e in enumerate(talk)]


def sound_judge(request):
    shown = json.loads(request["messages"][-1]["content"])
    is_bad = any(words in str(shown.get("turn", shown)) for words in (SLANG, FAILS, FOREIGN))
    if "turn" in shown:
        return completion(json.dumps({"labels": ["complaint" if is_bad else "confirmation"]}))
    return completion(
        json.dumps({"outcome": "failed" if is_bad else "delivered", "rework": is_bad})
    )


def rates(result, metric):
    rows = [row for row in result["rows"] if (row["metric"], row["slice"]) == (metric, "all")]
    return {row["model"]: row["value"] for row in rows}


def test_the_judge_moves_the_board(spark, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    events = [
        event
        for model, endings in ENDINGS.items()
        for n in range(SIZE)
        for event in conversation(model, n, f"Mend page {n}.", endings[n % 4])
    ]
    events += conversation("beta-2", 20.5, FOREIGN.replace("Das", "Es"), FOREIGN)
    events += conversation("beta-2", 21.5, "Bitte schreibe mir ein Gedicht über den Winter.")
    log, home = logs.write(tmp_path / "log.jsonl", events), tmp_path / "home"

    with chat_server(sound_judge) as server:

        def run(*arguments, **judge):
            judge |= {"endpoint": server.url, "model": "judge", "requests_per_minute": 1e9}
            logs.write(tmp_path / "conf" / "review.yaml", [yaml.safe_dump({"judge": judge})])
            return nirboard(
                *arguments, "--home", home, "--config", tmp_path / "conf", "--json"
            ).json

        before = run("run", log)
        assert (server.seen, rates(before, "no_rework")["alpha-1"]) == ([], pytest.approx(1))

        short = run("judge", "--budget", "24")
        lake = lake_of(spark, home)
        read = [row for row in lake.collect("labels") if not row["session"].endswith(".5")]
        sizes = Counter((row["draw"], row["session"][0]) for row in read)
        assert (len(server.seen), short["more"]) == (24, True)
        assert all(abs(sizes[draw, "a"] - sizes[draw, "b"]) <= 2 for draw in (None, "task"))

        after = run("run", log, during_run=True)
    truth = pytest.approx({"alpha-1": 0.25, "beta-2": 31 / 42})
    assert (rates(after, "no_rework"), rates(after, "success")) == (truth, truth)
    assert "beta-2" in after["decision"]["text"]
    assert [result["counts"].get("labelled_tasks") for result in (before, after)] == [None, 82]
    sent = [json.dumps(request["body"]) for request in server.seen]
    assert len(sent) == 2 * 16 + 1 + 82
    assert not any(name in "".join(sent) for name in ("alpha", "beta"))
    assert sum(session["readable"] for session in lake.collect("sessions")) == 82
    assert any(signal["rule"] == "judge" for signal in lake.collect("signals"))

    sheet = Path(run("review", "--tasks", "3")["sheet"])
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines(keepends=True)))
    marked = [f"{row['item']},,x,," for row in rows]
    labels = logs.write(tmp_path / "labels.csv", ["item,none,delivered,failed,rework", *marked])
    assert run("review", "--import", labels)["added"] == 6
    assert run("reproduce")["matches"]

    run("forget", "--session", "alpha-1-0")
    assert "alpha-1-0" not in {row["session"] for row in lake.collect("labels")}
