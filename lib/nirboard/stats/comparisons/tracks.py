"""Compares a board with that of the same models on another track."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from nirboard.stats.board import ALL, Board, Pair
from nirboard.stats.metrics import Metrics


@dataclass(frozen=True, kw_only=True)
class OtherTrack:
    """Another track's board, and where it disagrees with this one."""

    track: str
    board: Board  # overall rows and pairs only
    disagreements: list[str]  # sentences
    window: str = ""  # in words
    replay: str | None = None  # the id of the one replay that the board covers


def overall(board: Board) -> Board:
    """Cut a board down to its overall rows and pairs."""
    return replace(
        board,
        rows=[row for row in board.rows if row.slice == ALL],
        pairs=[pair for pair in board.pairs if pair.slice == ALL],
        consistency=[],
        bargains=[],
        picks=[],
    )


def disagreements(
    own: tuple[str, Board], other: tuple[str, Board], metrics: Metrics
) -> Iterator[str]:
    """Describe the pairs of models that two tracks put in opposite orders.

    Each track is given as its name and its board.

    Both orders must be beyond noise. Gaps that differ only in size are no disagreement, since tasks
    of another difficulty stretch every gap.
    """
    (track, board), (other_track, other_board) = own, other
    titles = {name: own.title for name, own in (metrics.metrics | metrics.scores).items()}
    there = _wins(other_board)
    for metric, winner, loser in _wins(board):
        if (metric, loser, winner) in there:
            yield (
                f"{titles.get(metric, metric)}: {winner} beats {loser} on the {track} track, and "
                f"loses to it on the {other_track} track. Both gaps are beyond noise."
            )


def _wins(board: Board) -> list[tuple[str, str, str]]:
    decided = (pair for pair in board.pairs if pair.slice == ALL and pair.significant)
    return [(pair.metric, *_winner_first(pair)) for pair in decided]


def _winner_first(pair: Pair) -> tuple[str, str]:
    return (pair.model, pair.other) if pair.difference > 0 else (pair.other, pair.model)
