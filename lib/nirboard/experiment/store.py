"""The allocation file. Writers take turns, and a reader sees one whole version or another."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nirboard.errors import ConfigError
from nirboard.experiment.document import dumps, loads
from nirboard.experiment.history import Experiment
from nirboard.home import write_whole

log = logging.getLogger("nirboard")


def load(path: Path | str) -> Experiment:
    try:
        return loads(Path(path).read_bytes())
    except FileNotFoundError:
        raise ConfigError(
            f"there is no allocation file {path}; `nirboard allocate --shares` makes one"
        ) from None
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except ConfigError as error:
        raise ConfigError(f"{path} is no usable allocation file: {error}") from None


def create(path: Path, experiment: Experiment) -> Experiment:
    path.parent.mkdir(parents=True, exist_ok=True)
    with _turn(path):
        if path.exists():
            raise ConfigError(f"{path} exists already, and its history would be lost")
        write_whole(path, dumps(experiment))
    return experiment


def change(path: Path, edit: Callable[[Experiment], Experiment]) -> Experiment:
    """`edit` is given the file as it stands once it is this writer's turn."""
    with _turn(path):
        before = load(path)
        if (after := edit(before)) != before:
            write_whole(path, dumps(after))
    return after


@contextmanager
def _turn(path: Path) -> Iterator[None]:
    import fcntl  # not on Windows, where a gateway may still read

    path = path.resolve()
    lock = os.open(path.with_name(f".{path.name}.lock"), os.O_RDWR | os.O_CREAT, 0o666)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)


class Follower:
    """Follows the file from a long-lived process. One that is missing or broken changes nothing."""

    def __init__(self, path: Path | str) -> None:
        self._path = Path(path)
        self._stamp: tuple[int, ...] | None = None
        self._last_good: Experiment | None = None
        self._complaint: str | None = None

    def latest(self) -> Experiment | None:
        """None until the file has been read once. It costs one `stat` while nothing changes."""
        stamp = self._look()
        if stamp != self._stamp:
            try:
                self._last_good, self._stamp, self._complaint = load(self._path), stamp, None
            except ConfigError as error:  # the stamp stays, as a failed read may work next time
                self._complain(str(error))
        return self._last_good

    def _look(self) -> tuple[int, ...]:
        try:
            found = self._path.stat()
        except OSError:
            return ()
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns

    def _complain(self, problem: str) -> None:
        if problem != self._complaint:
            self._complaint, kept = problem, self._last_good
            outcome = f"keeping version {kept.current.version}" if kept else "assigning no one"
            log.warning("nirboard: %s; %s", problem, outcome)
