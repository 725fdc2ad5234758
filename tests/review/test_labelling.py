"""The labelling loop from end to end, on one small simulated lake.

The detectors do not know that "the kettle is on" means success, which only `alpha-1` is told.
"""

import csv
import io
import json
import stat
from pathlib import Path

import pytest
import yaml

from nirboard.privacy.pages import pages_showing
from tests import logs
from tests.chromium import launched
from tests.command import everything_under, lake_of, nirboard
from tests.review.samples import chat_server, completion

pytestmark = pytest.mark.thorough

SLANG, WORKS, FAILS = "the kettle is on", "It works now.", "Still broken, same error."
FOREIGN = "Das funktioniert bitte auch auf dem Server?"
MARKUP = '<img src="pixel.png"><script>document.title = "run"</script>'
SIZE = 60
ENDINGS = {"alpha-1": [SLANG, SLANG, SLANG, WORKS, FAILS], "beta-2": [WORKS] * 2 + [FAILS] * 3}


def conversation(model, number, endings):
    talk = [
        {"kind": "user", "text": f"Mend page {number}. Use {logs.made_up_token()}"},
        {"kind": "assistant", "text": f"I am {model}, and I mended it. {MARKUP}", "model": model},
        *({"kind": "user", "text": ending} for ending in endings),
    ]
    head = {"session_id": f"{model}-{number}", "task_id": f"task-{number}", "scenario": "coding"}
    head["attributes"] = {"simulated": "true"}
    return [head | {"time": logs.at(minutes=number, seconds=n)} | e for n, e in enumerate(talk)]


@pytest.fixture(scope="module")
def server():
    def answer(request):
        text = json.loads(request["messages"][-1]["content"])["turn"]
        return completion(json.dumps({"labels": ["confirmation"] if text == SLANG else []}))

    with chat_server(answer) as server:
        yield server


@pytest.fixture(scope="module")
def home(spark, server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelling")
    events = [
        event
        for model, endings in ENDINGS.items()
        for n in range(SIZE)
        for event in conversation(model, n, [endings[n % 5]])
    ]
    events += conversation("beta-2", 30.5, [FOREIGN] * 3)  # too long to be drawn
    statistics = {"min_sessions": 20, "min_buckets": 10, "min_event_buckets": 5, "replicates": 200}
    review = {
        "sample": {"sessions_per_model": 30, "max_turns": 2, "uncertain_turns": 3},
        "calibration": {"min_sessions_per_model": 25, "min_examples": 20, "min_ratings": 20},
        "outcomes": {"share": 0, "tasks_per_model": 0},
        "judge": {"endpoint": server.url, "model": "judge", "requests_per_minute": 1e9},
    }
    logs.write(folder / "conf" / "nirboard.yaml", [yaml.safe_dump({"statistics": statistics})])
    logs.write(folder / "conf" / "review.yaml", [yaml.safe_dump(review)])
    nirboard("prepare", logs.write(folder / "log.jsonl", events), "--home", folder / "home")
    return folder / "home"


@pytest.fixture(scope="module")
def run(home):
    def run(*arguments, expect=0):
        return nirboard(*arguments, "--home", home, "--config", home.parent / "conf", expect=expect)

    return run


@pytest.fixture(scope="module")
def drawn(run):
    return run("review", "--json").json


@pytest.fixture(scope="module")
def browsed(drawn, home):
    """A person labels the page by keyboard, closes it half-way, and saves at the end."""
    keys = {SLANG: "w45", WORKS: "w55", FAILS: "pc" + "p21", FOREIGN: ""}
    seen = {"requests": set(), "errors": [], "file": home.parent / "labels.csv"}
    with launched() as browser:
        page = browser.new_page()
        page.on("request", lambda request: seen["requests"].add(request.url))
        page.on("console", lambda message: seen["errors"].append(message.text))
        page.on("pageerror", lambda error: seen["errors"].append(error.message))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(Path(drawn["page"]).as_uri())
        for number, text in enumerate(page.locator(".turn p").all_text_contents()):
            page.keyboard.type(keys[text] + "\n")
            if number == 20:
                page.reload()
        with page.expect_download() as download:
            page.keyboard.press("s")
        download.value.save_as(seen["file"])
        return seen | {"title": page.title(), "status": page.inner_text("#status")}


@pytest.fixture(scope="module")
def imported(run, browsed):
    return run("review", "--import", browsed["file"], "--json").json


def test_the_sample_is_blind_private_and_has_known_probabilities(drawn, home):
    files = [Path(drawn["page"]), Path(drawn["sheet"])]
    shown = "".join(file.read_text(encoding="utf-8") for file in files)
    record = json.loads((files[0].parent / "sample.json").read_text())
    assert [case["probability"] for case in record["cases"][:61]] == [0.5] * 60 + [None]
    assert not any(hidden in shown for hidden in ("alpha", "beta", logs.made_up_token()))
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
    assert set(pages_showing(home, ["beta-2-30.5"])) == set(files)
    assert '"command": "review"' in (home / "audit.jsonl").read_text()


def test_a_browser_labels_the_sample_offline_and_its_file_imports(drawn, browsed, imported):
    turns = drawn["turns"] + drawn["uncertain_turns"]
    assert (browsed["requests"], browsed["errors"]) == ({Path(drawn["page"]).as_uri()}, [])
    assert browsed["title"].startswith("nirboard review")
    assert browsed["status"] == f"{turns} of {turns} turns labelled"
    assert (imported["added"], imported["problems"]) == (turns, [])


def test_the_sheet_changes_a_label_names_a_bad_row_and_repeats_nothing(
    run, drawn, browsed, imported
):
    saved, sheet = (
        list(csv.DictReader(io.StringIO(Path(file).read_text(encoding="utf-8-sig"))))
        for file in (browsed["file"], drawn["sheet"])
    )
    rows = [sheet[0] | saved[0], sheet[1] | {"praise": "?"}, sheet[-1] | {"go_ahead": "x"}]
    with Path(drawn["sheet"]).open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter="\t").writerows([rows[0], *(row.values() for row in rows)])
    outcome = run("review", "--import", drawn["sheet"], expect=2)
    assert "Labels stored: 1. Already there: 1." in outcome.out
    assert "row 3: praise" in outcome.err


def test_calibrating_corrects_the_board_and_only_proposes_a_classifier(run, imported, home, spark):
    lake = lake_of(spark, home)
    versions = [lake.version(table) for table in ("signals", "sessions")]
    printed = run("calibrate").out
    [record] = home.glob("calibrations/*/calibration.json")
    result = json.loads(record.read_text())
    assert all(
        words in printed for words in ("SIMULATED", "Label-corrected", "Nothing was applied")
    )

    recall = {a["model"]: a["recall"] for a in result["accuracy"] if a["label"] == "confirmation"}
    assert recall["alpha-1"]["low"] < 0.25 < recall["alpha-1"]["high"] < recall["beta-2"]["low"]

    def alpha(pairs):
        wanted = ("confirmed_rate", "alpha-1")
        return next(p for p in pairs if (p["before"]["metric"], p["before"]["model"]) == wanted)

    detector, corrected = alpha(result["corrected"]).values()
    truth = 0.8 - (0.8 + 24 / 61) / 2
    assert detector["points_high"] < truth
    assert 0 < corrected["points_low"] < truth < corrected["points_high"]
    rescored = alpha(result["rescoring"]["changes"])
    assert (rescored["before"]["rank"], rescored["after"]["rank"]) == (2, 1)
    assert [lake.version(table) for table in ("signals", "sessions")] == versions


def test_the_judge_keeps_to_its_budget_and_never_asks_twice(run, server, home, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("NIRBOARD_JUDGE_KEY", "open sesame")
    first = run("judge", "--turns", "all", "--budget", "110", "--json").json
    assert (first["account"]["labelled"], first["more"]) == (110, True)
    assert "model-labelled: 13." in run("judge", "--turns", "all").out
    sent = json.dumps([request["body"] for request in server.seen])
    assert len(server.seen) == 2 * SIZE + 3
    assert not any(hidden in sent for hidden in ("alpha", "beta", logs.made_up_token()))
    assert "open sesame" not in everything_under(home)
    for folder in ("lake/labels", "calibrations"):
        assert "kettle" not in everything_under(home / folder)


def test_replies_to_one_task_are_exported_as_pairs(run, home):
    """Labels outrank detectors, so the pairs depend on what the tests above have labelled."""
    path = home.parent / "pairs.jsonl"
    result = run("export", path, "--format", "paired", "--json").json
    pairs = [json.loads(line) for line in path.read_text().splitlines()]
    assert len(pairs) == result["examples"] > 0
    for pair in pairs:
        assert list(pair) == ["prompt", "chosen", "rejected"]
        assert "alpha-1" in pair["chosen"][0]["content"]
        assert "beta-2" in pair["rejected"][0]["content"]
    assert logs.made_up_token() not in path.read_text()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "does not exist yet" in run("export", path, expect=2).err
