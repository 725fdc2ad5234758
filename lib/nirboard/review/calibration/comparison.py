"""Sets two boards of the same sessions side by side."""

from dataclasses import dataclass

from nirboard.results import Result
from nirboard.stats import Board, Row
from nirboard.stats.board import ALL


@dataclass(frozen=True)
class Beside:
    """One model's row on the same metric in two boards."""

    before: Row
    after: Row

    @property
    def rank_changed(self) -> bool:
        return self.before.rank != self.after.rank


@dataclass(frozen=True)
class Rescoring(Result):
    """How the ranks change when the same sessions are scored under another specification.

    `frozen` sessions have lost their text, and keep their stored counts on both sides.
    """

    specification: str
    sessions: int
    frozen: int
    compared: int
    changes: list[Beside]  # the rows whose rank differs
    simulated: bool = False


def beside(before: Board, after: Board) -> list[Beside]:
    """Pair up the overall rows that both boards have."""
    later = {(row.metric, row.model): row for row in after.rows if row.slice == ALL}
    return [
        Beside(row, later[row.metric, row.model])
        for row in before.rows
        if row.slice == ALL and (row.metric, row.model) in later
    ]
