"""Runs the commands of docs/guides/canary.md, while simulated days of traffic go by."""

import re
import shlex
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from nirboard.experiment import clock, history, load
from tests import logs
from tests.command import nirboard

pytestmark = pytest.mark.thorough

GUIDE = Path(__file__).parents[2] / "docs/guides/canary.md"
SUCCESSES_IN_20 = {"model-a": 10, "model-b": 13}


class Team:
    def __init__(self):
        self.now, self.served = logs.START, 0

    def serve(self, sessions, *, hours):
        path, events = Path("allocation.json"), []
        experiment = load(path) if path.exists() else None
        for n in range(self.served, self.served + sessions):
            model, chance, _ = experiment.assign(f"s{n}") if experiment else ("model-a", 1, 0)
            self.now += timedelta(hours=hours / sessions)
            both = {"session_id": f"s{n}", "time": self.now.isoformat()}
            events += [
                {"kind": "user", "assigned_model": model, "probability": chance, **both},
                {"kind": "outcome", "value": int(n * 7 % 20 < SUCCESSES_IN_20[model]), **both},
            ]
        self.served += sessions
        logs.write(Path("logs") / f"{self.served}.jsonl", events)


def test_the_guide_leads_from_a_first_canary_to_promotion(spark, tmp_path, monkeypatch):
    team = Team()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(clock, "now", lambda: team.now)
    monkeypatch.setattr(history, "secrets", SimpleNamespace(token_hex=lambda size: "salt"))
    commands = re.findall(r"```sh\nnirboard (.*)\n```", GUIDE.read_text())
    power, begin, daily, show, by_hand = map(shlex.split, commands)

    team.serve(1000, hours=48)
    sized = nirboard(*power).out
    assert 13_000 < int(re.search(r"Plan for ([\d,]+)", sized)[1].replace(",", "")) < 18_000

    nirboard(*begin)
    days = []
    for sessions, hours in ((6000, 48), (5000, 48), (600, 48)):
        team.serve(sessions, hours=hours)
        said = nirboard(*daily).out
        share = load("allocation.json").current.default.share("model-b")
        days.append((re.search(r"Decision: (\w+)", said)[1], share))
    assert days == [("continue", 0.25), ("promote", 0.5), ("promote", 1)]

    shown = nirboard(*show).out
    assert "Try model-b" in shown
    assert re.search("Version 4.*: model-b 100%", shown)
    assert nirboard(*by_hand, "--json").json["shares"] == {"model-a": 1}
