"""Which boards the page shows, and under which heading."""

import dataclasses
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, NamedTuple, Self, TypeVar, get_args

from nirboard.report.charts.frontier import COST, Frontier
from nirboard.report.standings import Standings
from nirboard.report.summary import RunSummary
from nirboard.stats import Board, Metric, Pair, Row, Score
from nirboard.stats.board import ALL
from nirboard.stats.metrics import COST_PER_SUCCESS, FEEDBACK_RATE, SUCCESS, Family
from nirboard.stats.witnesses import NO_REWORK

ResultT = TypeVar("ResultT", Row, Pair)

SCENARIO: Final = "scenario"
#: What stands for a family that has no score, where the logs support it.
_TELLING: Final = (SUCCESS, NO_REWORK, "delivered_rate", COST, COST_PER_SUCCESS, "wait_seconds")


class Slice(NamedTuple):
    dimension: str
    value: str
    sessions: int
    boards: list[Standings]


class Track(NamedTuple):
    name: str
    boards: list[Standings]
    disagreements: list[str]
    board: Board
    window: str


@dataclass(frozen=True)
class Outline:
    lead: list[Standings]
    slices: dict[str, list[Slice]]  # by field
    families: dict[str, list[Standings]]  # without the lead
    success: Standings | None
    overall: dict[str, Standings] = dataclasses.field(
        default_factory=dict
    )  # by metric, scores first

    @classmethod
    def of(cls, summary: RunSummary, board: Board) -> Self:
        catalogue = _Catalogue(summary, board)
        overall = {name: catalogue.standings(name, ALL) for name in catalogue.metrics}
        names = dict.fromkeys(row.slice for row in board.rows if row.slice != ALL)
        slices: dict[str, list[Slice]] = {}
        for part in filter(None, map(catalogue.slice, names)):
            slices.setdefault(part.dimension, []).append(part)
        return cls(
            lead=[overall[name] for name in summary.lead],
            slices=slices,
            families=_by_family([s for name, s in overall.items() if name not in summary.lead]),
            success=overall.get(SUCCESS),
            overall=overall,
        )

    @cached_property
    def divisions(self) -> dict[str, list[Slice]]:
        """The slices, but for a lone one that holds every session and would repeat the board."""
        return {
            field: parts
            for field, parts in self.slices.items()
            if len(parts) > 1 or parts[0].sessions != self.lead[0].sessions
        }

    @cached_property
    def scenarios(self) -> list[Slice]:
        return sorted(self.divisions.get(SCENARIO, []), key=lambda part: -part.sessions)

    @cached_property
    def models(self) -> list[str]:
        """In the order of the first board."""
        boards = (*self.lead, *self.overall.values())
        return list(dict.fromkeys(row.model for standings in boards for row in standings.ordered))

    @property
    def by_use(self) -> list[str]:
        """The models, the most used first."""
        sessions = {row.model: row.sessions for board in self.lead for row in board.rows}
        return sorted(self.models, key=lambda model: -sessions.get(model, 0))

    @property
    def every_family(self) -> dict[str, list[Standings]]:
        return _by_family(list(self.overall.values()))

    @cached_property
    def overview(self) -> list[Standings]:
        """The few metrics that sum up each family."""
        chosen = []
        for members in self.every_family.values():
            measured = [standings for standings in members if standings.has_data]
            telling = [s for s in measured if isinstance(s.metric, Score) or s.name in _TELLING]
            varied = [s for s in measured if len({row.raw for row in s.rows}) > 1]
            chosen += telling or (varied or measured)[:2]
        return chosen

    @cached_property
    def frontier(self) -> Frontier:
        """Cost against success, or against no rework where that leads for want of verdicts."""
        outcome = next((lead for lead in self.lead if lead.name == NO_REWORK), self.success)
        return Frontier.of(outcome, self.overall.get(COST))


def other_tracks(summary: RunSummary) -> list[Track]:
    """Each with the lead metrics that it has data for, else its first that has any."""
    tracks = []
    for other in summary.other_tracks:
        overall = Outline.of(replace(summary, planted=None), other.board).overall.values()
        measured = [standings for standings in overall if standings.has_data]
        boards = [s for s in measured if s.name in summary.lead] or measured[:1]
        tracks.append(Track(other.track, boards, other.disagreements, other.board, other.window))
    return tracks


class _Catalogue:
    def __init__(self, summary: RunSummary, board: Board) -> None:
        self.metrics: dict[str, Metric | Score] = {
            **summary.metrics.scores,
            **summary.metrics.metrics,
        }
        self._summary = summary
        self._rows = _by_board(board.rows)
        self._pairs = _by_board(board.pairs)
        self._best = {(pick.metric, pick.slice): pick.model for pick in board.picks}

    def standings(self, name: str, part: str) -> Standings:
        beside = self._rows[FEEDBACK_RATE, part] if name == SUCCESS else []
        planted = self._summary.planted or {}
        return Standings(
            name=name,
            metric=self.metrics[name],
            rows=self._rows[name, part],
            pairs=self._pairs[name, part],
            feedback={row.model: row.raw for row in beside},
            truth=planted.get(name, {}) if part == ALL else {},
            best=self._best.get((name, part)),
        )

    def slice(self, part: str) -> Slice | None:
        dimension, _, value = part.partition("=")
        boards = [
            self.standings(name, part) for name in self._summary.lead if self._rows[name, part]
        ]
        return Slice(dimension, value, boards[0].sessions, boards) if boards else None


def _by_family(boards: list[Standings]) -> dict[str, list[Standings]]:
    return {
        family: members
        for family in get_args(Family)
        if (members := [standings for standings in boards if standings.metric.family == family])
    }


def _by_board(results: list[ResultT]) -> defaultdict[tuple[str, str], list[ResultT]]:
    grouped = defaultdict(list)
    for result in results:
        grouped[result.metric, result.slice].append(result)
    return grouped
