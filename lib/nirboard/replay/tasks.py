"""Defines the tasks that every model is given, and reads a benchmark suite of them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

from nirboard.errors import InputError, UnreadableError
from nirboard.formats.native import read_fields
from nirboard.formats.records import Record, parse_record
from nirboard.identity import digest

_OWN_FIELDS: Final = ("id", "prompt", "scenario")
_LONGEST_ID: Final = 200


@dataclass(frozen=True, kw_only=True)
class ReplayTask:
    """One thing that every model is asked to do."""

    id: str
    prompt: str
    scenario: str | None = None
    data: dict[str, Any] = field(default_factory=dict)  # for the runner alone, and never stored

    # Only a task that copies a live message has these.
    session: str | None = None
    user: str | None = None  # a pseudonym

    @property
    def pairing_id(self) -> str:
        """The lake's `task_id`. A task that was edited is not paired with its former self."""
        if self.session:
            return self.id
        return f"{self.id}#{digest(self.prompt, self.scenario, self.data)[:8]}"


def read_suite(path: Path) -> list[ReplayTask]:
    """Read a suite of tasks from a JSON Lines file.

    One bad line refuses the suite: a benchmark with a task missing is another benchmark.
    """
    tasks: dict[str, ReplayTask] = {}
    for number, line in enumerate(path.read_bytes().split(b"\n"), 1):
        if not line.strip():
            continue
        try:
            task = _task(parse_record(line))
        except UnreadableError as error:
            raise InputError(
                f"{path}, line {number}: {error.reason}; a suite has one JSON object a line, "
                "with an id and a prompt"
            ) from None
        if tasks.setdefault(task.id, task) is not task:
            raise InputError(f"{path}, line {number}: an earlier task has the same id")
    if not tasks:
        raise InputError(f"{path} holds no task")
    return list(tasks.values())


def _task(record: Record) -> ReplayTask:
    name, prompt = record.get("id"), record.get("prompt")
    if type(name) not in (str, int) or not 0 < len(str(name).strip()) <= _LONGEST_ID:
        raise UnreadableError(f"no id of 1 to {_LONGEST_ID} characters")
    if not isinstance(prompt, str) or not prompt.strip():
        raise UnreadableError("no prompt")
    return ReplayTask(
        id=str(name).strip(),
        prompt=prompt,
        scenario=read_fields({"scenario": record.get("scenario")}).get("scenario"),
        data={key: value for key, value in record.items() if key not in _OWN_FIELDS},
    )
