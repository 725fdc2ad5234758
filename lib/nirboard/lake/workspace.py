"""A home and its lake, held by one writer."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pyspark.sql import SparkSession

from nirboard.configuration import Configuration
from nirboard.errors import LakeError
from nirboard.formats.files import unpacked_size
from nirboard.home import InHome
from nirboard.lake import catalog, memory
from nirboard.lake.locking.locks import leased, locked, locked_by_jvm
from nirboard.lake.tables import KEY_FINGERPRINT, Lake, on_disk
from nirboard.lake.upgrade.migration import migrate
from nirboard.privacy import DEMO_KEY, Key, load_key
from nirboard.privacy.keys import KEY_VARIABLE
from nirboard.progress import Progress
from nirboard.spark.executors import check_executors, has_executors
from nirboard.spark.faults import scrubbed
from nirboard.spark.pace import paced
from nirboard.spark.session import borrowed, open_session
from nirboard.spark.storage import Folder, jvm_of, refuse_credentials
from nirboard.spark.tuning import InputSize, Workload, workload_of

URI = re.compile(r"[a-z][a-z0-9+.-]+:/")


@dataclass(frozen=True)
class Workspace:
    """An open, locked lake, with the home and the configuration that a command works under."""

    home: Path
    config: Configuration
    lake: Lake
    progress: Progress

    @contextmanager
    def step(self, doing: str) -> Iterator[None]:
        """Shows what is being done, and keeps cell values out of any error that it ends in."""
        with self.progress.step(doing) as tell, scrubbed(doing), paced(self.lake.spark, tell):
            yield


def lake_folder(home: Path, config: Configuration) -> Path | None:
    """The lake's folder, unless it lies on another file system."""
    lake = config.settings.lake
    if lake.catalog_schema:
        return None
    if lake.location is None:
        return home.resolve() / InHome.LAKE
    return None if URI.match(lake.location) else Path(lake.location).resolve()


@contextmanager
def open_workspace(
    home: Path,
    config: Configuration,
    progress: Progress | None = None,
    *,
    create: bool = True,
    sources: Sequence[str] = (),
    size: InputSize | None = None,
    spark: SparkSession | None = None,
) -> Iterator[Workspace]:
    """Lock the lake and open it, in the given Spark session, else the running one, else a new one.

    `sources` are as the user named them, so that Spark can start with the clients that they need.
    Their `size`, if it is known, decides how it is tuned.
    """
    home, progress = home.resolve(), progress or Progress()
    settings, folder = config.settings.lake, lake_folder(home, config)
    schema = settings.catalog_schema
    location = schema or _address(str(folder or settings.location))
    events = settings.events and _address(settings.events)
    addresses = [place for place in (location, events, *sources) if place and URI.match(place)]
    for address in addresses:
        refuse_credentials(address)
    if folder and not create and not events and not (folder / "events").is_dir():
        raise no_lake(str(folder))

    _make_private(home, *on_disk(location, events))
    with locked(folder or home), ExitStack() as held:
        _warn_of_home(home, progress, lake_is_elsewhere=create and not folder)
        with progress.step("Starting Spark"), scrubbed("Starting Spark"):
            if spark is None:
                stored = _stored_bytes(folder) if folder and not events else None
                spark = _spark(config, addresses, workload_of(size, stored))
            held.enter_context(borrowed(spark))
            held.enter_context(locked_by_jvm(spark, folder or home))
            root = catalog.folder_of(spark, schema) if schema else location
        workspace = Workspace(home, config, Lake(spark, location, schema, events), progress)
        if has_executors(spark):
            with progress.step("Waiting for executors"):
                check_executors(spark, on_disk(root, events))
        if not create and (events or not folder):
            _expect_lake(workspace)
        if not folder:
            held.enter_context(leased(spark, root, progress))
        migrate(workspace)
        yield _as_remembered(workspace)


def _as_remembered(workspace: Workspace) -> Workspace:
    """The workspace under the lake's privacy settings, wherever its configuration has none."""
    with scrubbed("Opening the lake"):
        if (properties := workspace.lake.properties()) is None:
            return workspace
    key = memory.key_at_hand(workspace.home, properties[KEY_FINGERPRINT])
    config, taken = memory.recalled(workspace.config, properties, key)
    if taken:
        workspace.progress.note(f"As the lake was last told: {', '.join(taken)}")
    return replace(workspace, config=config)


def remember(workspace: Workspace, key: Key | None) -> None:
    """Have the lake keep the privacy settings that the configuration states."""
    if news := memory.news(workspace.config, workspace.lake.properties() or {}, key):
        workspace.lake.set_properties("events", news)


def no_lake(location: str) -> LakeError:
    """The error for a command that needs a lake and finds none."""
    return LakeError(
        f"there is no lake at {location}; run `nirboard prepare` first, or give --home"
    )


def _address(location: str) -> str:
    return location.rstrip("/") if URI.match(location) else f"file:{Path(location).resolve()}"


def _make_private(*folders: Path) -> None:
    try:
        for folder in folders:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if folder.stat().st_uid == os.getuid() and not any(folder.iterdir()):
                folder.chmod(0o700)
    except OSError as error:
        raise LakeError(f"cannot use {error.filename}: {error.strerror}") from None


def _warn_of_home(home: Path, progress: Progress, *, lake_is_elsewhere: bool) -> None:
    if home.stat().st_mode & 0o077:
        progress.warn(
            f"other accounts can open {home}; `chmod 700` it, unless it is meant to be shared"
        )
    if lake_is_elsewhere and KEY_VARIABLE not in os.environ and not (home / InHome.KEY).exists():
        progress.warn(
            f"{home} has no {InHome.KEY} yet, and a lake takes logs only under its first key; if "
            f"this machine will not last, set {KEY_VARIABLE}"
        )


def _stored_bytes(lake: Path) -> int:
    return sum(map(unpacked_size, lake.glob("events/*/*.parquet")))


def _spark(config: Configuration, addresses: Sequence[str], workload: Workload) -> SparkSession:
    """A platform's own session may reach storage in ways of its own, so only ours is checked."""
    is_ours = SparkSession.getActiveSession() is None
    spark = open_session(config.settings.spark, addresses, workload)
    if is_ours:
        for address in addresses if jvm_of(spark) else ():
            Folder(spark, address).exists()  # later, Delta's errors would hide the cause
        if schema := config.settings.lake.catalog_schema:
            catalog.check_lasting(spark, schema)
    return spark


def _expect_lake(workspace: Workspace) -> None:
    with scrubbed("Opening the lake"):
        if not workspace.lake.exists("events"):
            raise no_lake(workspace.lake.events or workspace.lake.location)


def check_key(lake: Lake, key: Key) -> bool:
    """Whether the lake exists. Another key is refused: it would store every event again."""
    fingerprint = lake.key_fingerprint()
    if fingerprint in (None, key.fingerprint):
        return fingerprint is not None
    if fingerprint == DEMO_KEY.fingerprint:
        raise LakeError(f"{lake.location} holds the demo's simulated data; give another --home")
    if key.fingerprint == DEMO_KEY.fingerprint:
        raise LakeError(f"{lake.location} holds real logs; give the demo another --home")
    raise LakeError(
        f"{lake.location} was made with another pseudonym key; set NIRBOARD_KEY to that key, or "
        "restore the home's pseudonym.key"
    )


def key_of_lake(workspace: Workspace) -> Key:
    """The key, once it is known to be that of a lake that exists."""
    key = load_key(workspace.home)
    if not check_key(workspace.lake, key):
        raise no_lake(workspace.lake.location)
    return key
