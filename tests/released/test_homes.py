"""A whole home of each format opens with nothing lost, and its people stay who they were."""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from mlflow import MlflowClient

from nirboard.canary.decisions import read_looks
from nirboard.erase import upkeep
from nirboard.experiment import load
from nirboard.lake.tables import FORMAT_VERSION, Lake
from nirboard.privacy import Key
from nirboard.tracking.store import local_uri
from tests import logs
from tests.command import everything_under, lake_of, nirboard
from tests.released.make import CANARY, CONFIG, FOLDER, HOME, KEY, RUN, chat, stretch

pytestmark = pytest.mark.thorough

FORMATS = sorted(path.name.split(".")[0].removeprefix("home-") for path in FOLDER.glob("home-*"))


@pytest.fixture
def released(spark, tmp_path, monkeypatch, version):
    """The current folder, as a team left it under the release of that format."""
    with tarfile.open(FOLDER / f"home-{version}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.setenv("NIRBOARD_KEY", KEY)
    monkeypatch.chdir(tmp_path)
    home = tmp_path / "home"
    with closing(sqlite3.connect(home / "mlflow.db")) as store, store:  # it keeps absolute paths
        artifacts = (home / "mlartifacts").as_uri()
        store.execute("UPDATE experiments SET artifact_location = ?", [artifacts])
    expected = json.loads(Path("expected.json").read_text())
    return SimpleNamespace(home=home, lake=lake_of(spark, home), **expected)


def pseudonym(user):
    return Key(KEY.encode()).pseudonym("user", user)


def words_in(folder, *words):
    everything = everything_under(folder)
    return [word for word in words if word in everything]


def incidents(home):
    files = (json.loads(file.read_text()) for file in home.glob("alerts/*.json"))
    return [entry["alert"]["incident"] for file in files for entry in file["incidents"]]


@pytest.mark.parametrize("version", FORMATS)
def test_a_home_is_upgraded_whole_though_that_is_cut_short(released, monkeypatch, version):
    home, lake = released.home, released.lake
    labels = {(row["event"], row["time"]) for row in lake.collect("labels")}
    allocation, alerts = Path("allocation.json").read_bytes(), incidents(home)
    assert labels
    assert alerts
    later = [
        *chat("pats-second", "pat.ng@example.org", "storks"),
        *stretch("Pat.Ng@Example.org", "cranes", minute=5),
        *chat("kims-second", "Kim.McLee@Example.org", "okapis"),
        *chat("kims-third", "kim.mclee@example.org", "okapis"),
        {"session_id": "blee4242-notes", "user_id": "blee4242", "kind": "outcome", "value": 1},
    ]
    logs.write(Path("logs/later.jsonl"), later)

    upgrading = [(Lake, "set_properties"), (upkeep, "purge")]
    for place, name in upgrading if int(version) < FORMAT_VERSION else ():
        with monkeypatch.context() as patch:
            patch.setattr(place, name, Mock(side_effect=KeyboardInterrupt))
            nirboard("signals", *HOME, expect=130)
    run = nirboard(*RUN, "--reread", expect=4).json

    sessions = lake.collect("sessions")
    assert len(sessions) == released.tables["sessions"] + 1
    assert sum(row["user_id"] == pseudonym("pat.ng@example.org") for row in sessions) == 3
    assert words_in(home, "okapis", "narwhals", "egrets", "total_150") == ["egrets", "total_150"]
    assert words_in(home / "lake", "blee4242", "total_150") == ["total_150"]
    assert {(row["event"], row["time"]) for row in lake.collect("labels")} == labels
    assert {row["session"] for row in lake.collect("labels")} <= {s["session"] for s in sessions}
    earlier = lake.published("boards").where(f"run_id = '{released.run['run_id']}'")
    assert earlier.count() == len(released.run["rows"])
    assert [(alert["incident"], alert["new"]) for alert in run["alerts"]] == [(alerts[0], False)]
    assert [look.decision for look in read_looks(home)] == ["roll_back"]
    assert Path("allocation.json").read_bytes() == allocation
    assert load(Path("allocation.json")).current.default.shares == {"good": 1}
    client = MlflowClient(local_uri(home))
    boards = client.search_runs(
        [client.get_experiment_by_name("nirboard").experiment_id],
        "tags.`nirboard.kind` = 'leaderboard'",
    )
    assert {b.data.tags["nirboard.run_id"] for b in boards} == {
        released.run["run_id"],
        run["run_id"],
    }


@pytest.mark.parametrize("version", FORMATS)
def test_the_people_of_a_released_home_can_be_forgotten(released):
    home = released.home

    assert nirboard("forget", "PAT.NG@example.org", *HOME, "--json").json["sessions"] == 2
    nirboard("forget", "akimura77", *HOME)

    words = "herons", "egrets", "tapirs", "akimura77", "total_150"
    assert words_in(home, *words) == ["total_150"]
    nirboard(*RUN, "--reread", expect=4)
    assert words_in(home, *words) == ["total_150"]
    assert (home / "evidence/notes.html").exists()
    nirboard("forget", "blee4242", *HOME, *CONFIG)
    assert words_in(home, "total_150", "blee4242") == []


@pytest.mark.parametrize("version", FORMATS)
def test_a_canarys_decision_stands(released):
    nirboard("signals", *HOME, *CONFIG)
    look = nirboard(*CANARY, expect=4).json
    assert look["decision"] == released.canary["decision"] == "roll_back"
    assert len(load(Path("allocation.json")).history) == 2
