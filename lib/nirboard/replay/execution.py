"""Carries out a replay's runs, several at a time, and records each as it ends."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from threading import Event

from nirboard.errors import InputError
from nirboard.replay.plan import Attempt, Request
from nirboard.replay.process import Output, run_command
from nirboard.replay.transcript import Transcriber, Transcript


@dataclass(frozen=True)
class AttemptRunner:
    """Runs a replay's attempts through the team's command, and hands on their transcripts."""

    request: Request
    transcriber: Transcriber
    record: Callable[[Transcript], None]
    raw_folder: Path | None = None  # where the user wants unredacted output kept

    def carry_out(self, attempts: Sequence[Attempt], *, has_worked: bool = False) -> None:
        """Run these attempts, and record each as it ends.

        Until the runner prints an event, its failures may be its own and not a model's. They are
        held back meanwhile. `has_worked` says that it did so before a resumption, which is enough
        where too few runs are left to tell.
        """
        size = self.request.settings.probation_tasks * len(self.request.models)
        on_probation = {attempt.session for attempt in attempts[:size]}
        held: list[Transcript] = []
        is_alive = has_worked and len(attempts) < size
        with closing(self._outputs(attempts)) as outputs:
            for attempt, output in outputs:
                self._keep_raw(attempt, output)
                held.append(self.transcriber.transcribe(attempt, output))
                on_probation.discard(attempt.session)
                is_alive = is_alive or not held[-1].is_silent
                if not (is_alive or on_probation):
                    raise InputError(self._why_broken(held))
                while is_alive and held:
                    self.record(held.pop())

    def _outputs(
        self, attempts: Sequence[Attempt]
    ) -> Generator[tuple[Attempt, Output], None, None]:
        """Runs start only as others are taken, so little output is ever held, or lost to a kill."""
        settings, stop, waiting = self.request.settings, Event(), iter(attempts)
        running: dict[Future[Output], Attempt] = {}
        with ThreadPoolExecutor(settings.parallel) as pool:
            try:
                while True:
                    for attempt in islice(waiting, settings.parallel - len(running)):
                        job = (self.request.runner, attempt.brief(), settings.limits, stop)
                        running[pool.submit(run_command, *job)] = attempt
                    if not running:
                        return
                    for ended in wait(running, return_when=FIRST_COMPLETED).done:
                        yield running.pop(ended), ended.result()
            finally:
                stop.set()

    def _keep_raw(self, attempt: Attempt, output: Output) -> None:
        if self.raw_folder is None:
            return
        self.raw_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        streams: dict[str, bytes | bytearray]
        streams = {"stdin": attempt.brief(), "stdout": output.stdout, "stderr": output.stderr}
        for name, content in streams.items():
            with open(self.raw_folder / f"{attempt.session}.{name}", "wb", opener=_private) as file:
                file.write(content)

    def _why_broken(self, failed: Sequence[Transcript]) -> str:
        counts = Counter(transcript.failure for transcript in failed)
        causes = "; ".join(f"{count} × {failure}" for failure, count in counts.most_common(3))
        where = f"is in {self.raw_folder}" if self.raw_folder else "is kept by --keep-raw FOLDER"
        return (
            f"the runner printed no event in its first {len(failed):,} runs ({causes}), so it is "
            f"taken to be broken and they are not counted; what it printed {where}"
        )


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
