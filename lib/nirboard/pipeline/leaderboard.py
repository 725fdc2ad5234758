"""The third stage: sessions to a board, with the quality gate before and after the estimate."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from uuid import uuid4

from pyspark.sql import functions as F

from nirboard.board.build import board_of, metrics_for
from nirboard.board.draft import Draft
from nirboard.board.spark_table import select_stored
from nirboard.errors import GateError, InputError
from nirboard.ingest.counts import count_intake
from nirboard.ingest.holdings import chosen_sources
from nirboard.ingest.sources import Source
from nirboard.lake.tables import frame_of
from nirboard.lake.workspace import Workspace
from nirboard.pipeline.prepare import prepare
from nirboard.pipeline.signals import run_signals
from nirboard.privacy import Key
from nirboard.quality import frames
from nirboard.quality.gate import Gate
from nirboard.quality.suites import Suites, load_suites
from nirboard.review.calibration.outcomes import with_judged_outcomes
from nirboard.spark.arrow import schema_of
from nirboard.stats import Board, Row


def draft_board(
    workspace: Workspace,
    suites: Suites,
    *,
    as_of: datetime | None,
    test: tuple[str, str] | None = None,
    once_checked: Callable[[], None] = lambda: None,
) -> Draft:
    """Check the inputs, estimate the board if they pass, and check that too."""
    draft = check_inputs(workspace, suites)
    gate = draft.gate
    draft.as_of = as_of
    if gate.passed:
        once_checked()
        with workspace.step("Estimating each model's NIR"):
            board = _estimate(workspace, draft, as_of, test)
        with workspace.step("Checking the board"):
            gate.validate_design(board)
            rows = frame_of(workspace.lake.spark, board.rows, schema_of(Row))
            gate.validate("boards", frames.boards_frame(rows))
        draft.board = board if gate.passed else None
    return draft


def check_inputs(workspace: Workspace, suites: Suites) -> Draft:
    """The gate's verdict on the reads, events and sessions that any estimate would rest on."""
    config, run_id = workspace.config, uuid4().hex
    with workspace.step("Checking the events and sessions"):
        gate = Gate(suites, config.settings.quality.model_dump(), run_id)
        intake = count_intake(workspace.lake, config.settings.quality.max_rejected_share)
        if config.settings.board.sources:
            intake = replace(intake, sources=chosen_sources(workspace))
        draft = Draft(run_id, datetime.now(UTC), gate, intake, config.metrics)
        _validate_inputs(workspace, draft)
    return draft


def _validate_inputs(workspace: Workspace, draft: Draft) -> None:
    lake, gate, intake = workspace.lake, draft.gate, draft.intake
    gate.validate_reads(list(zip(intake.reads, intake.tallies, strict=True)))

    is_unchecked = F.coalesce("revised", "batch") >= intake.unchecked_from
    events = lake.accepted().where(F.col("batch").isin(intake.unchecked) & is_unchecked)
    tripwire = workspace.config.settings.quality.secret_tripwire
    gate.validate("events", frames.events_frame(events, tripwire=tripwire, now=draft.started))
    if lake.exists("sessions"):
        gate.validate("sessions", frames.sessions_frame(lake.read("sessions")))
    elif gate.passed:
        raise InputError("the logs hold only feedback, and no session that it could belong to")


def _estimate(
    workspace: Workspace, draft: Draft, as_of: datetime | None, test: tuple[str, str] | None
) -> Board:
    config = workspace.config
    chosen = select_stored(workspace, as_of)
    draft.metrics = metrics_for(config, chosen.track)
    draft.selection, metrics = with_judged_outcomes(workspace, chosen, draft.metrics)
    return board_of(draft.selection, metrics, config, test=test)


def read_and_check(
    workspace: Workspace, sources: Sequence[Source], key: Key | None = None, *, rescore: bool = True
) -> None:
    """Bring the lake up to date for a decision, and raise GateError if it fails the gate."""
    suites = load_suites(workspace.config.files)
    if sources:
        prepare(workspace, sources, key)
    run_signals(workspace, rescore=rescore)
    gate = check_inputs(workspace, suites).gate
    if not gate.passed:
        failed = [c for c in gate.checks if c.blocks]
        raise GateError([f"{c.table}: {c.description} ({c.observed})" for c in failed])
