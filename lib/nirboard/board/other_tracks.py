"""Boards of the tracks that a run's own board leaves out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from nirboard.board.build import board_of, metrics_for
from nirboard.board.selection import Selection, SessionGroup, TableT, select_sessions
from nirboard.config import ConfigFiles, Settings
from nirboard.configuration import Configuration
from nirboard.errors import NirboardError
from nirboard.progress import Progress
from nirboard.stats import Board
from nirboard.stats.comparisons.tracks import OtherTrack, disagreements, overall
from nirboard.time_range import TimeRange


@dataclass(frozen=True)
class _Trial:
    """One replay's sessions, or those of a track that no replay made."""

    track: str
    replay: str
    sessions: int
    models: int
    with_task: int
    newest: int

    @classmethod
    def of(cls, groups: Sequence[SessionGroup]) -> "_Trial":
        return cls(
            groups[0].track,
            groups[0].replay,
            sessions=sum(group.sessions for group in groups),
            models=len({group.model for group in groups if group.model}),
            with_task=sum(group.with_task for group in groups),
            newest=max(group.newest or 0 for group in groups),
        )


def other_tracks(
    own: Selection[TableT],
    board: Board,
    config: Configuration,
    as_of: datetime | None,
    progress: Progress,
) -> list[OtherTrack]:
    """Estimate a board for each other track. A failure there never costs a run its own board."""
    if not own.counts["sessions_other_track"]:
        return []
    found: list[OtherTrack] = []
    try:
        sessions = own.everything.within(TimeRange(end=as_of))
        groups = sessions.census(config.settings.board.treatment, TimeRange())
        for trial in _latest_trials(groups, config.settings, own.track):
            found += _estimate(sessions, trial, config, beside=(own.track, board))
    except Exception as error:  # noqa: BLE001 - a foreign message might quote a log
        cause = str(error) if isinstance(error, NirboardError) else type(error).__name__
        progress.warn(f"The report leaves another track out: {cause}")
    return found


def _latest_trials(
    groups: Sequence[SessionGroup], settings: Settings, own_track: str
) -> list[_Trial]:
    """For each track its newest trial, though a smoke test does not hide one that can rank."""
    by_trial = defaultdict(list)
    for group in groups:
        if group.is_treated and group.track != own_track:
            by_trial[group.track, group.replay].append(group)
    least = settings.statistics.min_sessions
    trials = sorted(
        map(_Trial.of, by_trial.values()),
        key=lambda t: (t.track, t.sessions >= least * max(t.models, 2), t.newest, t.replay),
    )
    return list({trial.track: trial for trial in trials}.values())


def _estimate(
    sessions: TableT, trial: _Trial, config: Configuration, beside: tuple[str, Board]
) -> Iterator[OtherTrack]:
    settings = _settings_for(trial, config.settings, config.files.settings())
    config = replace(config, settings=settings)
    own = sessions.on_track(trial.track, trial.replay)
    chosen = select_sessions(own, settings.board, as_of=None, now=datetime.now(UTC))
    metrics = metrics_for(config, trial.track).only(settings.comparisons.metrics)
    if not metrics.metrics:
        return
    board = board_of(chosen, metrics, config)
    yield OtherTrack(
        track=trial.track,
        board=overall(board),
        disagreements=list(disagreements(beside, (trial.track, board), metrics)),
        window=str(chosen.window),
        replay=trial.replay or None,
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
    return settings.changed(
        board=on_file.board.changed(**changes), routing=routing, comparisons={"trend_days": None}
    )
