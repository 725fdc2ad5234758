"""An earlier board, made again from its events and set beside what was published."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, Final, Literal

from nirboard.audit.past_run import RestoredRun
from nirboard.board.build import board_of, metrics_for
from nirboard.bundled import release
from nirboard.errors import InputError
from nirboard.lake.workspace import Workspace
from nirboard.results import Result
from nirboard.review.calibration.outcomes import with_judged_outcomes
from nirboard.stats import Board
from nirboard.stats.board import ALL

#: Sums are exact, but another machine's linear algebra may differ in the last digits.
TOLERANCE: Final = 1e-9

_KEY = ("metric", "slice", "model", "other")
_WORDING = ("note",)

_Record = Mapping[str, Any]


@dataclass(frozen=True)
class Discrepancy:
    """A figure that differs. It is `row` if one side lacks the row; `other` is set in a pair."""

    figure: str
    published: Any
    reproduced: Any
    metric: str | None = None
    slice: str | None = None
    model: str | None = None
    other: str | None = None


@dataclass(frozen=True, kw_only=True)
class Reproduction(Result):
    """Whether a board came out the same again and, if not, what has changed."""

    run_id: str
    finished: str
    simulated: bool
    batch: int
    outcome: Literal["matches", "changed", "unexplained"]
    rows: int
    pairs: int
    differences: list[Discrepancy]  # the run's own first, then the overall board's
    changes: list[str]  # what is no longer as the run had it, whether or not it mattered

    def to_dict(self) -> dict[str, Any]:
        return {"matches": self.outcome == "matches", **super().to_dict()}


def reproduce(workspace: Workspace, run: str | None = None) -> Reproduction:
    """Make the board of the run whose id starts with `run` again. Only working tables change."""
    with workspace.step("Reading the run's record"):
        past = RestoredRun.open(workspace, run, rescore=True)
        rows, pairs = (past.published(name).toArrow().to_pylist() for name in ("boards", "pairs"))
        changes = list(past.changes())
    try:
        board = _estimate(past)
    except InputError as error:
        raise InputError(" ".join([f"the run cannot be made again: {error}.", *changes])) from None
    figures = partial(compare, of_another_release=past.run.version != release())
    differences = [
        *_of_the_run(past, board),
        *sorted(figures(rows, list(map(asdict, board.rows))), key=lambda d: d.slice != ALL),
        *figures(pairs, list(map(asdict, board.pairs))),
    ]
    return Reproduction(
        run_id=past.run.run_id,
        finished=past.run.finished.isoformat(),
        simulated=past.run.simulated,
        batch=past.run.batch,
        outcome="matches" if not differences else "changed" if changes else "unexplained",
        rows=len(rows),
        pairs=len(pairs),
        differences=differences,
        changes=changes,
    )


def _estimate(past: RestoredRun) -> Board:
    config, step = past.workspace.config, past.workspace.step
    with step(f"Scoring the events up to batch {past.run.batch} again"):
        chosen = past.selection
    with step("Estimating the board again"):
        metrics = metrics_for(config, chosen.track)
        if until := past.labelled_until:
            chosen, metrics = with_judged_outcomes(past.workspace, chosen, metrics, until)
        return board_of(chosen, metrics, config)


def _of_the_run(past: RestoredRun, board: Board) -> Iterator[Discrepancy]:
    for name, then, now in (
        ("sessions", past.run.counts["sessions_used"], past.selection.counts["sessions_used"]),
        ("verdict", past.run.verdict, board.verdict),
    ):
        if then != now:
            yield Discrepancy(name, then, now)


def compare(
    published: Sequence[_Record], reproduced: Sequence[_Record], *, of_another_release: bool = False
) -> Iterator[Discrepancy]:
    """Every figure of every row. One that another release never gave may have been added since."""
    then, now = ({tuple(map(row.get, _KEY)): row for row in s} for s in (published, reproduced))
    given = {name for row in published for name, value in row.items() if value is not None}
    for key in now | then:
        if key not in then or key not in now:
            yield Discrepancy("row", key in then, key in now, *key)
            continue
        for name, value in then[key].items():
            is_compared = name not in _WORDING and (name in given or not of_another_release)
            if is_compared and not _same(value, now[key].get(name)):
                yield Discrepancy(name, value, now[key].get(name), *key)


def _same(then: object, now: object) -> bool:
    if isinstance(then, float) and isinstance(now, int | float):
        return math.isclose(then, now, rel_tol=TOLERANCE, abs_tol=TOLERANCE / 1000)
    return then == now
