"""A lock for a lake that several machines reach, which a killed run does not hold for ever.

Each contender writes a claim and then lists the claims. Of two that do so at once, at least one
sees the other and withdraws. That needs no atomic write, only a listing that shows every finished
one. Ages are differences between the store's own timestamps, so no two clocks are compared.
"""

import random
import re
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Protocol
from uuid import uuid4

from nirboard.errors import LakeError, NirboardError


class Claims(Protocol):
    """The folder in which contenders for a lake write their claims."""

    def touch(self, name: str) -> None: ...
    def remove(self, name: str) -> None: ...
    def times(self) -> dict[str, float]: ...


@dataclass(frozen=True)
class Terms:
    """How often a claim is renewed and how long it lasts, in seconds.

    Every writer of a lake must use the same, so these are not settings.
    """

    renewal: float = 10
    surrender: float = 120  # a holder that has not renewed for this long stops writing
    expiry: float = 180  # and after this long, another may take its place


@dataclass(frozen=True)
class Lease:
    """The right to write to a lake, which lapses unless its holder renews it."""

    claims: Claims
    lake: str
    terms: Terms = Terms()

    @contextmanager
    def held(self, *, waiting: Callable[[str], None], stop: Callable[[], None]) -> Iterator[None]:
        """Takes the lease, and renews it until the block ends.

        `stop` is called from another thread if the lease runs out, and must end all writing.
        """
        tenure = _Tenure(self, *self._acquire(waiting), stop)
        try:
            yield
        finally:
            if not tenure.end():
                raise LakeError(
                    f"the lock on {self.lake} could not be renewed for {self.terms.surrender:.0f} "
                    "seconds, so this run has stopped; run it again"
                ) from None

    def _acquire(self, waiting: Callable[[str], None]) -> tuple[str, float]:
        """A rival that renews its claim is alive. One that does not is waited out."""
        seen: dict[str, float] = {}
        while True:
            name, began = _new_name(), time.time()
            rivals = self._stake(name)
            if not rivals:
                return name, began
            self.claims.remove(name)
            if alive := [rival for rival, at in rivals.items() if seen.get(rival, at) != at]:
                raise LakeError(
                    f"another nirboard, on {_host(alive[0])}, is writing to {self.lake}; wait "
                    "until it ends"
                )
            if not seen:
                waiting(
                    f"A run on {_host(min(rivals))} has locked the lake. If it was killed, this "
                    f"one takes over within {self.terms.expiry:.0f} seconds."
                )
            seen = rivals
            time.sleep(self.terms.renewal * random.uniform(0.2, 0.6))

    def _stake(self, name: str) -> dict[str, float]:
        """Claims the lake and clears expired claims. Returns the others."""
        self.claims.touch(name)
        others = self.claims.times()
        if (now := others.pop(name, None)) is None:
            self.claims.remove(name)
            raise LakeError(f"{self.lake} cannot be locked: its store does not list a new file")
        for expired in [other for other, at in others.items() if now - at > self.terms.expiry]:
            self.claims.remove(expired)
            del others[expired]
        return others


class _Tenure:
    """One thread renews. Another keeps the time, because a call to the store can hang."""

    def __init__(self, lease: Lease, name: str, began: float, stop: Callable[[], None]) -> None:
        self._claims, self._terms, self._name = lease.claims, lease.terms, name
        self._renewed, self._stop = began, stop
        self._ended, self._lost = threading.Event(), threading.Event()
        self._renewer = threading.Thread(target=self._renew, daemon=True)
        self._renewer.start()
        threading.Thread(target=self._watch, daemon=True).start()

    def end(self) -> bool:
        """Gives the claim up, and says whether it was held throughout."""
        self._ended.set()
        if self._lost.is_set() or self._is_overdue():
            return False
        self._renewer.join(self._terms.renewal)
        with suppress(NirboardError, OSError):  # it will expire
            self._claims.remove(self._name)
        return True

    def _renew(self) -> None:
        while not self._ended.wait(self._terms.renewal) and not self._is_overdue():
            began = time.time()
            with suppress(NirboardError, OSError):
                self._claims.touch(self._name)
                if not self._is_overdue():
                    self._renewed = began

    def _watch(self) -> None:
        while not self._ended.wait(self._terms.renewal / 20):
            if self._is_overdue():
                self._lost.set()
                self._stop()
                return

    def _is_overdue(self) -> bool:
        # Not the monotonic clock, which stands still while a machine sleeps.
        return time.time() - self._renewed > self._terms.surrender


def _new_name() -> str:
    host = re.sub(r"[^A-Za-z0-9.-]", "-", socket.gethostname())
    return f"{uuid4().hex}-{host}"


def _host(name: str) -> str:
    return name.partition("-")[2] or "another machine"
