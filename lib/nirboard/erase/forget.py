"""Erases a user or a session from every table, every old Delta file and every local page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from pyspark.sql import Row
from pyspark.sql import functions as F

from nirboard.events import VERDICT_KINDS
from nirboard.identity import REQUEST, USER
from nirboard.lake.forgotten import LISTED, Listed, mark_forgotten
from nirboard.lake.retention import purge
from nirboard.lake.sessions import update_links, with_sessions
from nirboard.lake.tables import Lake, frame_of
from nirboard.lake.workspace import Workspace, key_of_lake
from nirboard.pipeline.signals import update_signals
from nirboard.privacy import Key
from nirboard.privacy.audit import audit
from nirboard.privacy.marks import task_id_of
from nirboard.privacy.pages import pages_showing
from nirboard.results import Result


@dataclass(frozen=True)
class Forgotten(Result):
    """What `forget` erased, and the pages that showed it."""

    sessions: int
    events: int
    pages_deleted: list[Path]
    pages_elsewhere: list[Path]  # outside the home, so left for their owner to delete


def forget(
    workspace: Workspace, *, user: str | None = None, session: str | None = None
) -> Forgotten:
    """Erase a user or a session from the lake. The id may be raw or a pseudonym.

    The list of the forgotten is written first, and all the rest follows from it, so running
    this again finishes one that was killed.
    """
    lake = workspace.lake
    with workspace.step("Finding the sessions"):
        key = key_of_lake(workspace)
        users, names = _spellings(key, "user", user), _spellings(key, "id", session)
        touched = _touched_sessions(workspace, users, names)
        theirs = {name: rows for name, rows in touched.items() if not users or _owns(users, rows)}
        rated = [
            row for name in touched.keys() - theirs for row in touched[name] if row.user_id in users
        ]
        said = [turn for row in chain(*theirs.values()) for turn in row.turns]
        if copies := copies_of(lake, said):  # shadow runs that replayed their messages
            theirs |= _touched_sessions(workspace, [], copies)
        size = sum(row.events for row in chain(rated, *theirs.values()))
        audit(workspace.home, "forget", sessions=len(theirs), events=size)

        pages = pages_showing(workspace.home, _names(theirs, rated))
        ours = [page for page in pages if page.is_relative_to(workspace.home)]
        for page in ours:
            page.unlink()
        found = {row.user_id for rows in touched.values() for row in rows}.intersection(users)
        listed = {Listed("user", pseudonym) for pseudonym in found}
        listed.update(entry for rows in theirs.values() for entry in _threads(rows, key))
        if listed:
            lake.append("forgotten", frame_of(lake.spark, list(listed), LISTED).coalesce(1))
    _erase_the_listed(workspace)
    return Forgotten(len(theirs), size, ours, [page for page in pages if page not in ours])


def _touched_sessions(
    workspace: Workspace, users: Sequence[str], names: Sequence[str]
) -> dict[str, list[Row]]:
    """Each mix of ids among their events, since a user's may stand on just one."""
    lake, gap = workspace.lake, workspace.config.settings.sessions.gap_minutes
    events = lake.accepted()
    events = with_sessions(events, update_links(lake, events, gap))
    is_wanted = F.col("user_id").isin(*users) | F.col("session").isin(*names)
    wanted = events.where(is_wanted | F.col("session_id").isin(*names)).select("session")
    is_verdict, time = F.col("kind").isin(*VERDICT_KINDS).alias("is_verdict"), F.unix_micros("time")
    mixes = (
        events.join(wanted, "session", "left_semi")
        .groupBy("session", "thread", "session_id", "request_id", "user_id", is_verdict)
        .agg(
            F.count("*").alias("events"),
            F.collect_list(F.when(F.col("kind") == "user", F.col("id"))).alias("turns"),
            F.min(time).alias("first"),
            F.max(time).alias("last"),
        )
    )
    sessions = defaultdict(list)
    for row in mixes.collect():
        sessions[row.session].append(row)
    return sessions


def _owns(users: Sequence[str], events: Sequence[Row]) -> bool:
    """Rating someone else's conversation does not make it one's own."""
    speakers = {row.user_id for row in events if row.user_id and not row.is_verdict}
    return not speakers or not speakers.isdisjoint(users)


def _names(theirs: Mapping[str, Sequence[Row]], rated: Sequence[Row]) -> set[str]:
    """What a page may call their events' sessions. Late events can have merged some since."""
    parts = (name for row in chain(*theirs.values()) for name in (row.thread, row.session_id))
    return {*theirs, *filter(None, parts), *(row.session for row in rated)}


def _threads(events: Sequence[Row], key: Key) -> Iterator[Listed]:
    """A session's threads, and those of ratings of its requests that are yet to come."""
    stretches: dict[str, list[int]] = defaultdict(list)
    for row in events:
        if row.thread.startswith(USER) and row.session_id is None:
            stretches[row.thread] += row.first, row.last
        else:
            yield Listed.thread(row.thread)
        for prefix, name in (("", row.session_id), (REQUEST, row.request_id)):
            if name:  # a later redaction rule may turn the id into its pseudonym
                yield from (Listed.thread(prefix + form) for form in _spellings(key, "id", name))
    for thread, times in stretches.items():
        yield Listed.thread(thread, min(times), max(times))


def _spellings(key: Key, kind: str, name: str | None) -> list[str]:
    """A raw user id is only ever compared as its pseudonym, so it reaches no query plan."""
    if name is None:
        return []
    as_given = [name] if kind == "id" or name.startswith(f"{kind}-") else []
    return [key.pseudonym(kind, name.strip()), *as_given]


def _erase_the_listed(workspace: Workspace) -> None:
    lake = workspace.lake
    if lake.exists("forgotten"):
        with workspace.step("Deleting their events"):
            marked = mark_forgotten(lake.read("events"), lake.read("forgotten"))
            lake.delete("events", marked.where("is_forgotten").select("id"))
            if lake.exists("labels"):
                ids = lake.read("events").select(F.col("id").alias("event"))
                lake.delete("labels", lake.read("labels").select("event").subtract(ids))
        update_signals(workspace)
    purge(workspace)


def copies_of(lake: Lake, events: Iterable[int]) -> list[str]:
    """The shadow sessions that replayed any of these messages."""
    tasks = [task_id_of(event) for event in events]
    copies = lake.read("events").where(F.col("task_id").isin(tasks)).select("session_id")
    return [row.session_id for row in copies.dropna().distinct().collect()] if tasks else []
