"""Boards of the tracks that a run's own board leaves out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard.board.build import Draft, board_of, metrics_for
from nirboard.board.selection import Window, has_treatment, select_sessions
from nirboard.config import ConfigFiles, Settings
from nirboard.errors import NirboardError
from nirboard.events import REPLAY
from nirboard.lake.tables import field_of
from nirboard.lake.workspace import Workspace
from nirboard.spark.faults import scrubbed
from nirboard.stats.comparisons.tracks import OtherTrack, disagreements, overall


@dataclass(frozen=True)
class _Trial:
    """One replay's sessions, or those of a track that no replay made."""

    track: str
    replay: str | None
    sessions: int
    models: int
    with_task: int
    newest: int


def other_tracks(workspace: Workspace, draft: Draft) -> list[OtherTrack]:
    """They are context, and so never cost a run its own board."""
    selection = draft.selection
    if not (draft.board and selection and selection.counts["sessions_other_track"]):
        return []
    found: list[OtherTrack] = []
    try:
        with scrubbed("Estimating the other tracks"):
            sessions = workspace.lake.read("sessions")
            if draft.as_of:
                sessions = sessions.where(Window(None, draft.as_of).holds(F.col("started")))
            for trial in _latest_trials(sessions, workspace.config.settings, selection.track):
                found += _estimate(workspace, draft, sessions, trial)
    except Exception as error:  # noqa: BLE001 - a foreign message might quote a log
        cause = str(error) if isinstance(error, NirboardError) else type(error).__name__
        workspace.progress.warn(f"The report leaves another track out: {cause}")
    return found


def _latest_trials(sessions: DataFrame, settings: Settings, own_track: str) -> list[_Trial]:
    """For each track its newest trial, though a smoke test does not hide one that can rank."""
    treatment = settings.board.treatment
    others = sessions.where((F.col("track") != own_track) & has_treatment(treatment))
    groups = others.groupBy("track", _replay().alias("replay")).agg(
        F.count("*").alias("sessions"),
        F.size(F.collect_set("model")).alias("models"),
        F.count("task_id").alias("with_task"),
        F.coalesce(F.max(F.unix_micros("started")), F.lit(0)).alias("newest"),
    )
    least = settings.statistics.min_sessions
    trials = sorted(
        (_Trial(**row.asDict()) for row in groups.collect()),
        key=lambda t: (t.track, t.sessions >= least * max(t.models, 2), t.newest, t.replay or ""),
    )
    return list({trial.track: trial for trial in trials}.values())


def _replay() -> Column:
    """On the live track, an attribute of that name is the team's own."""
    return F.when(F.col("track") != "live", field_of(f"attributes.{REPLAY}"))


def _estimate(
    workspace: Workspace, draft: Draft, sessions: DataFrame, trial: _Trial
) -> Iterator[OtherTrack]:
    assert draft.board
    assert draft.selection
    settings = _settings_for(trial, workspace.config.settings, workspace.config.files.settings())
    config = replace(workspace.config, settings=settings)
    own = sessions.where(
        (F.col("track") == trial.track) & _replay().eqNullSafe(F.lit(trial.replay))
    )
    chosen = select_sessions(own, settings.board, as_of=None, now=draft.started)
    metrics = metrics_for(config, trial.track)
    metrics = metrics.only(settings.comparisons.metrics)
    if not metrics.metrics:
        return
    board = board_of(chosen, sessions, metrics, config)
    clashes = disagreements((draft.selection.track, draft.board), (trial.track, board), metrics)
    yield OtherTrack(
        track=trial.track,
        board=overall(board),
        disagreements=list(clashes),
        window=str(chosen.window),
        replay=trial.replay,
    )


def _settings_for(trial: _Trial, settings: Settings, on_file: Settings) -> Settings:
    """A run's flags describe its own track, so they say nothing of another's design."""
    changes: dict[str, object]
    changes = {"track": trial.track, "treatment": settings.board.treatment, "replay": None}
    changes |= {"by": (), "covariates": ()}
    routing = settings.routing
    if trial.track != "live":
        changes["design"] = "paired" if trial.with_task else "observational"
        routing = ConfigFiles().settings().routing
    elif on_file.board.track not in (None, "live"):
        changes["design"] = "observational"
    if trial.replay:
        changes["window"] = "all"
    sections = {
        "board": on_file.board.model_copy(update=changes),
        "routing": routing,
        "comparisons": settings.comparisons.model_copy(update={"trend_days": None}),
    }
    return settings.model_copy(update=sections)
