"""Evidence and reproduction of one run, before and after the lake moves on. The order matters."""

import json
import shlex
import stat
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup

from nirboard.audit.reproduce import Discrepancy, compare
from nirboard.privacy.pages import pages_showing
from tests import logs
from tests.command import everything_under, lake_of, nirboard
from tests.released.make import FOLDER, KEY

COMPLAINT = "That is wrong, the zebra header is still broken."


def complains(name, minute):
    return {"session_id": name, "kind": "user", "time": logs.at(minutes=minute), "text": COMPLAINT}


def records():
    """In the window's coding sessions, `poor` draws three complaints in two sessions of eight."""
    sessions = [
        event
        for n in range(16)
        for model in ("good", "poor")
        for event in logs.session(
            f"{model}-{n}", model, success=n % 3 > 0, minute=n, scenario=("coding", "chat")[n % 2]
        )
    ]
    old = logs.session("old", "poor", success=True, minute=-3000, scenario="coding")
    shadow = logs.session("shadow", "poor", success=True, scenario="coding", track="shadow")
    grumbles = ("poor-0", "poor-0", "poor-2", "poor-1", "good-0", "old", "shadow")
    return [*sessions, *old, *shadow, *(complains(s, 30 + n) for n, s in enumerate(grumbles))]


@pytest.fixture(scope="module")
def week(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    home, config = folder / "home", folder / "config"
    logs.write(config / "nirboard.yaml", ["statistics: {seed: 7, min_sessions: 5, min_buckets: 5}"])
    logs.write(config / "signals.yaml", ["signals: {complaint: {threshold: 0.31}}"])
    source = logs.write(folder / "first.jsonl", records())
    run = nirboard("run", source, "--home", home, "--config", config, "--window", "1d", "--json")
    return SimpleNamespace(folder=folder, home=home, run=run, at=("--home", home))


def complaints(week, *more):
    question = ("--model", "poor", "--signal", "complaint", "--slice", "scenario=coding")
    return nirboard("evidence", *question, *week.at, "--json", *more).json


@pytest.mark.thorough
def test_evidence_counts_what_the_board_counted(week):
    page = week.home / "evidence/poor.html"
    found = complaints(week, "--html", page)

    row, [figure] = week.run.board("complaint_rate", "scenario=coding")["poor"], found["figures"]
    assert (found["matching"], found["occurrences"], found["sessions"]) == (2, 3, 8)
    assert (found["board_sessions"], figure["raw"]) == (row["sessions"], row["raw"])
    assert figure["agrees"]
    assert {exhibit["session"] for exhibit in found["exhibits"]} == {"poor-0", "poor-2"}
    assert "<mark>" in page.read_text()
    assert stat.S_IMODE(page.stat().st_mode) == 0o600
    assert pages_showing(week.home, ["poor-2"]) == [page]
    assert json.loads((week.home / "audit.jsonl").read_text())["command"] == "evidence"
    for shared in ("reports", "mlartifacts", "rules"):
        assert "zebra" not in everything_under(week.home / shared)


@pytest.mark.thorough
def test_the_report_gives_causes_and_a_command_that_writes_tasks_to_browse(week):
    causes = [one for one in week.run.json["causes"] if one["of"] == "rework"]
    config = week.folder / "config"
    arguments = (week.folder / "first.jsonl", "--config", config, "--window", "1d", "--json")
    previewed = nirboard("preview", *arguments, "--report", week.folder / "preview.html").json
    assert {one["model"] for one in causes} == {"good", "poor"}
    assert week.run.json["causes"] == previewed["causes"]

    report = BeautifulSoup(Path(week.run.json["report"]).read_text(), "html.parser")
    found = nirboard(*shlex.split(report.select_one("#why code").text)[1:], "--json").json

    page = Path(found["page"])
    assert {task["fared"] for task in found["exhibits"]} == {"failed", "redone", "good"}
    assert (found["sessions"], found["warnings"]) == (32, [])
    assert "This decided it." in page.read_text()
    assert page in pages_showing(week.home, ["poor-2"])


@pytest.mark.thorough
def test_mistakes_list_the_choices(week):
    def refused(*arguments):
        return nirboard("evidence", *arguments, *week.at, expect=2).err

    report = Path(week.run.json["report"]).with_name("evidence.html")
    assert "'good', 'poor'" in refused("--signal", "praise", "--model", "pour")
    assert "'scenario=chat'" in refused("--signal", "praise", "--slice", "chat")
    assert "is for sharing" in refused("--signal", "praise", "--html", report)
    assert "shell_error" in refused("--signal", "shell")
    assert week.run.json["run_id"][:8] in refused("--signal", "praise", "--run", "zz")


@pytest.mark.thorough
def test_a_run_is_explained_and_reproduced_after_late_events_and_other_rules(spark, week):
    later = [complains("poor-4", 50), *logs.session("new", "poor", success=True, scenario="coding")]
    nirboard("prepare", logs.write(week.folder / "later.jsonl", later), *week.at)
    nirboard("signals", *week.at)
    lake, tables = lake_of(spark, week.home), ("events", "signals", "sessions", "boards", "runs")
    versions = list(map(lake.version, tables))

    again, found = nirboard("reproduce", *week.at, "--json").json, complaints(week)

    assert (again["matches"], again["changes"]) == (True, [])
    assert again["rows"] == len(week.run.json["rows"])
    assert (found["matching"], found["sessions"], found["warnings"]) == (2, 8, [])
    assert "⟦" in nirboard("evidence", "poor-4", *week.at).out
    assert list(map(lake.version, tables)) == versions


@pytest.mark.thorough
def test_forget_takes_the_page_and_the_run_then_says_what_it_lost(week):
    page = week.home / "evidence/one.html"
    nirboard("evidence", "--session", "poor-2", "--html", page, *week.at)
    assert "zebra" in page.read_text()
    nirboard("forget", "--session", "poor-2", *week.at)
    assert not page.exists()

    told = nirboard("reproduce", week.run.json["run_id"][:6], *week.at, expect=2).out
    assert "lost 5 events" in told
    assert "sessions: 32, then 31" in told


@pytest.mark.thorough
def test_a_run_of_the_first_release_is_reproduced(spark, tmp_path, monkeypatch):
    with tarfile.open(FOLDER / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.setenv("NIRBOARD_KEY", KEY)
    found = nirboard("reproduce", "--home", tmp_path / "home", "--json").json
    assert found["matches"]
    assert found["rows"] == len(json.loads((tmp_path / "expected.json").read_text())["run"]["rows"])


def test_every_figure_is_compared_but_not_the_wording_or_the_last_bit():
    def row(model, **figures):
        return {"metric": "m", "slice": "all", "model": model, "note": model, **figures}

    published = [row("a", nir=0.3, rank=1), row("b", nir=None, rank=2), row("c", nir=0.1, rank=3)]
    again = [row("a", nir=0.1 + 0.2, rank=2, newer=1), row("b", nir=0.0, rank=2) | {"note": ""}]
    assert list(compare(published, again)) == [
        Discrepancy("rank", 1, 2, "m", "all", "a"),
        Discrepancy("nir", None, 0.0, "m", "all", "b"),
        Discrepancy("row", True, False, "m", "all", "c"),
    ]


def test_a_figure_that_was_withheld_from_every_row_must_be_withheld_again():
    published, again = [{"model": "a", "open_rank": None}], [{"model": "a", "open_rank": 1}]
    assert list(compare(published, again)) == [Discrepancy("open_rank", None, 1, model="a")]
    assert list(compare(published, again, of_another_release=True)) == []
