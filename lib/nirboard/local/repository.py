"""Reads from a local git repository what became of commits and pull requests.

Only `git log` and two look-ups are run. They read no file's content, and reach no network.
"""

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Final, NamedTuple

from nirboard.errors import InputError, SetupError

_FORMAT: Final = "%H%n%P%n%ct%n%ae %at%n%B"
_REVERTS: Final = re.compile(r"^This reverts commit ([0-9a-f]{7,64})\b", re.MULTILINE)
_REVERTS_REQUEST: Final = re.compile(r"^Reverts [\w./-]*#(\d{1,9})\b", re.MULTILINE)
_MERGES_REQUEST: Final = re.compile(
    r"\AMerge pull request #(\d{1,9})\b|\A[^\n]* \(#(\d{1,9})\)$|^See merge request \S*!(\d{1,9})$",
    re.MULTILINE,
)
# The host and the path, without the credentials that an address may hold.
_REMOTE: Final = re.compile(
    r"(?:\w+://)?(?:[^/]*@)?(?P<host>[\w.-]+)(?::\d+/|:/?|/)(?P<path>[\w./-]+?)(?:\.git)?/?"
)
_SHORT: Final = 7


class Commit(NamedTuple):
    hash: str
    parents: list[str]
    time: int
    author: str  # with the time of authorship, which a rebase or a cherry-pick keeps
    message: str

    @property
    def likeness(self) -> tuple[str, str]:
        return self.author, self.message.partition("\n")[0]

    @property
    def request(self) -> str | None:
        """The number of the pull request that it merges, if its message names one."""
        found = _MERGES_REQUEST.search(self.message)
        return found[found.lastindex or 0] if found else None


class Fate(NamedTuple):
    status: str
    time: int


@dataclass(frozen=True)
class Repository:
    """A git repository on this machine."""

    path: Path

    def outcomes(self, branch: str | None, since: datetime | None) -> list[dict[str, str]]:
        """Give a native `outcome` row for all work that `branch` has merged or reverted."""
        tips = [branch] if branch else self._main_branches()
        landed = self._log("--topo-order", "--reverse", "--end-of-options", *tips, "--")
        others = self._log("--all", "--reflog", "--end-of-options", *(f"^{t}" for t in tips), "--")
        fates, address = _fates(landed), self._address()
        twins = {commit.likeness: fates[commit.hash] for commit in landed}
        named = [("commit", commit.hash, fates[commit.hash]) for commit in landed]
        named += [("commit", c.hash, twins[c.likeness]) for c in others if c.likeness in twins]
        named += [
            ("pull_request", f"{address}/pull/{commit.request}", fates[commit.hash])
            for commit in landed
            if address and commit.request
        ]
        start = since.timestamp() if since else 0
        return [_row(field, name, fate) for field, name, fate in named if fate.time >= start]

    def _main_branches(self) -> list[str]:
        listed = self._git("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
        own = [name for name in listed.split() if name.startswith("refs/heads/")]
        usual = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")
        if found := [name for name in usual if name in listed.split()] or own * (len(own) == 1):
            return found
        problem = "name the branch that work is merged into, with --branch" if own else "no commits"
        raise InputError(f"{self.path}: {problem}")

    def _address(self) -> str | None:
        remote = self._git("config", "--default", "", "--get", "remote.origin.url").strip()
        found = _REMOTE.fullmatch(remote)
        return found and f"https://{found['host']}/{found['path']}"

    def _log(self, *revisions: str) -> list[Commit]:
        options = "-z", "--no-show-signature", "--encoding=UTF-8", f"--format={_FORMAT}"
        entries = filter(None, self._git("log", *options, *revisions).split("\0"))
        return [
            Commit(name, parents.split(), int(time or 0), author, message)
            for name, parents, time, author, message in (e.split("\n", 4) for e in entries)
        ]

    def _git(self, *arguments: str) -> str:
        # Inside a hook, git's own variables would point at another repository than the one named.
        environment = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
        try:
            done = subprocess.run(
                ["git", "-C", str(self.path), *arguments],
                capture_output=True,
                check=False,
                env=environment | {"GIT_NO_LAZY_FETCH": "1"},
            )
        except FileNotFoundError:
            raise SetupError("git is not installed, or is not on the PATH") from None
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise InputError(f"{self.path}: {cause.removeprefix('fatal: ')}")
        return done.stdout.decode(errors="replace")


def _fates(landed: Sequence[Commit]) -> dict[str, Fate]:
    """Follow a branch's history, oldest first. Reverting a revert restores what it undid."""
    commits = {commit.hash: commit for commit in landed}
    brought = _brought_by_merges(commits)
    named = {commit.hash[:_SHORT]: commit for commit in landed}
    named |= {f"#{commit.request}": commit for commit in landed if commit.request}
    fates: dict[str, Fate] = {}
    changed: dict[str, dict[str, Fate]] = {}  # by a revert, and to what
    for commit in landed:
        targets = [named[name].hash for name in _reverted_by(commit) if name in named]
        undone = [one for name in targets for one in (name, *brought.get(name, ())) if one in fates]
        changes = dict.fromkeys(undone, Fate("reverted", commit.time))
        for name in undone:
            for earlier, fate in changed.get(name, {}).items():
                status = "merged" if fate.status == "reverted" else "reverted"
                changes[earlier] = Fate(status, commit.time)
        changed[commit.hash] = changes
        fates |= changes | {commit.hash: Fate("merged", commit.time)}
    return fates


def _reverted_by(commit: Commit) -> Iterator[str]:
    yield from (name[:_SHORT] for name in _REVERTS.findall(commit.message))
    yield from (f"#{number}" for number in _REVERTS_REQUEST.findall(commit.message))


def _brought_by_merges(commits: dict[str, Commit]) -> dict[str, list[str]]:
    """For each commit on the branch's own line, the others that came in with it."""
    line, name = [], next(reversed(commits), None)
    while name in commits:
        line.append(commits[name])
        name = next(iter(commits[name].parents), None)
    seen, brought = {commit.hash for commit in line}, {}
    for merge in reversed(line):
        waiting, own = merge.parents[1:], []
        while waiting:
            if (name := waiting.pop()) in commits and name not in seen:
                seen.add(name)
                own.append(name)
                waiting += commits[name].parents
        brought[merge.hash] = own
    return brought


def _row(field: str, name: str, fate: Fate) -> dict[str, str]:
    time = datetime.fromtimestamp(fate.time, UTC).isoformat()
    return {"kind": "outcome", field: name, "status": fate.status, "time": time}
