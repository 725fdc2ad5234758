"""The second stage: events to signals, tasks and sessions.

Each session's row holds a fingerprint of its events and a digest of the rules, and the work is
whatever no longer matches. So late events, merged sessions, the judge's labels and changed rules
take one path. That work is listed in `work` until done, so the stage can be killed at any point.
"""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard.erase.upkeep import after_scoring, before_scoring
from nirboard.errors import ConfigError
from nirboard.lake.attendance import update_attendance
from nirboard.lake.scoring import score_sessions
from nirboard.lake.sessions import linked_events, outline_sessions, update_links, with_sessions
from nirboard.lake.tables import Lake
from nirboard.lake.workspace import Workspace, no_lake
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
    lake, config = workspace.lake, workspace.config
    with workspace.step("Finding signals in new sessions"):
        if lake.key_fingerprint() is None:
            raise no_lake(lake.location)
        events = lake.accepted()
        links = update_links(lake, events, config.settings.sessions.gap_minutes)
        events = with_judged(workspace, with_sessions(events, links))
        digest = config.scoring().digest() if apply_new_rules else None
        lake.overwrite("work", _outdated(outline_sessions(stamped(events)), lake, digest))
        scored = _do_work(workspace, events)
    workspace.progress.note(f"{scored:,} sessions scored" if scored else "No new sessions to score")
    return scored


def _outdated(current: DataFrame, lake: Lake, digest: str | None) -> DataFrame:
    """Sessions that are new or changed, and, with a null fingerprint, those that are gone.

    `has_rows` says whether `signals` or `sessions` may hold any of the session's already.
    """
    nothing = F.lit(None).cast("string")
    work = current.withColumns({"stored": nothing, "unfinished": F.lit(False)})
    if lake.exists("sessions"):
        stamp = F.coalesce(_stamp(F.col("scoring")), F.lit("")).alias("stored")
        stored = lake.read("sessions").select("session", stamp)
        work = work.drop("stored").join(stored, "session", "full")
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
    is_known = lake.exists("work") and lake.exists("sessions")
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
    lake.clear("work")
    return int(scored)
