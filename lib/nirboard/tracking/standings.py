"""Puts a board's decision and each model's lead metric on the board's own run.

MLflow compares two runs key by key. So these keys name the model, and never the week.
"""

import re
from collections.abc import Iterator

from nirboard.stats import Board, Row
from nirboard.stats.board import ALL
from nirboard.tracking.record import digest_of
from nirboard.words import format_rank, percent, visible

#: The parameters of the decision, and how a model's begins. Capitals sort before the settings.
DECISION, NEXT, STANDING = "Decision", "Decision next", "NIR "

_FIGURES = ("nir", "nir_low", "nir_high", "value")

# What every store takes in a key, on every system.
_WORD = r"[\w-]+"
_PLAIN_NAME = re.compile(rf"{_WORD}(?:[./ ]{_WORD})*")
_LONGEST_NAME = 100


def standing_params(board: Board) -> dict[str, str]:
    """Write the decision, and one line for each model, for people to read side by side."""
    decision = {DECISION: visible(board.decision.text), NEXT: visible(board.decision.next)}
    return decision | {STANDING + key_of(row.model): _in_words(row) for row in _lead_rows(board)}


def standing_metrics(board: Board) -> dict[str, float]:
    """Give the same figures as numbers. Their keys name the lead, so two leads share no row."""
    return {
        f"NIR/{key_of(row.model)}/{row.metric}.{figure}": value
        for row in _lead_rows(board)
        for figure in _FIGURES
        if (value := getattr(row, figure)) is not None
    }


def key_of(model: str) -> str:
    """Spell a model's name as MLflow allows. One that had to change ends in its own digest."""
    if len(model) <= _LONGEST_NAME and _PLAIN_NAME.fullmatch(model):
        return model
    return "_".join([*re.findall(_WORD, model[:_LONGEST_NAME]), digest_of(model)[:6]])


def _lead_rows(board: Board) -> Iterator[Row]:
    lead = board.lead
    return (row for row in board.rows if (row.metric, row.slice) == (lead, ALL))


def _in_words(row: Row) -> str:
    """`+5.1% (+2.0% to +8.2%), success 61.2%, rank 1 (1-2)`."""
    if row.status == "no_data":
        return f"no data on {row.metric}"
    if row.nir is None:
        value = _estimate(row.value, row.value_low, row.value_high, signed=False)
        return f"no NIR, {row.metric} {value}, {_place(row)}"
    nir = _estimate(row.nir, row.nir_low, row.nir_high, signed=True)
    return f"{nir}, {row.metric} {percent(row.value)}, {_place(row)}"


def _estimate(value: float | None, low: float | None, high: float | None, *, signed: bool) -> str:
    middle, start, end = (percent(x, signed=signed) for x in (value, low, high))
    return middle if low is None else f"{middle} ({start} to {end})"


def _place(row: Row) -> str:
    place = format_rank(row.rank, row.rank_best, row.rank_worst)
    return f"rank {place}" if row.rank else row.status
