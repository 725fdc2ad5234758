"""The result. A withheld figure is None, with the reason in the row's note."""

from dataclasses import asdict, dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any, Final, Literal

import pyarrow as pa

from nirboard.schemas import arrow_batch, arrow_schema
from nirboard.stats.findings import (
    Balance,
    Bargain,
    BeforeAfter,
    BestFor,
    BoardDecision,
    Consistency,
    Diagnostic,
    Gaming,
    Generation,
    RandomisationTest,
    SilenceOrder,
    Trend,
)
from nirboard.stats.witnesses import lead_among
from nirboard.words import MISSING, format_rank, format_value, legible, percent

if TYPE_CHECKING:
    import pandas as pd

Status = Literal["ranked", "provisional", "unranked", "no_data"]

#: The slice that holds every session.
ALL: Final = "all"

NO_DECISION: Final = BoardDecision(
    winner=None, text="There is no board to decide on.", next="Mend the logs, and run again."
)

_HEADINGS: Final = ("Metric", "Rank", "Model", "NIR", "95% interval", "Value", "Sessions", "Note")


@dataclass(frozen=True, kw_only=True)
class Row:
    """One model on one metric in one slice. `points` and `nir` are positive when better.

    `sessions` and `raw` describe the model's sessions as they were logged. `value` is
    standardised, except in an unranked row, where it is the raw rate. `anchored` is the NIR against
    the reference models, and `open_rank` the rank among those with open weights.
    """

    metric: str
    slice: str
    model: str
    sessions: int
    raw: float | None = None
    value: float | None = None
    value_low: float | None = None
    value_high: float | None = None
    points: float | None = None
    points_low: float | None = None
    points_high: float | None = None
    nir: float | None = None
    nir_low: float | None = None
    nir_high: float | None = None
    nir_se: float | None = None
    rank: int | None = None
    rank_best: int | None = None
    rank_worst: int | None = None
    status: Status
    baseline: float | None = None
    note: str | None = None
    anchored: float | None = None
    anchored_low: float | None = None
    anchored_high: float | None = None
    open_rank: int | None = None
    open_rank_best: int | None = None
    open_rank_worst: int | None = None


@dataclass(frozen=True, kw_only=True)
class Pair:
    """How much better `model` is than `other`, with an interval that holds for all pairs at once.

    A difference that never varied cannot be tested: it has no interval and counts as a tie.
    """

    metric: str
    slice: str
    model: str
    other: str
    difference: float
    low: float | None
    high: float | None
    p_adjusted: float
    significant: bool


@dataclass(frozen=True, kw_only=True)
class Board:
    """Every model on every metric and slice, with a verdict on how far that can be trusted."""

    verdict: str
    reasons: list[str]
    notes: list[str]
    cluster: str
    sessions: int
    rows: list[Row]
    pairs: list[Pair]
    decision: BoardDecision = NO_DECISION
    picks: list[BestFor] = field(default_factory=list)
    before_after: list[BeforeAfter] = field(default_factory=list)  # the main switch first
    verdicts_until: str | None = None  # later sessions' verdicts may be still to come
    treatment: str = "model"
    shortfall: str | None = None  # why nothing is ranked, and what a ranking needs
    mix: dict[str, float] = field(default_factory=dict)  # the traffic that the values stand for
    diagnostics: list[Diagnostic] = field(default_factory=list)
    balance: list[Balance] = field(default_factory=list)
    trend: Trend | None = None
    generations: list[Generation] = field(default_factory=list)
    randomisation: RandomisationTest | None = None
    consistency: list[Consistency] = field(default_factory=list)
    bargains: list[Bargain] = field(default_factory=list)
    gaming: list[Gaming] = field(default_factory=list)
    silence: list[SilenceOrder] = field(default_factory=list)
    sessions_ranked: int | None = None  # of ranked models, in the period and strata that they share

    @property
    def lead(self) -> str | None:
        """The metric that leads: `success`, or `no_rework` where verdicts are too few."""
        overall = [row for row in self.rows if row.slice == ALL and row.status != "no_data"]
        ranked = lead_among({row.metric for row in overall if row.rank})
        return ranked or lead_among({row.metric for row in overall})

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return asdict(self) | {"lead": self.lead}

    def to_arrow(self) -> pa.Table:
        """Return the rows as an Arrow table."""
        return pa.table(arrow_batch(self.rows, arrow_schema(Row)))

    def to_pandas(self) -> "pd.DataFrame":
        """Return the rows as a pandas frame, in which a withheld figure is missing."""
        import pandas as pd

        return self.to_arrow().to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)  # type: ignore[no-any-return]

    def _repr_html_(self) -> str:
        """Show the verdict and the overall rows that have data, as a notebook asks."""
        shown = [row for row in self.rows if row.slice == ALL and row.status != "no_data"]
        lines = [("th", _HEADINGS), *(("td", _cells(row)) for row in shown)]
        table = "".join(
            f"<tr>{''.join(f'<{tag}>{escape(legible(cell))}</{tag}>' for cell in cells)}</tr>"
            for tag, cells in lines
        )
        words = [self.decision.text, self.decision.next, f"{self.sessions:,} sessions."]
        words += [f"Verdict: {self.verdict}.", *self.reasons]
        caption = escape(legible(" ".join([*words, self.shortfall or ""])))
        return f"<p>{caption}</p><table>{table}</table>"


def _cells(row: Row) -> tuple[str, ...]:
    nir, low, high = (percent(x, signed=True) for x in (row.nir, row.nir_low, row.nir_high))
    return (
        row.metric,
        format_rank(row.rank, row.rank_best, row.rank_worst),
        row.model,
        nir,
        MISSING if row.nir_low is None else f"{low} to {high}",
        format_value(row.raw if row.value is None else row.value, "count"),
        f"{row.sessions:,}",
        row.note or "",
    )
