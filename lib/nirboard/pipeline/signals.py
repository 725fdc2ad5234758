"""The second stage: events to signals, tasks and sessions.

Each session's row holds a fingerprint of its events and a digest of the rules, and the work is
whatever no longer matches. So late events, merged sessions, the judge's labels and changed rules
take one path. That work is listed in `work` until done, so the stage can be killed at any point.
Where batches were only added since the last time, it is looked for only in what they reach.
"""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard import identity
from nirboard.erase.upkeep import after_scoring, before_scoring
from nirboard.errors import ConfigError
from nirboard.lake.attendance import update_attendance
from nirboard.lake.reach import Reach, reach_of
from nirboard.lake.scoring import score_sessions
from nirboard.lake.sessions import (
    linked_events,
    outline_sessions,
    update_links,
    update_links_in,
    with_sessions,
)
from nirboard.lake.tables import Lake
from nirboard.lake.watermark import mark_scored, newest_batch, scored_until
from nirboard.lake.workspace import Workspace, no_lake
from nirboard.review.settings import review_settings
from nirboard.review.table import stamped, with_judged
from nirboard.spark.faults import scrubbed

# Up to this many outlines go to every task, which saves shuffling the text to meet them.
_MOST_BROADCAST = 500_000


def run_signals(workspace: Workspace, *, rescore: bool = True) -> int:
    """Score the outstanding sessions, then erase text that is due. Returns how many were scored.

    Without `rescore`, it raises ConfigError rather than change scores made under other rules.
    """
    if not rescore:
        _refuse_other_rules(workspace)
    key = before_scoring(workspace, may_rescore=rescore)
    scored = update_signals(workspace)
    after_scoring(workspace, key)
    with scrubbed("Noting what is scored"):  # only now, since erasing text rewrites files
        mark_scored(workspace.lake, rules_of(workspace))
    return scored


def _refuse_other_rules(workspace: Workspace) -> None:
    lake, config = workspace.lake, workspace.config
    with scrubbed("Checking the stored scores"):
        if not lake.exists("sessions"):
            return
        others = lake.read("sessions").where(F.col("scoring") != config.scoring().digest())
        if others.isEmpty():
            return
        # New rules leave a session alone once its text is erased, unless the model list changed.
        frozen = others.where(F.col("scoring").startswith(config.models.digest())).join(
            linked_events(lake).where("erased"), "session", "left_semi"
        )
        if count := others.count() - frozen.count():
            raise ConfigError(
                f"{count:,} of the lake's sessions were scored under other rules or by another "
                "release. Give the --config that they were scored with, or score them again with "
                "`nirboard signals`"
            )


def update_signals(workspace: Workspace, *, apply_new_rules: bool = True) -> int:
    """Brings `signals`, `tasks` and `sessions` up to date. Returns the number scored.

    Without `apply_new_rules`, only sessions whose events have changed are scored.
    """
    lake, scored = workspace.lake, 0
    with workspace.step("Finding signals in new sessions"):
        if lake.key_fingerprint() is None:
            raise no_lake(lake.location)
        if (batch := scored_until(lake, rules_of(workspace))) is None:
            scored = _update(workspace, None, apply_new_rules=apply_new_rules)
        elif batch < newest_batch(lake):
            reach = reach_of(lake.accepted(), after=batch)
            scored = _update(workspace, reach, apply_new_rules=apply_new_rules)
    workspace.progress.note(f"{scored:,} sessions scored" if scored else "No new sessions to score")
    return scored


def rules_of(workspace: Workspace) -> str:
    """Digest all in the configuration that the rows of a session depend on."""
    config = workspace.config
    guide = review_settings(config.files).labels if workspace.lake.exists("labels") else {}
    meanings = {name: (label.signal, label.cause) for name, label in guide.items()}
    return identity.digest(config.scoring().digest(), meanings)


def _update(workspace: Workspace, reach: Reach | None, *, apply_new_rules: bool) -> int:
    """Link and score the sessions of a reach, or with none those of the whole lake."""
    lake, config = workspace.lake, workspace.config
    events, gap = lake.accepted(), config.settings.sessions.gap_minutes
    stored = lake.read("sessions") if lake.exists("sessions") else None
    if reach:
        events = reach.events(events)
        links = update_links_in(lake, reach, events, gap)
        stored = None if stored is None else reach.named(stored, "session")
    else:
        links = update_links(lake, events, gap)
    events = with_judged(workspace, with_sessions(events, links))
    digest = config.scoring().digest() if apply_new_rules else None
    lake.overwrite("work", _outdated(outline_sessions(stamped(events)), stored, lake, digest))
    scored = _do_work(workspace, events)
    lake.clear("work")
    return scored


def _outdated(
    current: DataFrame, stored: DataFrame | None, lake: Lake, digest: str | None
) -> DataFrame:
    """Sessions that are new or changed, and, with a null fingerprint, those that are gone.

    `has_rows` says whether `signals` or `sessions` may hold any of the session's already.
    """
    nothing = F.lit(None).cast("string")
    work = current.withColumns({"stored": nothing, "unfinished": F.lit(False)})
    if stored is not None:
        stamp = F.coalesce(_stamp(F.col("scoring")), F.lit("")).alias("stored")
        work = work.drop("stored").join(stored.select("session", stamp), "session", "full")
    if lake.exists("work"):
        unfinished = lake.read("work").select("session", F.lit(True).alias("unfinished"))
        work = work.drop("unfinished").join(unfinished, "session", "full")
    is_unfinished = F.col("unfinished").eqNullSafe(True)
    # A session whose text is erased gains nothing from new rules, only from new names and prices.
    models = F.substring_index(F.lit(digest or ""), ":", 1)
    frozen = F.col("frozen") & F.col("stored").startswith(_stamp(models))
    is_current = (F.col("stored") == _stamp(F.lit(digest))) | frozen
    if digest is None:
        is_current = F.col("stored").startswith(_stamp(F.lit("")))
    is_known = lake.exists("work") and stored is not None
    has_rows = F.col("stored").isNotNull() | is_unfinished | F.lit(not is_known)
    return work.where(is_unfinished | ~is_current.eqNullSafe(True)).select(
        *current.columns, has_rows.alias("has_rows")
    )


def _stamp(scoring: Column) -> Column:
    """What a session's rows were made from. Null for a session that does not exist."""
    return F.concat(F.col("fingerprint").cast("string"), F.lit(":"), scoring)


def _do_work(workspace: Workspace, events: DataFrame) -> int:
    lake, config = workspace.lake, workspace.config
    work, scoring = lake.read("work"), config.scoring()
    listed, scored, has_rows, batches = work.agg(
        F.count("*"),
        F.count("fingerprint"),
        F.bool_or("has_rows"),
        F.array_distinct(F.flatten(F.collect_set("batches"))),
    ).collect()[0]
    if not listed:
        return 0
    outlines = work.where(F.col("fingerprint").isNotNull()).select("session", "timed", "formats")
    touched = events.where(F.col("batch").isin(batches)).join(
        F.broadcast(outlines) if scored <= _MOST_BROADCAST else outlines, "session"
    )
    lake.overwrite("scratch", score_sessions(touched, scoring))

    scratch = lake.read("scratch").withColumn("specification", F.lit(config.signals.digest()))
    signals = scratch.where(F.col("signal").isNotNull())
    sessions = scratch.where(F.col("counts").isNotNull()).select(
        "counts.*", "specification", F.lit(scoring.digest()).alias("scoring")
    )
    stale = work.where("has_rows") if has_rows else None
    lake.replace("signals", stale, signals.select("session", "signal.*", "specification"))
    lake.replace("tasks", stale, scratch.where(F.isnotnull("task")).select("session", "task.*"))
    lake.replace(
        "sessions", stale, sessions.join(work.select("session", "fingerprint", "batch"), "session")
    )
    update_attendance(lake)
    return int(scored)
