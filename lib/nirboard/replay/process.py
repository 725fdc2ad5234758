"""Runs a team's command once, within limits, and leaves none of its process group behind."""

import os
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from threading import Event
from typing import Final, Literal

from nirboard.errors import InputError
from nirboard.privacy.keys import KEY_VARIABLE
from nirboard.replay.settings import RunnerLimits

Fault = Literal["crash", "timeout", "too_much_output", "unreadable_output", "no_output"]

_TICK: Final = 0.05
_READ_BYTES: Final = 2**16

# It leads the runner's process group, and ends that group when its own input closes. So the
# runner goes even if we are killed outright, and the group's id cannot be reused meanwhile.
_WATCHDOG: Final = """
import os, signal, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
signal.signal(signal.SIGHUP, signal.SIG_IGN)
os.read(0, 1)
os.killpg(0, signal.SIGTERM)
time.sleep(float(sys.argv[1]))
os.killpg(0, signal.SIGKILL)
"""


class StoppedError(Exception):
    """A run was cut short because the replay is ending, through no fault of its model."""


@dataclass
class Output:
    """What one run of the command printed, and how it ended.

    Raw text, which stays in memory. Only the tail of `stderr` is kept.
    """

    started: float  # seconds since 1970
    seconds: float = 0.0
    stdout: bytearray = field(default_factory=bytearray, repr=False)
    stderr: bytearray = field(default_factory=bytearray, repr=False)
    exit_code: int | None = None
    fault: Fault | None = None


def run_command(command: Sequence[str], given: bytes, limits: RunnerLimits, stop: Event) -> Output:
    """Run the command with `given` as its input, until it ends or passes a limit.

    It raises `StoppedError` if `stop` is set meanwhile.
    """
    output, began = Output(time.time()), time.monotonic()
    with _started(command, limits) as process, _Pipes(process, given, output) as pipes:
        while process.poll() is None and len(output.stdout) <= limits.output_bytes:
            if stop.is_set():
                raise StoppedError
            if time.monotonic() - began > limits.seconds:
                output.fault = "timeout"
                break
            pipes.serve(_TICK)
        # Not until the pipes close: a child that the runner left behind may hold them open.
        output.seconds, output.exit_code = time.monotonic() - began, process.poll()
        pipes.drain(limits.output_bytes)
    if len(output.stdout) > limits.output_bytes:
        output.fault = "too_much_output"
        del output.stdout[_READ_BYTES:]  # its head shows what went wrong
    elif output.exit_code:
        output.fault = "crash"
    return output


@contextmanager
def _started(command: Sequence[str], limits: RunnerLimits) -> Iterator["subprocess.Popen[bytes]"]:
    watch = [sys.executable, "-I", "-S", "-c", _WATCHDOG, str(limits.grace_seconds)]
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(
        watch, stdin=pipe, stdout=nowhere, stderr=nowhere, process_group=0
    ) as dog:
        process = None
        try:
            process = _start(command, dog.pid)
            yield process
        finally:
            _end(dog.pid, process, limits.grace_seconds)


def _start(command: Sequence[str], group: int) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    environment = {name: value for name, value in os.environ.items() if name != KEY_VARIABLE}
    try:
        return subprocess.Popen(
            command, 0, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, process_group=group
        )
    except OSError as error:
        raise InputError(f"the runner {command[0]} cannot be started: {error.strerror}") from None


def _end(group: int, process: "subprocess.Popen[bytes] | None", grace_seconds: float) -> None:
    """SIGTERM comes first, which gives a runner time to stop its container."""
    if process and process.poll() is None:
        _signal(group, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(grace_seconds)
    _signal(group, signal.SIGKILL)
    if process:
        process.kill()  # it may have left the group
        with process:  # closes its pipes, and waits for it
            pass


def _signal(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS, of a group that has died
        os.killpg(group, number)


class _Pipes(selectors.DefaultSelector):
    """Feeds a process and reads it, without ever waiting on it."""

    def __init__(self, process: "subprocess.Popen[bytes]", given: bytes, output: Output) -> None:
        super().__init__()
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._stdin, self._unsent, self._output = process.stdin, memoryview(given), output
        os.set_blocking(process.stdin.fileno(), False)
        self.register(process.stdin, selectors.EVENT_WRITE)
        self.register(process.stdout, selectors.EVENT_READ, output.stdout)
        self.register(process.stderr, selectors.EVENT_READ, output.stderr)

    def serve(self, patience: float) -> None:
        for pipe, _ in self.select(patience):
            if pipe.data is None:
                self._feed(pipe.fd)
            elif chunk := os.read(pipe.fd, _READ_BYTES):
                pipe.data.extend(chunk)
            else:
                self.unregister(pipe.fd)
        del self._output.stderr[:-_READ_BYTES]

    def drain(self, most: int) -> None:
        size = -1
        while size < (size := len(self._output.stdout)) <= most:
            self.serve(0)

    def _feed(self, descriptor: int) -> None:
        try:
            self._unsent = self._unsent[os.write(descriptor, self._unsent) :]
        except BrokenPipeError:
            self._unsent = self._unsent[:0]
        if not self._unsent:
            self.unregister(descriptor)
            self._stdin.close()
