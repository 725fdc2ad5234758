"""The command that shows the sessions behind a number."""

import shlex
from collections.abc import Sequence

from nirboard.report.standings import Standings
from nirboard.stats import Score
from nirboard.stats.board import ALL
from nirboard.words import legible


def evidence_command(standings: Standings, run_id: str) -> str | None:
    """For the best, else the busiest, model whose name can be copied from the page as it is."""
    if isinstance(standings.metric, Score):  # only its parts have sessions behind them
        return None
    for row in standings.ranked or sorted(standings.rows, key=lambda row: -row.sessions):
        where = [] if row.slice == ALL else ["--slice", row.slice]
        options = ["--run", run_id[:8], "--model", row.model, "--signal", row.metric, *where]
        command = shlex.join(["nirboard", "evidence", *options])
        if row.raw is not None and legible(command) == command:
            return command
    return None


def sessions_command(sessions: Sequence[str]) -> str:
    """Quoted, since an id from the logs could otherwise be read as an option or a command."""
    guard = ["--"] if any(session.startswith("-") for session in sessions) else []
    return shlex.join(["nirboard", "evidence", *guard, *sessions])
