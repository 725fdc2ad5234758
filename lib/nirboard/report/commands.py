"""The commands that a report prints. Each works when pasted, from any folder."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from nirboard.report.standings import Standings
from nirboard.report.summary import RunSummary
from nirboard.stats import Score
from nirboard.stats.board import ALL
from nirboard.words import legible


@dataclass(frozen=True)
class Commands:
    """Writes commands for one run, with its home and its configuration."""

    run: RunSummary

    def of(self, name: str, *arguments: str) -> str:
        return shlex.join(["nirboard", name, *self.run.options, *arguments])

    def tasks(self, *arguments: str) -> str:
        return self.of("evidence", "--run", self.run.run_id[:8], *arguments)

    def behind(self, standings: Standings) -> str | None:
        """For the best, else the busiest, model whose name can be copied from the page as it is."""
        if isinstance(standings.metric, Score):  # only its parts have sessions behind them
            return None
        for row in standings.ranked or sorted(standings.rows, key=lambda row: -row.sessions):
            where = [] if row.slice == ALL else ["--slice", row.slice]
            command = self.tasks("--model", row.model, "--signal", row.metric, *where)
            if row.raw is not None and legible(command) == command:
                return command
        return None

    def sessions(self, sessions: Sequence[str]) -> str:
        """An id from the logs must not be read as an option."""
        guard = ["--"] if any(session.startswith("-") for session in sessions) else []
        return self.of("evidence", *guard, *sessions)
