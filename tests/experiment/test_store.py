import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from nirboard.configuration import Configuration
from nirboard.errors import ConfigError
from nirboard.experiment import Experiment, Follower, change, create, load
from tests.command import nirboard


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "allocation.json"
    create(path, Experiment.begin({"a": 0.9, "b": 0.1}))
    return path


def one_more_slot(experiment):
    return experiment.with_every_split(lambda split: split.moving(1, source="a", target="b"))


def test_writers_at_once_lose_nothing_and_readers_see_whole_files(file):
    def write_and_read(_):
        change(file, one_more_slot)
        return load(file).current.version

    with ThreadPoolExecutor(6) as pool:
        assert max(pool.map(write_and_read, range(24))) == 25
    assert load(file).current.default.share("b") == 0.1024


def test_a_change_keeps_a_link_and_the_files_mode(file):
    file.chmod(0o640)
    link = file.with_name("link.json")
    link.symlink_to(file)
    change(link, one_more_slot)
    assert link.is_symlink()
    assert (load(file).current.version, file.stat().st_mode & 0o777) == (2, 0o640)


def test_a_write_that_fails_leaves_the_old_file(file, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    before = file.read_bytes()
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        change(file, one_more_slot)
    assert file.read_bytes() == before


def test_a_file_is_never_made_twice(file):
    with pytest.raises(ConfigError, match="exists already"):
        create(file, Experiment.begin({"c": 1}))


@pytest.mark.parametrize(
    ("head", "period", "message"),
    [
        ({"format": 2}, {}, "it has format 2"),
        ({"unit": "team"}, {}, "session or user"),
        ({"history": []}, {}, "one or more versions"),
        ({}, {"slots": {"a": [[0, 9000]]}}, "cover 0 to 10000"),
        ({}, {"slots": {"a": [[0, 10000]], "b": [[0, 5]]}}, "cover 0 to 10000"),
        ({}, {"slots": {"a": 1}}, "wrong type"),
        ({}, {"start": "2026-01-01"}, "with a zone"),
        ({}, {"strata": {"x": {"a": [[0, 10000]]}}}, "no field is named"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(file, head, period, message):
    document = json.loads(file.read_text())
    document["history"][0] |= period
    file.write_text(json.dumps(document | head))
    with pytest.raises(ConfigError, match=message):
        load(file)


def test_a_follower_keeps_the_last_good_version_and_warns_once(file, caplog):
    follower, good = Follower(file), file.read_bytes()
    first = follower.latest()
    for damage in (lambda: file.write_bytes(good[:50]), file.unlink):
        damage()
        assert [follower.latest(), follower.latest()] == [first, first]
    assert caplog.text.count("keeping version 1") == 2
    file.write_bytes(good)
    change(file, one_more_slot)
    assert follower.latest().current.version == 2


def test_the_commands_in_the_docs_make_a_file_that_a_board_reads(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/guides/assignment.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    *_, shown = [nirboard(*shlex.split(c)) for c in re.findall(r"(?m)^nirboard (.*)", page)]
    assert "scenario=coding: model-a 100%\n  Not on code yet" in shown.out

    settings = Configuration.load(allocation="allocation.json", stratum=[]).settings
    assert settings.board.strata == ("scenario",)
    assert [period.strata for period in settings.routing.periods] == [
        {},
        {"coding": {"model-a": 1}},
    ]
    assert settings.routing.periods[1].shares == {"model-a": 0.9, "model-b": 0.1}


def test_going_back_by_hand_names_the_strata_that_it_missed(tmp_path):
    allocate = ("allocate", "--allocation", tmp_path / "a.json", "--json", "--shares")
    nirboard(*allocate, "a=0.9,b=0.1", "--stratum", "attributes.plan")
    nirboard(*allocate, "a=0.5,b=0.5", "--only", "free")
    assert "b still serves free" in nirboard(*allocate, "a=1").err
    assert nirboard(*allocate, "a=1", "--everywhere").json["strata"] == {"free": {"a": 1}}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--shares", "a=0.5"], "sum to 1"),
        (["--shares", "a=1", "--unit", "user"], "the file's unit is session"),
        (["--shares", "a=1", "--only", "coding"], "made with --stratum"),
        (["--shares", "openai/a=0.5,azure/a=0.5"], "for one model"),
        (["--everywhere"], "give --shares"),
    ],
)
def test_a_mistake_changes_nothing(file, flags, message):
    before = file.read_bytes()
    assert message in nirboard("allocate", "--allocation", file, *flags, expect=2).err
    assert file.read_bytes() == before
