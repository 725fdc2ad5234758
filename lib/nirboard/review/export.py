"""Streams training examples from the lake into one JSON Lines file."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.errors import InputError
from nirboard.lake.scoring import read_sessions
from nirboard.privacy.audit import audit
from nirboard.privacy.pages import write_page
from nirboard.review.corpus import Corpus
from nirboard.review.examples import ERASED, Format, TrainingExample, line
from nirboard.review.reading import ExampleReading
from nirboard.review.table import signals_by_event, standing_labels
from nirboard.spark.arrow import schema_of

_NEEDS = {
    "chat": "a session that ended in success",
    "unpaired": "a reply that a person or a verifier judged",
    "paired": "a good and a bad reply to the same prompt, in one task or from one user",
}


@dataclass
class Exported:
    """What an export wrote, and what it left out."""

    path: str
    format: Format
    simulated: bool
    examples: int = 0
    good: int = 0
    excerpted: int = 0  # examples with digests or cuts; left out if only whole ones were asked for
    left_out: Counter[str] = field(default_factory=Counter)  # sessions, by reason

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with `--json`."""
        return vars(self) | {"left_out": dict(self.left_out)}


def export(
    corpus: Corpus, path: Path, form: Format, *, as_of: datetime | None, whole: bool
) -> Exported:
    """Write the lake's training examples to a private JSON Lines file.

    The sessions are read twice, since the file is registered with its sessions before it exists.
    """
    workspace = corpus.workspace
    with workspace.step("Choosing examples"):
        selection = corpus.select(as_of)
        size = selection.counts["sessions_used"]
        parts = math.ceil(size / corpus.settings.export.sessions_per_part)
        result = Exported(str(path), form, selection.simulated)
        if erased := selection.sessions.frame.where("frozen").count():
            result.left_out[ERASED] = erased
        rows = _examples(corpus, selection.sessions.frame.where(~F.col("frozen")), form, parts)
        sessions = _count_examples(rows, result, whole=whole)
    if not result.examples:
        raise InputError(_why_nothing(result))
    audit(workspace.home, "export", file=str(path.resolve()), format=form, sessions=len(sessions))
    with workspace.step("Writing the examples"):
        kept = rows.where(F.isnull("left_out") & ~(F.col("excerpted") & F.lit(whole)))
        write_page(workspace.home, path, sessions, _lines(kept, form))
    return result


def _examples(corpus: Corpus, sessions: DataFrame, form: Format, parts: int) -> DataFrame:
    lake, scoring = corpus.workspace.lake, corpus.workspace.config.scoring()
    labels = standing_labels(lake).select("event", "labels")
    said = signals_by_event(lake).join(labels, "event", "full").withColumnRenamed("event", "id")
    events = corpus.events_of(sessions).join(said, "id", "left")
    reading = partial(ExampleReading, scoring, corpus.settings, form)
    rows = read_sessions(events, reading, schema_of(TrainingExample), parts)
    if form == "paired":
        return _pairs(rows, parts)
    return rows.withColumns({"rejected": F.lit(None).cast("string"), "other": F.col("session")})


def _pairs(replies: DataFrame, parts: int) -> DataFrame:
    """One good and one bad reply for each situation, whole ones first. `other` gave the bad one."""
    reply = F.struct("excerpted", "session", "prompt", "completion")
    good, bad = F.col("good"), F.col("bad")
    return (
        replies.groupBy("situation", "left_out", F.when(F.isnull("situation"), F.col("session")))
        .agg(F.min(F.when(good, reply)).alias("good"), F.min(F.when(~good, reply)).alias("bad"))
        .where(F.isnotnull("left_out") | (good["completion"] != bad["completion"]))
        .repartition(parts, F.xxhash64("situation"))
        .sortWithinPartitions("situation")
        .select(
            *("left_out", "good.session", "good.prompt", "good.completion"),
            F.lit(True).alias("good"),
            (good["excerpted"] | bad["excerpted"]).alias("excerpted"),
            bad["completion"].alias("rejected"),
            bad["session"].alias("other"),
        )
    )


def _count_examples(rows: DataFrame, result: Exported, *, whole: bool) -> set[str]:
    """Counts into `result`, and returns the sessions whose text the file will hold."""
    sessions: set[str] = set()
    for row in rows.select("session", "other", "left_out", "good", "excerpted").toLocalIterator():
        if row["left_out"]:
            result.left_out[row["left_out"]] += 1
            continue
        result.excerpted += row["excerpted"]
        if not (whole and row["excerpted"]):
            result.examples += 1
            result.good += row["good"] is not False
            sessions |= {row["session"], row["other"]}
    return sessions


def _lines(rows: DataFrame, form: Format) -> Iterator[str]:
    for row in rows.select("prompt", "completion", "good", "rejected").toLocalIterator():
        yield line(form, **row.asDict())


def _why_nothing(result: Exported) -> str:
    causes = [f"{size:,} sessions {reason}" for reason, size in result.left_out.items()]
    if result.excerpted:
        causes.append(f"{result.excerpted:,} examples are excerpts, which --whole leaves out")
    return "; ".join([f"nothing to export: {result.format} needs {_NEEDS[result.format]}", *causes])
