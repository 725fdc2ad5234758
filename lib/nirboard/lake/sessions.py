"""Which session each event belongs to. The joins and windows here touch no text.

An event starts in a *piece*: its thread, or for a user's thread the stretch between two long
gaps. A *link* leads from a piece to the session that it joins. `signals/sessionize.py` is the
in-memory twin of this module, and the tests hold the two together.
"""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from nirboard.events import ASIDE_KINDS, CONVERSATION_KINDS, REPLY_KINDS, VERDICT_KINDS
from nirboard.identity import CLAIMS, COPY, USER
from nirboard.lake.reach import Reach
from nirboard.lake.tables import Lake, Table
from nirboard.signals.sessionize import LINK_ROUNDS
from nirboard.time_range import TimeRange

ORDER_COLUMNS = ("time", "seq", "batch", "source", "line", "part", "id")

_WEEK_SECONDS = 7 * 86_400


def needs_links() -> Column:
    """False for an event whose thread is simply its session."""
    return ~F.col("thread").eqNullSafe(F.col("session_id")) | F.col("parent_id").isNotNull()


def with_sessions(events: DataFrame, links: DataFrame | None) -> DataFrame:
    if links is None:
        return events.withColumn("session", F.col("thread"))
    return _through(events, links, "session").select(*events.columns, "session")


def outline_sessions(events: DataFrame) -> DataFrame:
    """One row for each session in `events`. Ratings that found no conversation make none."""
    kind = F.col("kind")
    is_named = F.col("thread").eqNullSafe(F.col("session_id"))
    makes_session = (kind.isin(*CONVERSATION_KINDS) | is_named) & (kind != "interrupt")
    is_reply, revised = kind.isin(*REPLY_KINDS), F.xxhash64("id", "revision", "time")
    # In two steps, because Spark sorts all the rows of a group that it collects values from.
    parts = events.groupBy(
        "session",
        "batch",
        is_reply.alias("is_reply"),
        F.when(~kind.isin(*ASIDE_KINDS), F.col("format")).alias("format"),
    ).agg(
        # These are uniform and unique, so their XOR changes whenever a session's events do.
        F.bit_xor(F.when(F.isnull("revision"), F.col("id")).otherwise(revised)).alias(
            "fingerprint"
        ),
        # Where only some turns have a time, sorting by it would pull them out of place.
        F.bool_and(F.col("time").isNotNull() | kind.isin(*ASIDE_KINDS)).alias("timed"),
        F.bool_or(F.col("erased").isNotNull()).alias("frozen"),
        F.bool_or(makes_session).alias("is_session"),
    )
    replying = F.collect_set(F.when(F.col("is_reply"), F.col("format")))
    return (
        parts.groupBy("session")
        .agg(
            F.bit_xor("fingerprint").alias("fingerprint"),
            F.min("batch").alias("first_batch"),
            F.max("batch").alias("batch"),
            F.sort_array(F.collect_set("batch")).alias("batches"),
            F.bool_and("timed").alias("timed"),
            F.bool_or("frozen").alias("frozen"),
            F.when(F.bool_or("is_reply"), replying)
            .otherwise(F.collect_set("format"))
            .alias("formats"),
            F.bool_or("is_session").alias("is_session"),
        )
        .where("is_session")
        .drop("is_session")
    )


def first_links(events: DataFrame, *, gap_minutes: float) -> DataFrame:
    """For each piece that is not simply a session: where it lies, and the next step from it."""
    events = events.select(
        "kind", "time", "thread", "session_id", "parent_id", "request_id", "work"
    )
    stretches = _stretches(events, gap_minutes)
    pieces = _through(events, stretches, "piece")
    steps = _named_links(events).join(_request_links(pieces), "piece", "full")
    return stretches.join(steps, "piece", "full").select(
        "piece",
        F.coalesce("thread", "piece").alias("thread"),
        "since",
        "until",
        F.coalesce("owner", "named", "piece").alias("session"),
    )


def follow(links: DataFrame) -> DataFrame:
    """Each link taken twice as far. `moved` says whether that changed it."""
    onward = links.select(F.col("piece").alias("session"), F.col("session").alias("next"))
    return links.join(onward, "session", "left").select(
        *("piece", "thread", "since", "until"),
        F.coalesce("next", "session").alias("session"),
        (F.coalesce("next", "session") != F.col("session")).alias("moved"),
    )


def _through(events: DataFrame, spans: DataFrame, column: str) -> DataFrame:
    """`events` with the `column` of the span that holds each, or else with its thread."""
    # Joined on the thread alone, each event of a busy user would meet every stretch of theirs.
    week = F.when(_is_by_user(), F.floor(F.unix_seconds("time") / _WEEK_SECONDS))
    weeks = events.where(_is_by_user()).select("thread", week.alias("week")).distinct()
    since, until = (F.floor(F.unix_seconds(end) / _WEEK_SECONDS) for end in ("since", "until"))
    overlaps = F.col("week").between(since, F.coalesce(until, "week"))
    stretches = spans.where(F.col("since").isNotNull()).join(weeks, "thread").where(overlaps)
    whole = spans.where(F.isnull("since"))
    spans = stretches.unionByName(whole, allowMissingColumns=True).select(
        F.col("thread").alias("of"), "week", "since", "until", F.col(column).alias("found")
    )
    holds = (
        (F.col("thread") == F.col("of"))
        & week.eqNullSafe(F.col("week"))
        & (F.isnull("since") | (F.col("time") >= F.col("since")))
        & (F.isnull("until") | (F.col("time") < F.col("until")))
    )
    return events.join(spans, holds, "left").withColumn(column, F.coalesce("found", "thread"))


def _is_by_user() -> Column:
    return F.col("thread").startswith(USER) & F.isnull("session_id")


def _stretches(events: DataFrame, gap_minutes: float) -> DataFrame:
    """A rating never opens or prolongs a stretch: however late, it is about the one before."""
    in_order = Window.partitionBy("thread").orderBy("time")
    micros = F.unix_micros("time")
    silence = micros - F.lag(micros).over(in_order)
    return (
        events.where(_is_by_user() & ~F.col("kind").isin(*VERDICT_KINDS))
        .select("thread", "time", silence.alias("silence"))
        .where(F.isnull("silence") | (F.col("silence") > gap_minutes * 60e6))
        .select(
            F.concat("thread", F.lit("@"), micros.cast("string")).alias("piece"),
            "thread",
            F.col("time").alias("since"),
            F.lead("time").over(in_order).alias("until"),
        )
    )


def _named_links(events: DataFrame) -> DataFrame:
    """From a thread to the session that it names, and from a session to its parent or its copy."""
    steps = [
        F.struct(F.col(child).alias("piece"), F.col(parent).alias("named"))
        for child, parent in (("thread", "session_id"), ("session_id", "parent_id"))
    ]
    links = events.select(F.inline(F.array(*steps))).where(F.col("piece") != F.col("named"))
    return links.union(_copy_links(events)).groupBy("piece").agg(F.min("named").alias("named"))


def _copy_links(events: DataFrame) -> DataFrame:
    """From each session to the first, by name, that holds a line of its own too."""
    first = F.min("session_id").over(Window.partitionBy("request_id"))
    return (
        events.where(F.col("request_id").startswith(COPY))
        .select(F.col("session_id").alias("piece"), first.alias("named"))
        .where(F.col("piece") != F.col("named"))
    )


def _request_links(pieces: DataFrame) -> DataFrame:
    """From a piece to the stronger piece that holds its requests or work, if there is just one."""
    claim = F.when(F.col("thread") == F.col("session_id"), -1)
    for rank, kind in enumerate(CLAIMS):
        claim = claim.when(F.col("thread").startswith(kind), rank)
    held = F.explode(F.array_append(F.coalesce("work", F.array()), F.col("request_id")))
    claims = pieces.select(held.alias("request_id"), "piece", claim.alias("claim"))
    claims = claims.where(F.col("request_id").isNotNull()).distinct()
    request = Window.partitionBy("request_id")
    first = F.min(F.struct("claim", "piece")).over(request)
    last = F.max(F.struct(-F.col("claim"), "piece")).over(request)
    outranked = F.col("claim") > F.col("first.claim")
    undisputed = F.col("first.piece") == F.col("last.piece")
    return (
        claims.select("piece", "claim", first.alias("first"), last.alias("last"))
        .where(outranked & undisputed & (F.col("piece") != F.col("first.piece")))
        .groupBy("piece")
        .agg(F.min("first.piece").alias("owner"), F.max("first.piece").alias("rival"))
        .where(F.col("owner") == F.col("rival"))
        .select("piece", "owner")
    )


def update_links(
    lake: Lake, events: DataFrame, gap_minutes: float, table: Table = "links"
) -> DataFrame | None:
    """Each piece's final session, or None where every thread is simply a session."""
    return _link(lake, events, gap_minutes, table) if _has_links(lake, events, table) else None


def update_links_in(
    lake: Lake, reach: Reach, events: DataFrame, gap_minutes: float
) -> DataFrame | None:
    """Do what `update_links` does for the `events` of a reach, and leave the other links alone."""
    if not lake.exists("links"):
        return update_links(lake, events, gap_minutes)
    links = _link(lake, events, gap_minutes, "past_links")  # as a working table
    lake.replace("links", reach.named(lake.read("links"), "thread"), links, key="thread")
    return links


def _has_links(lake: Lake, events: DataFrame, table: Table) -> bool:
    if lake.exists(table):
        return True
    linked = events.where(needs_links()).select("thread")
    return not linked.union(_copy_links(events).select("piece")).isEmpty()


def _link(lake: Lake, events: DataFrame, gap_minutes: float, table: Table) -> DataFrame:
    lake.overwrite(table, first_links(events, gap_minutes=gap_minutes))
    for _ in range(LINK_ROUNDS):
        further = follow(lake.read(table))
        if further.where("moved").isEmpty():
            break
        lake.overwrite(table, further.drop("moved"))
    return lake.read(table)


def linked_events(lake: Lake, links: Table = "links") -> DataFrame:
    """Return the readable events, each with its `session` as the last scoring found it."""
    return with_sessions(lake.accepted(), lake.read(links) if lake.exists(links) else None)


def with_outlines(events: DataFrame) -> DataFrame:
    """Add to each event the `timed` and `formats` of its session, which scoring needs."""
    return events.join(outline_sessions(events).select("session", "timed", "formats"), "session")


def event_order() -> list[Column]:
    """Return the keys that order a session's events. They need `timed` and `ORDER_COLUMNS`."""
    time, *others = map(F.col, ORDER_COLUMNS)
    return [key.asc_nulls_last() for key in (F.when(F.col("timed"), time), *others)]


def began_in(window: TimeRange) -> Column:
    """Say whether a session started in `window`."""
    started = F.col("started")
    in_time = F.lit(True) if window.end is None else started <= F.lit(window.end)
    if window.start is None:
        return F.coalesce(in_time, F.lit(True))
    return F.coalesce(in_time & (started > F.lit(window.start)), F.lit(False))
