"""What a board says besides its rows. Each `note` gives its finding as a sentence."""

from dataclasses import dataclass
from typing import Literal

CheckName = Literal["sample_ratio", "balance", "overlap", "switches", "crossover", "pairing"]


@dataclass(frozen=True)
class Diagnostic:
    """One check of the design. `passed` is None if it could not be made; `fix` is for a failure."""

    name: CheckName
    passed: bool | None
    note: str
    fix: str | None = None


@dataclass(frozen=True, kw_only=True)
class Balance:
    """How far a model's sessions lie from the average model's, in standard deviations.

    The strata themselves are shown as logged, before they are `adjusted` for, and cannot fail.
    """

    covariate: str
    model: str
    smd: float
    adjusted: bool
    failed: bool


@dataclass(frozen=True, kw_only=True)
class Movement:
    """One model in two stretches of time. The figure is NIR, or points where NIR is withheld."""

    metric: str
    model: str
    figure: Literal["nir", "points"]
    before: float
    after: float
    change: float
    low: float | None
    high: float | None
    moved: bool
    rank_before: int
    rank_after: int
    overtook: list[str]  # beyond noise, like the next
    overtaken_by: list[str]
    se: float | None = None  # of the change


@dataclass(frozen=True, kw_only=True)
class Trend:
    """How the models moved between two stretches of time."""

    before: str
    after: str
    movements: list[Movement]
    notes: list[str]


@dataclass(frozen=True, kw_only=True)
class Generation:
    """A model's NIR less its predecessor's. It is `indirect` if neither of them is ranked."""

    metric: str
    model: str
    predecessor: str
    gain: float
    low: float
    high: float
    indirect: bool


@dataclass(frozen=True, kw_only=True)
class RandomisationTest:
    """The randomisation test of two models. `p` is None if it could not be made."""

    metric: str
    model: str
    other: str
    unit: str
    draws: int
    p: float | None
    note: str


@dataclass(frozen=True, kw_only=True)
class Consistency:
    """Whether a model's clear gain over the baseline is spread over the slices of one field."""

    metric: str
    model: str
    field: str
    pattern: Literal["holds", "one_slice", "reverses", "unclear"]
    slice: str | None
    note: str


@dataclass(frozen=True, kw_only=True)
class Bargain:
    """The cheapest model whose success is shown to be no worse; `undecided` ones are cheaper."""

    slice: str
    model: str
    best: str
    cost: float
    cost_low: float | None
    cost_high: float | None
    undecided: list[str]
    margin: float  # by how much its success may fall short


@dataclass(frozen=True, kw_only=True)
class Gaming:
    """A model that may do well on `metric` only because it does less of what `fell`."""

    model: str
    metric: str
    fell: list[str]
    note: str


@dataclass(frozen=True, kw_only=True)
class SilenceOrder:
    """The order on success if silent sessions are read another way, and the pairs that it turns."""

    name: Literal["failure", "success"]
    order: list[str]
    reversed: list[tuple[str, str]]
    note: str


@dataclass(frozen=True, kw_only=True)
class BoardDecision:
    """What a board comes to. `winner` obeys the rule in `witnesses`, and is otherwise None."""

    winner: str | None
    text: str  # what is known
    next: str  # what to do


@dataclass(frozen=True, kw_only=True)
class BestFor:
    """The best model on a metric in a slice, by the same rule as a winner."""

    metric: str
    slice: str
    model: str


@dataclass(frozen=True, kw_only=True)
class MetricChange:
    """A metric before and after a switch. The 95% interval is that of `after` less `before`."""

    metric: str
    before: float
    after: float
    low: float | None
    high: float | None


@dataclass(frozen=True, kw_only=True)
class WorkloadChange:
    """Something about the work that people brought, before and after a switch."""

    name: str
    unit: Literal["rate", "count"]
    before: float
    after: float


@dataclass(frozen=True, kw_only=True)
class SwitchGroup:
    """One person or several, before and after a switch."""

    who: str
    sessions_before: int
    sessions_after: int
    changes: list[MetricChange]
    workload: list[WorkloadChange]


@dataclass(frozen=True, kw_only=True)
class BeforeAfter:
    """What changed when people went from `old` to `new`. It is observational.

    `groups` has each person if they are not `pooled`, and otherwise all of them, followed by any
    who did not switch. In `net`, `before` is what those others' change would have led to.
    """

    old: str
    new: str
    around: str  # the day of the switch
    people: int | None  # who used both, if they can be told apart
    pooled: bool
    groups: list[SwitchGroup]
    net: list[MetricChange]
    note: str
