import json
import os
import subprocess
from itertools import count

import pytest

from tests import logs
from tests.command import nirboard


class Git:
    """A repository whose clock gains a minute with each command."""

    def __init__(self, path):
        self.path, self._minutes = path, count(60)
        path.mkdir()
        self("init", "--initial-branch=main")
        self.commit("start")

    def __call__(self, *arguments):
        own = {"NAME": "A", "EMAIL": "a@example.org", "DATE": logs.at(minutes=next(self._minutes))}
        named = {f"GIT_{who}_{k}": v for who in ("AUTHOR", "COMMITTER") for k, v in own.items()}
        env = os.environ | named | {"GIT_CONFIG_GLOBAL": os.devnull}
        return subprocess.check_output(["git", *arguments], cwd=self.path, env=env, text=True)

    def commit(self, name, message=None):
        (self.path / name).write_text(name)
        self("add", name)
        self.printed = self("commit", "-m", message or name)
        return self("rev-parse", "HEAD").strip()

    def statuses(self, *flags):
        rows = map(json.loads, nirboard("outcomes", self.path, *flags).out.splitlines())
        return {row.get("commit") or row["pull_request"]: row["status"] for row in rows}


@pytest.fixture
def git(tmp_path):
    return Git(tmp_path / "repository")


def test_only_what_reached_the_main_branch_is_merged(git):
    git("switch", "-c", "topic")
    picked, waiting = git.commit("picked"), git.commit("waiting")
    git("switch", "main")
    git("cherry-pick", picked)
    git("switch", "topic")
    assert (git.statuses()[picked], git.statuses().get(waiting)) == ("merged", None)
    assert git.statuses("--branch", "topic")[waiting] == "merged"
    assert git.statuses("--since", "2027-01-01") == {}


def test_a_revert_undoes_a_whole_merge_until_it_is_reverted_itself(git):
    git("remote", "add", "origin", "https://kim:hunter2@git.example/acme/shop.git")
    git("switch", "-c", "topic")
    work = git.commit("work")
    git("switch", "main")
    other = git.commit("other")
    git("merge", "topic", "-m", "Merge pull request #7 from acme/topic")
    request = "https://git.example/acme/shop/pull/7"
    for status, flags in (("reverted", ["-m1"]), ("merged", []), ("reverted", [])):
        git("revert", "--no-edit", *flags, "HEAD")
        found = git.statuses()
        assert (found[work], found[request], found[other]) == (status, status, "merged")


def test_a_squashed_pull_request_is_known_by_its_number(git):
    git("remote", "add", "origin", "git@git.example:acme/shop.git")
    git.commit("one", "Add search (#8)")
    git.commit("two", 'Revert "Add search" (#9)\n\nReverts acme/shop#8')
    found = git.statuses()
    assert [found[f"https://git.example/acme/shop/pull/{n}"] for n in "89"] == [
        "reverted",
        "merged",
    ]


def test_its_rows_become_the_outcome_of_the_task_that_committed(git, tmp_path):
    work = git.commit("work")
    events = [
        {"kind": "user", "text": "Rename the billing module"},
        {"kind": "tool_call", "model": "a", "command": "git commit -m work"},
        {"kind": "tool_result", "exit_code": 0, "text": git.printed},
    ]
    events = [{"session_id": "s", "time": logs.at(seconds=n), **e} for n, e in enumerate(events)]
    files = logs.write(tmp_path / "log.jsonl", events), tmp_path / "outcomes.jsonl"
    git("revert", "--no-edit", work)
    nirboard("outcomes", git.path, "--output", files[1])
    shown = nirboard("inspect", *files, "--json").json
    assert shown["tasks"] == [{"start": 0, "outcome": "failed", "rework": False, "model": "a"}]
    assert (shown["attended"], shown["success"]) == (True, None)


def test_mistakes_are_named(git, tmp_path):
    def refused(*arguments):
        return nirboard("outcomes", *arguments, expect=2).err

    assert "absent" in refused(tmp_path / "absent")
    assert "trunk" in refused(git.path, "--branch", "trunk")
    assert "takes a date" in refused(git.path, "--since", "March")
    refused(git.path, "--branch", f"--output={tmp_path / 'written'}")
    assert not (tmp_path / "written").exists()
    git("branch", "-m", "trunk")
    git("branch", "develop")
    assert "--branch" in refused(git.path)


@pytest.mark.parametrize(
    ("row", "reason"),
    [({"commit": "abc", "status": "merged"}, "7 or more"), ({"commit": "a" * 7}, "status is not")],
)
def test_a_bad_row_is_rejected_with_its_cause(tmp_path, row, reason):
    records = [*logs.session("s", "a", success=True), {"kind": "outcome", **row}]
    assert reason in nirboard("inspect", logs.write(tmp_path / "log.jsonl", records)).err
