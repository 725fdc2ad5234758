"""Plans a replay's runs, under names that are the same each time it is started."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import orjson

from nirboard.identity import digest
from nirboard.privacy import Key
from nirboard.replay.settings import ReplaySettings
from nirboard.replay.tasks import ReplayTask


@dataclass(frozen=True, kw_only=True)
class Request:
    """The replay that the user asked for, apart from its tasks."""

    track: Literal["shadow", "benchmark"]
    models: Sequence[str]
    runner: Sequence[str]
    settings: ReplaySettings
    name: str = ""

    def digest(self, *more: object) -> str:
        """Digest all that could change a result. The number of runs at a time is left out."""
        settings, limits = self.settings, self.settings.limits
        terms = (settings.repeats, settings.seed, limits.seconds, limits.output_bytes)
        words = [ascii(word) for word in (self.name, *self.runner)]  # they need not be UTF-8
        return digest(self.track, sorted(self.models), words, terms, more)


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One model's one attempt at one task."""

    replay: str
    session: str
    track: str
    task: ReplayTask
    model: str
    repeat: int

    def brief(self) -> bytes:
        """Write the line of JSON that the runner reads on its standard input."""
        task = self.task
        fields = {"model": self.model, "repeat": self.repeat, "track": self.track}
        fields |= {"id": task.id, "prompt": task.prompt, "scenario": task.scenario}
        return orjson.dumps(fields | {"data": task.data}, option=orjson.OPT_APPEND_NEWLINE)


def plan_runs(
    replay: str, request: Request, tasks: Sequence[ReplayTask], key: Key
) -> Iterator[Attempt]:
    """Yield an attempt for every repeat, task and model.

    A task's runs stand together, in an order drawn for it, so an outage hits models alike.
    """
    seed = request.settings.seed
    for repeat in range(1, request.settings.repeats + 1):
        for task in sorted(tasks, key=lambda task: digest(seed, repeat, task.id)):
            for model in sorted(request.models, key=lambda m: digest(seed, repeat, task.id, m)):
                session = key.pseudonym("run", digest(replay, task.id, model, repeat))
                yield Attempt(
                    replay=replay,
                    session=session,
                    track=request.track,
                    task=task,
                    model=model,
                    repeat=repeat,
                )
