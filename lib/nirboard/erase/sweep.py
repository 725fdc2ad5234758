"""Deletes the stored events of whoever is on the list of the forgotten, by whole sessions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from pyspark.sql import Column, DataFrame, Row
from pyspark.sql import functions as F

from nirboard.erase.pages import withdraw_pages
from nirboard.events import VERDICT_KINDS
from nirboard.identity import REQUEST, USER
from nirboard.lake.forgotten import Listed, add_forgotten, mark_forgotten
from nirboard.lake.memory import ERASING, SWEPT
from nirboard.lake.sessions import update_links, with_sessions
from nirboard.lake.tables import Lake
from nirboard.lake.workspace import Workspace
from nirboard.privacy import Key
from nirboard.privacy.audit import audit
from nirboard.privacy.marks import task_id_of
from nirboard.privacy.pages import pages_showing


@dataclass(frozen=True)
class Swept:
    """What one sweep deleted."""

    sessions: int = 0
    events: int = 0
    pages: list[Path] = field(default_factory=list)  # in the home


def sweep(workspace: Workspace, key: Key) -> Swept:
    """Delete the events that the list condemns, the rest of their sessions, and their pages."""
    lake = workspace.lake
    with workspace.step("Deleting the events of the forgotten"):
        events = sessions_now(workspace)
        theirs, rated = _condemned(lake, events)
        said = [turn for mix in chain(*theirs.values()) for turn in mix.turns]
        if copies := copies_of(lake, said):
            add_forgotten(lake, map(Listed.thread, copies))
            theirs, rated = _condemned(lake, events)
        going, pages = list(chain(rated, *theirs.values())), []
        if size := sum(mix.events for mix in going):
            audit(workspace.home, "forget", sessions=len(theirs), events=size)
            add_forgotten(lake, (e for mixes in theirs.values() for e in threads_of(mixes, key)))
            # Late events can have merged some of the sessions that a page shows.
            names = (name for mix in going for name in (mix.session, mix.thread, mix.session_id))
            pages = withdraw_pages(workspace, pages_showing(workspace.home, filter(None, names)))
            _delete_the_listed(lake)
        lake.set_properties("events", {SWEPT: str(lake.version("forgotten"))})
    return Swept(len(theirs), size, pages)


def sessions_now(workspace: Workspace) -> DataFrame:
    """Return the readable events, each with its `session`, whether or not it is scored yet."""
    lake, gap = workspace.lake, workspace.config.settings.sessions.gap_minutes
    events = lake.accepted()
    return with_sessions(events, update_links(lake, events, gap))


def mixes_of(events: DataFrame, is_wanted: Column, *others: str) -> dict[str, list[Row]]:
    """For each session with a wanted event, a row for each mix of ids among its events."""
    is_verdict, time = F.col("kind").isin(*VERDICT_KINDS).alias("is_verdict"), F.unix_micros("time")
    ids = "session", "thread", "session_id", "parent_id", "request_id", "user_id"
    mixes = (
        events.join(events.where(is_wanted).select("session"), "session", "left_semi")
        .groupBy(*ids, is_verdict, *others)
        .agg(
            F.count("*").alias("events"),
            F.collect_list(F.when(F.col("kind") == "user", F.col("id"))).alias("turns"),
            F.min(time).alias("first"),
            F.max(time).alias("last"),
        )
    )
    sessions = defaultdict(list)
    for mix in mixes.collect():
        sessions[mix.session].append(mix)
    return sessions


def threads_of(mixes: Sequence[Row], key: Key) -> Iterator[Listed]:
    """List a session's threads, and those of ratings of its requests that are yet to come."""
    stretches: dict[str, list[int]] = defaultdict(list)
    for mix in mixes:
        if mix.thread.startswith(USER) and mix.session_id is None:
            stretches[mix.thread] += mix.first, mix.last
        else:
            yield Listed.thread(mix.thread)
        for prefix, name in (("", mix.session_id), (REQUEST, mix.request_id)):
            if name:  # a later redaction rule may turn the id into its pseudonym
                yield from (
                    Listed.thread(prefix + id_) for id_ in (name, key.pseudonym("id", name))
                )
    for thread, times in stretches.items():
        yield Listed.thread(thread, min(times), max(times))


def copies_of(lake: Lake, events: Iterable[int]) -> list[str]:
    """The shadow sessions that replayed any of these messages."""
    tasks = [task_id_of(event) for event in events]
    copies = lake.read("events").where(F.col("task_id").isin(tasks)).select("session_id")
    return [row.session_id for row in copies.dropna().distinct().collect()] if tasks else []


def _condemned(lake: Lake, events: DataFrame) -> tuple[dict[str, list[Row]], list[Row]]:
    """The sessions that go, and the ratings that go alone: rating a session is not owning it."""
    marked = mark_forgotten(events, lake.read("forgotten"))
    theirs, rated = {}, []
    for session, mixes in mixes_of(marked, F.col("is_forgotten"), "is_forgotten").items():
        listed = [mix for mix in mixes if mix.is_forgotten]
        if all(mix.is_verdict for mix in listed):
            rated += listed
        else:
            theirs[session] = _without_others_originals(mixes)
    return theirs, rated


def _without_others_originals(mixes: Sequence[Row]) -> list[Row]:
    """A fork joins its parent's session, but forking someone's conversation is not owning it."""
    parents = {mix.parent_id for mix in mixes if mix.parent_id}
    spoken = (mix for mix in mixes if mix.user_id and not (mix.is_verdict or mix.is_forgotten))
    originals = {mix.thread for mix in spoken if mix.session_id in parents}
    originals |= {f"{REQUEST}{mix.request_id}" for mix in mixes if mix.thread in originals}
    return [mix for mix in mixes if mix.is_forgotten or mix.thread not in originals]


def _delete_the_listed(lake: Lake) -> None:
    lake.set_properties("events", {ERASING: "true"})
    marked = mark_forgotten(lake.read("events"), lake.read("forgotten"))
    ids = marked.where("is_forgotten").select("id")
    if lake.exists("labels"):
        lake.delete("labels", ids.withColumnRenamed("id", "event"))
    lake.delete("events", ids)
