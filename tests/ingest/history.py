"""Random histories of two folders of logs, and a simple model of what a lake must then hold.

The model knows each event by a number that no mend changes. The lake has to work that out.
"""

from dataclasses import dataclass, field
from datetime import datetime

from tests import logs

MENDS = {
    "model": lambda record: record["model"] + "x",
    "cost_usd": lambda record: record["cost_usd"] + 1,
    "track": lambda record: "shadow" if record["track"] == "live" else "live",
    "time": lambda record: record["time"] + 1,
}
START = int(logs.START.timestamp())


def facts_of(text, model, cost, track, time):
    seconds = time.timestamp() if isinstance(time, datetime) else time
    return text, model, cost, track, int(seconds)


@dataclass
class History:
    """`lake` has `read(folder, reread=…, only=…)`, `drop(folder)` and `facts()`."""

    root: object
    random: object
    lake: object
    files: dict = field(default_factory=dict)  # each path's records, by number
    stored: dict = field(default_factory=dict)  # each event's record
    holders: dict = field(default_factory=dict)  # each event's paths
    count: int = 0

    def __post_init__(self):
        self.folders = [self.root / "a", self.root / "b"]
        for folder in self.folders:
            self.grow(folder, sessions=3)

    def step(self, change=None, action=None):
        """Change a folder, do something with the lake, and compare it with the model."""
        folder = self.random.choice(self.folders)
        changes = [
            "grow",
            "grow",
            "mend",
            "mend",
            "delete",
            "rotate",
            "expire",
            "truncate",
            "share",
        ]
        actions = ["read", "read", "reread", "reread", "filtered", "fail", "drop"]
        change, action = (
            change or self.random.choice(changes),
            action or self.random.choice(actions),
        )
        getattr(self, change)(folder)
        getattr(self, action)(folder)
        expected = [
            facts_of(*(record[name] for name in ("text", "model", "cost_usd", "track", "time")))
            for record in self.stored.values()
        ]
        assert sorted(self.lake.facts()) == sorted(expected), (change, action)

    def grow(self, folder, sessions=2):
        log = self.files.setdefault(folder / "app.jsonl", {})
        for _ in range(sessions):
            session, has_ids = f"s{self.count}", self.random.random() < 0.5
            for _ in range(2):
                self.count += 1
                log[self.count] = {
                    "kind": "assistant",
                    "session_id": session,
                    "text": f"Reply {self.count}.",
                    "model": "m",
                    "cost_usd": 1.0,
                    "track": "live",
                    "time": START + 600 * self.count,
                    **({"event_id": f"e{self.count}"} if has_ids else {}),
                }

    def mend(self, folder):
        """One field of an event, from a log that the lake has as it stands."""
        self.read(folder)
        log = self.files[folder / "app.jsonl"]
        own = [n for n in log if sum(n in other for other in self.files.values()) == 1]
        if own and len(log) > 1:
            number, name = self.random.choice(own), self.random.choice(list(MENDS))
            log[number] = log[number] | {name: MENDS[name](log[number])}
            self.read(folder)

    def delete(self, folder):
        log = self.files[folder / "app.jsonl"]
        self.read(folder)
        if len(log) > 4:
            del log[self.random.choice(list(log)[2:-2])]

    def rotate(self, folder):
        self.files[folder / f"app-{self.count}.jsonl"] = self.files.pop(folder / "app.jsonl")
        self.grow(folder)

    def expire(self, folder):
        """The oldest file goes, or else the head of the only one."""
        old = [path for path in self.files if path.parent == folder and path.name != "app.jsonl"]
        log = self.files[folder / "app.jsonl"]
        if old:
            del self.files[old[0]]
        elif len(log) > 2:
            del log[min(log)]

    def truncate(self, folder):
        self.files[folder / "app.jsonl"] = {}
        self.grow(folder)

    def share(self, folder):
        [other] = set(self.folders) - {folder}
        self.files[folder / f"copy-{self.count}.jsonl"] = dict(self.files[other / "app.jsonl"])
        self.grow(other, sessions=1)

    def read(self, folder, reread=False, only=None):
        self._write(folder)
        assert self.lake.read(folder, reread=reread, only=only)
        own = {path: log for path, log in self.files.items() if path.parent == folder}
        present = {number for log in own.values() for number in log}
        for path, log in own.items():
            if reread:
                self._agree(path, log, present)
            for number, record in log.items():
                if only is None or record["session_id"] == only:
                    self.stored[number] = record
                    self.holders.setdefault(number, set()).add(path)

    def reread(self, folder):
        self.read(folder, reread=True)

    def filtered(self, folder):
        only = self.random.choice(list(self.files[folder / "app.jsonl"].values()))["session_id"]
        self.read(folder, reread=True, only=only)

    def fail(self, folder):
        self._write(folder)
        logs.write(folder / "torn.jsonl", [f"not JSON {n}" for n in range(40)])
        assert not self.lake.read(folder, reread=True, only=None)

    def drop(self, folder):
        if any(path.parent == folder for paths in self.holders.values() for path in paths):
            self.lake.drop(folder)
            for number in list(self.holders):
                self._release(number, lambda path: path.parent == folder)

    def _agree(self, path, log, present):
        """What a file held between the first and the last that it still holds was deleted."""
        held = [number for number, paths in self.holders.items() if path in paths]
        kept = [number for number in held if number in log]
        for number in held:
            if kept and min(kept) < number < max(log) and number not in log:
                if number in present:
                    self._release(number, lambda other: other == path)
                else:
                    self._release(number, lambda other: other.parent == path.parent)

    def _release(self, number, lets_go):
        self.holders[number] = {path for path in self.holders[number] if not lets_go(path)}
        if not self.holders[number]:
            del self.holders[number], self.stored[number]

    def _write(self, folder):
        for path in folder.glob("*") if folder.exists() else ():
            if path not in self.files:
                path.unlink()
        for path, log in self.files.items():
            text = "".join(f"{line}\n" for line in logs.lines(log.values()))
            if path.parent == folder and not (path.exists() and path.read_text() == text):
                logs.write(path, log.values())
