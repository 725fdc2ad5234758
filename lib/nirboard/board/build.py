"""Builds a board from the `sessions` table, wherever that table lies."""

from dataclasses import replace
from datetime import datetime
from typing import Final

from nirboard.board.selection import Selection, TableT
from nirboard.config import BoardSettings, Design, RoutingSettings, Settings
from nirboard.configuration import Configuration
from nirboard.errors import ConfigError
from nirboard.models import Models
from nirboard.stats import Board, Columns, Metrics, Sessions, Study, leaderboard
from nirboard.stats.summed import SESSION_LENGTHS

HISTORY: Final = "history"

#: Up to this many sessions are summed in the driver, where Spark would mostly be planning.
MOST_GATHERED: Final = 150_000

#: With the attributes, all that is known before a model acts and that singles no one out.
_LABELS: Final = ("model", "scenario", "format")


def columns_of(board: BoardSettings) -> Columns:
    """Say which column of `sessions` plays which part in a board."""
    # The logged probability and the switches are those of the model, and of no other treatment.
    of_models = board.treatment == "model"
    always = [name for name in ("format", "model") if name != board.treatment]
    return Columns(
        model=board.treatment,
        strata=board.strata,
        user="user_id",
        task="task_id",
        session="session",
        probability="probability" if of_models else None,
        time="started",
        switches="model_switches" if of_models else None,
        repository="attributes.repository",
        length="opening_words",
        delay="verdict_delay",
        covariates=board.covariates,
        balance=tuple(dict.fromkeys([*always, *board.balance])),
        by=board.by,
        bins=board.bins,
    )


def open_sessions(
    chosen: TableT, everything: TableT, start: datetime | None, settings: Settings
) -> Sessions:
    """Return `chosen`, none of which began by `start`, as the estimator reads them."""
    check_fields(settings.board)
    return with_covariates(chosen, everything, start, settings).for_estimator(
        columns_of(settings.board)
    )


def with_covariates(
    chosen: TableT, everything: TableT, start: datetime | None, settings: Settings
) -> TableT:
    """Add each user's confirmed rate up to `start`, if the board uses it as a covariate."""
    if HISTORY not in settings.board.covariates:
        return chosen
    return chosen.with_history(HISTORY, everything, _end_of_history(start, settings.routing))


def board_of(
    chosen: Selection[TableT],
    metrics: Metrics,
    config: Configuration,
    *,
    test: tuple[str, str] | None = None,
) -> Board:
    """Estimate the board of the chosen sessions."""
    settings = config.settings
    sessions = open_sessions(chosen.sessions, chosen.everything, chosen.window.start, settings)
    is_small = chosen.counts["sessions_used"] <= MOST_GATHERED
    return leaderboard(
        sessions.gathered(metrics.columns) if is_small else sessions,
        metrics,
        settings.statistics,
        design=settings.board.design,
        window_end=chosen.window.end,
        study=make_study(settings, config.models, test=test),
        history=history_of(chosen, columns_of(settings.board)),
    )


def history_of(chosen: Selection[TableT], columns: Columns) -> Sessions | None:
    """Return the chosen sessions and all earlier ones, as the estimator reads them."""
    plain = replace(columns, covariates=(), balance=(), by=())
    return None if chosen.history is None else chosen.history.for_estimator(plain)


def _end_of_history(start: datetime | None, routing: RoutingSettings) -> datetime | None:
    """A user who keeps one model has its effect in their history, which CUPED would take away."""
    if start is None or routing.unit == "session":
        return start
    if not routing.periods or routing.periods[0].start is None:
        raise ConfigError(
            f"routing is by user, so {HISTORY} must end before users got their models; "
            "give the first of routing.periods a start"
        )
    return min(start, routing.periods[0].start)


def metrics_for(config: Configuration, track: str) -> Metrics:
    """Return the configured metrics that can be measured on a track."""
    return measurable(config.metrics, track, config.settings.board.design)


def measurable(metrics: Metrics, track: str, design: Design) -> Metrics:
    """Leave out the experience metrics where no person saw the replies."""
    is_seen = track == "live" and design != "paired"
    return metrics if is_seen else metrics.without_family("experience")


def check_fields(board: BoardSettings) -> None:
    """Refuse a field that is not known before a model acts, or that singles someone out."""
    roles = {
        "treatment": ((board.treatment,), _LABELS),
        "strata": (board.strata, _LABELS),
        "balance": (board.balance, _LABELS),
        "covariates": (board.covariates, (HISTORY,)),
        "by": (board.by, (*_LABELS, *SESSION_LENGTHS)),
    }
    for role, (names, allowed) in roles.items():
        for name in names:
            if name not in allowed and not name.startswith("attributes."):
                choices = ", ".join(allowed)
                raise ConfigError(
                    f"board.{role} cannot use {name!r}; use {choices} or attributes.NAME"
                )


def make_study(settings: Settings, models: Models, *, test: tuple[str, str] | None = None) -> Study:
    """Gather what the configuration and the model catalogue tell the estimator."""
    known = models.models
    return Study(
        settings.routing,
        settings.comparisons,
        open_weights={name for name, model in known.items() if model.open_weights},
        predecessors={
            name: model.predecessor for name, model in known.items() if model.predecessor
        },
        test=test,
    )
