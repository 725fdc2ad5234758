"""From a number on a board to the sessions that make it."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial, reduce
from operator import or_
from typing import Any, get_args

from pyspark.sql import Column, DataFrame, Row, Window
from pyspark.sql import functions as F

from nirboard.audit.findings import EvidenceReport, Exhibit, Fared, Figure
from nirboard.audit.past_run import RestoredRun
from nirboard.audit.reading import ExhibitReading, Packed
from nirboard.audit.subject import Subject, find_subject
from nirboard.audit.tasks import TaskExhibitReading
from nirboard.board.build import columns_of, metrics_for
from nirboard.board.spark_sessions import SparkSessions
from nirboard.configuration import board_name
from nirboard.errors import InputError
from nirboard.lake.scoring import read_sessions
from nirboard.lake.sessions import linked_events, with_outlines
from nirboard.lake.tables import field_of, is_simulated, number_of
from nirboard.lake.workspace import Workspace
from nirboard.privacy import load_key
from nirboard.privacy.audit import audit
from nirboard.spark.arrow import schema_of
from nirboard.stats.board import ALL
from nirboard.stats.checks.pairing import pair_up
from nirboard.stats.sums.first_pass import take_first_pass

_MOST_CHOICES = 40

# A slice in which long sessions weigh more is no set of sessions.
_WEIGHTED = re.compile(r"^turns=.*, counted \S+ times$")


@dataclass(frozen=True, kw_only=True)
class Question:
    """The number whose sessions are asked for."""

    subject: str | None  # a signal or a metric; None asks for tasks
    model: str | None  # None takes them all
    slice: str
    run: str | None
    limit: int


def explain(today: Workspace, question: Question) -> EvidenceReport:
    """Find the sessions behind one number of a board, and check that they add up to it."""
    with today.step("Finding the run's sessions"):
        past = RestoredRun.open(today, question.run, rescore=False)
        config, board = past.workspace.config, past.published("boards").collect()
        metrics = metrics_for(config, str(past.run.track))
        subject = find_subject(question.subject or "", config.signals, metrics)
        question, board = _settled(question, past, board)
        sessions = _counted(past, question).withColumn("amount", _amount(subject))
        totals = _totals(sessions, subject)
        order, how = _order(subject)
        drawn = sessions.where(F.col("amount") > 0).orderBy(*order).limit(question.limit)
        chosen = {
            row.session: row for row in drawn.select("session", "treatment", "amount").collect()
        }
    audit(today.home, "evidence", run=past.run.run_id, subject=subject.name, sessions=len(chosen))
    exhibits = _exhibits(past.workspace, past.events, list(chosen), subject)
    evidence = EvidenceReport(
        exhibits=[_as_counted(exhibit, chosen[exhibit.session], subject) for exhibit in exhibits],
        simulated=past.run.simulated,
        run_id=past.run.run_id,
        subject=subject.name,
        model=question.model,
        slice=question.slice,
        track=past.run.track,
        window=str(past.selection.window),
        sessions=totals.sessions,
        board_sessions=sum({row.model: row.sessions for row in board}.values()),
        matching=totals.matching,
        occurrences=None if subject.column else int(totals.amount or 0),
        order=how,
        figures=list(_figures(subject, totals, board if question.model else [])),
    )
    return replace(evidence, warnings=_warnings(evidence, past))


def browse(today: Workspace, question: Question) -> EvidenceReport:
    """Draw tasks of a board's sessions: failed, redone and silent ones, as well as good ones."""
    with today.step("Finding the run's sessions"):
        past = RestoredRun.open(today, question.run, rescore=False)
        question, board = _settled(question, past, past.published("boards").collect())
        sessions = _counted(past, question)
        lot = Window.partitionBy("treatment", _fared()).orderBy(F.xxhash64("session"), "session")
        places = sessions.select("session", "treatment", F.row_number().over(lot).alias("place"))
        drawn = places.where(F.col("place") <= question.limit).orderBy("place", "session")
        chosen, size = {row.session: row.treatment for row in drawn.collect()}, sessions.count()
    audit(today.home, "evidence", run=past.run.run_id, sessions=len(chosen))
    tasks = _exhibits(past.workspace, past.events, list(chosen), None, TaskExhibitReading)
    if past.workspace.config.settings.board.treatment != "model":
        tasks = [replace(task, model=chosen[task.session]) for task in tasks]
    evidence = EvidenceReport(
        exhibits=sorted(tasks, key=lambda task: get_args(Fared).index(task.fared)),
        simulated=past.run.simulated,
        run_id=past.run.run_id,
        model=question.model,
        slice=question.slice,
        track=past.run.track,
        window=str(past.selection.window),
        sessions=size,
        board_sessions=sum({row.model: row.sessions for row in board}.values()),
    )
    return replace(evidence, warnings=_warnings(evidence, past))


def _fared() -> Column:
    """The kind of task that a session's row shows it to hold."""
    has_verdict = F.col("has_any_verdict") > 0
    return (
        F.when(has_verdict & (F.col("confirmed") < 0.5), "failed")
        .when(F.col("reworked_tasks") > 0, "redone")
        .when(has_verdict | (F.col("delivered_tasks") > 0), "good")
        .otherwise("silent")
    )


def show_sessions(today: Workspace, names: Sequence[str], run: str | None = None) -> EvidenceReport:
    """Whole sessions, by their ids in the logs or in the lake. With no `run`, as they are now."""
    with today.step("Finding the sessions"):
        past = RestoredRun.open(today, run, rescore=False) if run else None
        events = past.events if past else linked_events(today.lake)
        sessions = _sessions_named(today, events, names)
        simulated = not events.where(F.col("session").isin(sessions) & is_simulated()).isEmpty()
    audit(today.home, "evidence", sessions=len(sessions))
    exhibits = _exhibits(past.workspace if past else today, events, sessions, None)
    run_id = past.run.run_id if past else None
    return EvidenceReport(exhibits=exhibits, simulated=simulated, run_id=run_id)


def _settled(question: Question, past: RestoredRun, board: list[Row]) -> tuple[Question, list[Row]]:
    """The question in the board's own spelling, and the rows that it is about."""
    model, models = question.model, sorted({row.model for row in board})
    if model is not None and model not in models:
        model = _one_of("model", board_name(model, past.workspace.config.models), models)
    slices = dict.fromkeys(row.slice for row in board if not _WEIGHTED.search(row.slice))
    name = _one_of("slice", question.slice, list(slices))
    rows = [row for row in board if row.slice == name and model in (None, row.model)]
    return replace(question, model=model), rows


def _one_of(what: str, name: str, choices: Sequence[str]) -> str:
    if name in choices:
        return name
    nearest = get_close_matches(name, choices, _MOST_CHOICES, cutoff=0)
    listed = [choice for choice in choices if choice in nearest]
    more = f", and {len(choices) - len(listed)} more" if len(choices) > len(listed) else ""
    raise InputError(
        f"this run has no {what} {name!r}; it has {', '.join(map(repr, listed))}{more}"
    )


def _counted(past: RestoredRun, question: Question) -> DataFrame:
    """As the estimator took them, each with its `treatment`."""
    config, chosen = past.workspace.config, past.selection.sessions.frame
    opened: Any = SparkSessions(chosen, replace(columns_of(config.settings.board), covariates=()))
    if config.settings.board.design == "paired":
        metrics = config.metrics
        opened, *_ = pair_up(
            opened, take_first_pass(opened, metrics), metrics, config.settings.statistics
        )
    members = opened.members()
    if question.model is not None:
        members = members.where(F.col("model") == question.model)
    if question.slice != ALL:
        fields = opened.columns.label_fields.items()
        labels = [F.concat(F.lit(f"{name}="), field) == question.slice for field, name in fields]
        members = members.where(reduce(or_, labels))
    return chosen.join(members.select("session", F.col("model").alias("treatment")), "session")


def _amount(subject: Subject) -> Column:
    if subject.column:
        return _number(subject.column)
    return F.coalesce(field_of(f"signal_counts.{subject.name}"), F.lit(0))


def _number(column: str | None) -> Column:
    return F.lit(1.0) if column is None else number_of(column)


def _totals(sessions: DataFrame, subject: Subject) -> Row:
    ratios = [
        F.struct(*(F.coalesce(F.sum(_number(c)), F.lit(0.0)) for c in (m.numerator, m.denominator)))
        for m in subject.metrics.values()
    ]
    return sessions.agg(
        F.count("*").alias("sessions"),
        F.count_if(F.col("amount") > 0).alias("matching"),
        F.sum("amount").alias("amount"),
        F.array(*ratios).alias("ratios"),
    ).collect()[0]


def _order(subject: Subject) -> tuple[list[Column], str]:
    by_lot = [F.xxhash64("session"), F.col("session")]
    if subject.focus:
        return by_lot, "drawn by lot"
    return [F.desc("amount"), *by_lot], "those that add most"


def _figures(subject: Subject, totals: Row, board: Sequence[Row]) -> Iterator[Figure]:
    published = {row.metric: row.raw for row in board}
    for (name, metric), (above, below) in zip(subject.metrics.items(), totals.ratios, strict=True):
        raw, then = above / below if below else None, published.get(name)
        agrees = raw is not None and math.isclose(raw, then or 0, rel_tol=1e-6)
        yield Figure(
            metric=name,
            unit=metric.unit,
            numerator=metric.numerator,
            numerator_total=above,
            denominator=metric.denominator or "sessions",
            denominator_total=below,
            raw=raw,
            board_raw=then,
            agrees=None if then is None else agrees,
        )


def _warnings(evidence: EvidenceReport, past: RestoredRun) -> list[str]:
    agrees = [figure.agrees for figure in evidence.figures]
    if evidence.sessions == evidence.board_sessions and False not in agrees:
        return []
    return ["These sessions are no longer exactly those of the board.", *past.changes()]


def _as_counted(exhibit: Exhibit, row: Row, subject: Subject) -> Exhibit:
    return replace(exhibit, model=row.treatment, amount=row.amount if subject.column else None)


def _sessions_named(workspace: Workspace, events: DataFrame, names: Sequence[str]) -> list[str]:
    """An id that redaction would alter is stored as its pseudonym."""
    found = _look_up(events, {name: name for name in names})
    if unknown := [name for name in names if name not in found]:
        key = load_key(workspace.home)
        found |= _look_up(events, {key.pseudonym("id", name): name for name in unknown})
    if missing := [name for name in names if name not in found]:
        raise InputError(f"there is no session {', '.join(missing)}; it may have been forgotten")
    return list(dict.fromkeys(found[name] for name in names))


def _look_up(events: DataFrame, names: Mapping[str, str]) -> dict[str, str]:
    """`names` are keyed by their stored form. A fork's id leads to the session that it joined."""
    is_named = F.col("session").isin(*names) | F.col("session_id").isin(*names)
    rows = events.where(is_named).select("session", "session_id").distinct().collect()
    return {names[form]: row.session for row in rows for form in row if form in names}


def _exhibits(
    workspace: Workspace,
    events: DataFrame,
    sessions: Sequence[str],
    subject: Subject | None,
    kind: type[ExhibitReading] = ExhibitReading,
) -> list[Exhibit]:
    if not sessions:
        return []
    with workspace.step("Reading them"):
        events = events.where(F.col("session").isin(list(sessions)))
        outlined = with_outlines(events)
        reading = partial(kind, workspace.config.scoring(), subject)
        packed = read_sessions(outlined, reading, schema_of(Packed), parts=1).collect()
    exhibits = [Packed(row.exhibit).open() for row in packed]
    places = {session: place for place, session in enumerate(sessions)}
    return sorted(exhibits, key=lambda exhibit: places[exhibit.session])
