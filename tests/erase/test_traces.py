"""A forgotten person's id and sessions in reports, in MLflow and in review sheets."""

import json
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from markupsafe import escape
from mlflow import MlflowClient

from nirboard.erase.pages import pages_left, withdraw_pages
from nirboard.erase.traces import Traces, users_named_in
from nirboard.erase.tracked import clean_tracked
from nirboard.errors import LakeError
from nirboard.lake.forgotten import Listed, Register
from nirboard.privacy import DEMO_KEY
from nirboard.privacy.pages import register_page
from nirboard.progress import Progress
from nirboard.report.commands import Commands
from nirboard.report.markdown import as_text
from nirboard.review.sampling.answers import read_answers
from nirboard.review.sampling.sample import Case, Population, Sample
from nirboard.tracking.record import KIND
from nirboard.tracking.store import Store, local_uri
from tests import logs
from tests.command import everything_under


def traces_of(user, *names, sessions=()):
    users = users_named_in(names, DEMO_KEY, {DEMO_KEY.pseudonym("user", user)})
    return Traces.of(names, users, sessions.__contains__)


@pytest.mark.parametrize("written", [str, json.dumps, escape, as_text])
@pytest.mark.parametrize(
    ("user", "name"),
    [
        ("akimura77", "/logs/akimura77/chat.jsonl"),
        ("akimura77", "/logs/chat-AKimura77-03.jsonl"),
        ("kim", "/logs/kim.jsonl"),
        ("o'brien_zoë", "/logs/o'brien_zoë"),
        ("4711007", "main.logs.user_4711007"),
    ],
)
def test_an_id_leaves_a_sources_name_however_that_is_escaped(user, name, written):
    renamed = traces_of(user, name).rename(str(written(name)))
    assert DEMO_KEY.pseudonym("user", user) in renamed
    assert user[-3:] not in renamed.replace(DEMO_KEY.pseudonym("user", user), "").lower()


def test_the_same_letters_stay_in_a_model_and_in_another_persons_folder():
    traces = traces_of("mistral", "/logs/mistral/chat.jsonl", "/logs/mistral2/chat.jsonl")
    text = "mistral-large leads in /logs/mistral2/chat.jsonl and openrouter/mistral"
    assert traces.rename(text) == text


@pytest.mark.parametrize("user", ["1", "2026", "kim"])
def test_a_short_id_is_not_looked_for_inside_names(user):
    assert traces_of(user, "/logs/2026/1/kim-lee-part-1.jsonl").renames == []


def write_report(folder, *lists, options=()):
    commands = Commands(SimpleNamespace(options=options))
    alerts = [{"sessions": sessions} for sessions in lists]
    logs.write(folder / "board.json", [{"alerts": alerts, "sources": ["/logs/akimura77"]}])
    codes = [f"<code>{escape(commands.sessions(sessions))}</code>" for sessions in lists]
    return logs.write(folder / "index.html", codes)


@pytest.mark.parametrize("options", [[], ["--home", "/data/1"]])
def test_alerts_lose_the_forgotten_sessions_and_keep_the_others(tmp_path, options):
    page = write_report(tmp_path / "run", ["1", "10"], ["kim's"], ["10"], options=options)

    traces_of("kim", sessions={"1", "kim's"}).clean_folder(tmp_path)

    alerts = json.loads(page.with_name("board.json").read_text())["alerts"]
    assert [alert["sessions"] for alert in alerts] == [["10"], [], ["10"]]
    assert page.read_text().count(" ".join(["<code>nirboard evidence", *options, "10<"])) == 2
    assert "kim" not in page.read_text()


@pytest.mark.parametrize("is_the_homes", [True, False])
def test_mlflow_keeps_no_trace(tmp_path, is_the_homes):
    home = tmp_path / "home"
    place = home if is_the_homes else tmp_path / "server"
    report = write_report(tmp_path / "report", ["okapi-1", "zebra-1"]).parent
    place.mkdir()
    client = MlflowClient(local_uri(place))
    experiment = client.create_experiment("nirboard", (place / "mlartifacts").as_uri())
    tags = {KIND: "leaderboard", "sources": "/logs/akimura77"}
    run = client.create_run(experiment, tags=tags).info.run_id
    client.log_artifacts(run, str(report))
    traces = traces_of("akimura77", "/logs/akimura77", sessions={"okapi-1"})

    clean_tracked(home, Store(local_uri(place), "nirboard", None), traces)

    left = everything_under(place if is_the_homes else place / "mlartifacts")
    assert [word for word in ("akimura77", "okapi", "zebra") if word in left] == ["zebra"]
    assert client.get_run(run).data.tags["sources"].startswith("/logs/user-")


def test_a_store_that_cannot_be_opened_is_named(tmp_path):
    with pytest.raises(LakeError, match="may still name them"):
        clean_tracked(tmp_path, Store("nowhere://store", "nirboard", None), traces_of("kim"))


def test_the_list_knows_one_stretch_of_a_users_thread_from_another():
    stretch = Listed.thread("user:user-2", 100, 200)
    register = Register({"user-1"}, {stretch.pseudonym: [stretch]})
    names = "user:user-1@5", "user:user-2@100", "user:user-2@900", "other"
    assert [register.has_session(name) for name in names] == [True, True, False, False]


def test_a_withdrawn_sheet_leaves_its_labels_and_an_export_elsewhere_is_remembered(tmp_path):
    home, export = tmp_path / "home", logs.write(tmp_path / "export.jsonl", ["okapi"])
    sample = Sample(
        name="s1",
        drawn=datetime.now(UTC),
        population=Population(track="live", start=None, end=None, batch=1, max_turns=9, erased=0),
        labels=("praise",),
        ratings=("quality",),
        cases=(Case(draw="random", probability=1, events=(7, 8)),),
    )
    sample.save(home)
    rows = ["item;turn;none;praise;quality", "s1-1-1;okapi;x;;", "s1-1-2;okapi;;x;4"]
    sheet = logs.write(sample.folder(home) / "review.csv", rows)
    answers = read_answers(sheet, [sample]).given
    register_page(home, export, ["s"])

    deleted = withdraw_pages(SimpleNamespace(home=home, progress=Progress()), [sheet, export])

    assert (deleted, pages_left(home)) == ([sheet], [export])
    assert "okapi" not in everything_under(home)
    [kept] = sheet.parent.glob("*.csv")
    assert read_answers(kept, [sample]).given == answers
    assert len(answers) == 2
