from collections import Counter
from dataclasses import replace

import pytest

from nirboard.errors import InputError
from nirboard.privacy import DEMO_KEY
from nirboard.replay.checks import shortfall
from nirboard.replay.messages import quotas
from nirboard.replay.plan import plan_runs
from nirboard.replay.tasks import ReplayTask, read_suite
from tests import logs
from tests.command import nirboard
from tests.replay.runners import request

GOOD = {"id": 1, "prompt": "Add 2 and 2.", "answer": 4}


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("private words", "not valid JSON"),
        ({"prompt": "private words"}, "no id"),
        ({"id": "b", "prompt": " "}, "no prompt"),
        ({"id": "1", "prompt": "private words"}, "same id"),
        ({"id": "b", "prompt": "private words", "scenario": []}, "scenario is not"),
    ],
)
def test_a_bad_task_is_named_by_its_line_and_not_quoted(tmp_path, line, problem):
    with pytest.raises(InputError, match=f"line 3: .*{problem}") as error:
        read_suite(logs.write(tmp_path / "suite.jsonl", [GOOD, "", line]))
    assert "private" not in str(error.value)


def test_an_edited_task_is_another_task(tmp_path):
    [task] = read_suite(logs.write(tmp_path / "suite.jsonl", [GOOD]))
    assert (task.id, task.data) == ("1", {"answer": 4})
    edits = [task, replace(task, prompt="Add 2 and 3."), replace(task, data={"answer": 5})]
    assert len({edit.pairing_id for edit in edits}) == 3


def test_a_replay_is_known_by_all_that_could_change_its_result():
    base = request(["run"])
    same = [request(["run"], models=("b", "a")), request(["run"], parallel=9)]
    others = [
        request(["run", "--fast"]),
        request(["run"], models=("a", "c")),
        request(["run"], repeats=2),
        request(["run"], limits={"seconds": 1}),
        replace(base, name="again"),
    ]
    assert {one.digest() for one in same} == {base.digest()}
    assert len({one.digest() for one in [base, *others]}) == 6


def test_no_model_always_goes_first():
    tasks = [ReplayTask(id=str(n), prompt="Go.") for n in range(100)]
    runs = list(plan_runs("r", request(["run"], repeats=2), tasks, DEMO_KEY))
    assert runs == list(plan_runs("r", request(["run"], repeats=2), tasks[::-1], DEMO_KEY))
    assert len({run.session for run in runs}) == 400
    assert [run.task for run in runs[::2]] == [run.task for run in runs[1::2]]
    assert 70 < Counter(run.model for run in runs[::2])["a"] < 130


def test_a_sample_follows_the_traffic_as_far_as_its_supply_allows():
    traffic = {"chat": 100, "coding": 600, "work": 300}
    assert quotas(50, traffic, traffic) == {"chat": 5, "coding": 30, "work": 15}
    assert quotas(50, traffic, traffic | {"coding": 10}) == {"chat": 10, "coding": 10, "work": 30}
    assert quotas(50, traffic, {"chat": 3}) == {"chat": 3}


def test_a_replay_that_cannot_rank_says_so_beforehand(settings):
    assert "30 tasks" in shortfall(10, 50, settings.statistics)
    assert "--repeats 2" in shortfall(16, 1, settings.statistics)
    assert shortfall(40, 1, settings.statistics) is None


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("--model b -- no-such-runner", "is not a program"),
        ("-- true", "twice or more"),
        ("--model openai/a -- true", "are both a"),
        ("--model b --sample 5 -- true", "either --suite"),
        ("--model b --window 7d -- true", "--sample draws"),
        ("--model b --timeout 0 -- true", "limits.seconds"),
        ("--model b --keep-raw nirboard-home/raw -- true", "outside the home"),
    ],
)
def test_mistakes_are_found_before_anything_is_made(tmp_path, monkeypatch, arguments, problem):
    monkeypatch.chdir(tmp_path)
    suite = logs.write(tmp_path / "suite.jsonl", [GOOD])
    refused = nirboard("replay", "--suite", suite, "--model", "a", *arguments.split(), expect=2)
    assert problem in refused.err
    assert list(tmp_path.iterdir()) == [suite]
