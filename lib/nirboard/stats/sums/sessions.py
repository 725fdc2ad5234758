"""What the estimator asks of a table of sessions, wherever that table lies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Final, NamedTuple, Protocol, Self

import pyarrow as pa

from nirboard.errors import InputError

if TYPE_CHECKING:
    from nirboard.stats.comparisons.redraw import Redraw
    from nirboard.stats.sums.plan import Plan

#: The stratum of a session whose stratum column is null or empty.
NO_STRATUM: Final = "(none)"

#: The values of a drill-down that are too rare to be shown apart.
OTHER: Final = "(other)"

#: A number written as text, as attributes hold it. Other text counts as a missing value.
NUMERAL: Final = r"^-?[0-9]{1,30}(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?$"

#: The whole numbers by which sessions are summed, besides their model and stratum.
CELL_KEYS: Final = ("bucket", "period", "kind", "repository")

#: Terms are rounded to this decimal type before they are summed, so that order cannot matter.
PRECISION: Final = 28
SCALE: Final = 12


@dataclass(frozen=True)
class Columns:
    """Which column plays which part. `NAME.KEY` looks a key up in a map column.

    `model` is the treatment, whatever that is. `covariates` are numbers for CUPED, `balance` holds
    labels that the models must share alike, and `by` the drill-downs. `bins` turns a number into a
    label. `switches` counts the times that another model took a session over. `length` is that of
    the opening request, and `delay` the seconds until the verdict. Labels have corrected the
    columns in `corrected`, so a session can be below 0 in them although no rate can.
    """

    model: str = "model"
    strata: tuple[str, ...] = ()
    user: str | None = None
    task: str | None = None
    session: str | None = None
    probability: str | None = None
    mass: str | None = None
    time: str | None = None
    switches: str | None = None
    repository: str | None = None
    length: str | None = None
    delay: str | None = None
    covariates: tuple[str, ...] = ()
    balance: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    corrected: tuple[str, ...] = ()
    bins: Mapping[str, Sequence[float]] = field(default_factory=dict)

    @property
    def stratum_fields(self) -> dict[str, str]:
        """Backends work on columns of fixed names, called fields, which cannot collide."""
        return {f"stratum{place}": name for place, name in enumerate(self.strata)}

    @property
    def facet_fields(self) -> dict[str, str]:
        """The labels that split the sessions further than the strata do."""
        names = dict.fromkeys(name for name in (*self.balance, *self.by) if name not in self.strata)
        return {f"facet{place}": name for place, name in enumerate(names)}

    @property
    def label_fields(self) -> dict[str, str]:
        return self.stratum_fields | self.facet_fields

    @property
    def covariate_fields(self) -> dict[str, str]:
        return {f"covariate{place}": name for place, name in enumerate(self.covariates)}

    @property
    def numerals(self) -> set[str]:
        """The numbers that may be missing, or be text in a map."""
        return {*self.covariates, *self.bins}

    @property
    def id_fields(self) -> dict[str, str | None]:
        return {"user": self.user, "task": self.task, "session": self.session}

    def names(self, values: Sequence[str]) -> list[str]:
        """List every column, or entry of a map, that is read along with these `values`."""
        fields = self.id_fields | self.label_fields | self.number_fields(values)
        return list(filter(None, [self.model, self.time, self.repository, *fields.values()]))

    def number_fields(self, values: Sequence[str]) -> dict[str, str | None]:
        """Map the field of every number to the column that holds it, if any does."""
        named = {value_field(place): name for place, name in enumerate(values)}
        design = {"probability": self.probability, "mass": self.mass, "switches": self.switches}
        design |= {"length": self.length, "delay": self.delay}
        return {**design, **self.covariate_fields, **named}


def bin_labels(edges: Sequence[float]) -> list[str]:
    """Name the bins that these edges make, which are one more than the edges.

    A bin includes its lower edge.
    """
    ends = [f"{edge:.15g}" for edge in edges]
    inner = [f"{low} to under {high}" for low, high in pairwise(ends)]
    return [f"under {ends[0]}", *inner, f"{ends[-1]} or more"]


def value_field(place: int) -> str:
    """Name the field that holds the metrics' column in this place."""
    return f"value{place}"


class Arithmetic(NamedTuple):
    """A backend's fields and functions, so that one formula serves both numpy and Spark.

    `column` gives `time` or a number field; `has_FIELD`, 1 where that is not null; or `age`, the
    time until the plan's `weights.end`. A null is 1 in `probability` and 0 elsewhere.
    """

    column: Callable[[str], Any]
    where: Callable[[Any, Any, Any], Any]
    floor: Callable[[Any], Any]
    log: Callable[[Any], Any]


class Sessions(Protocol):
    """A backend that makes passes over the sessions. No result grows with their number."""

    @property
    def columns(self) -> Columns: ...

    def first_pass(self, values: Sequence[str]) -> pa.Table:
        """Count the sessions and find each field's range, in one row per `model`.

        It holds `sessions`; the distinct `users` and `tasks` of all models together; `FIELD_count`,
        the non-null values, for the id fields, `user_or_task`, `time` and the number fields; and
        `FIELD_min` and `FIELD_max` for the last two. Time is in microseconds. NaN is infinity.
        """

    def aggregate(self, plan: "Plan") -> pa.Table:
        """Sum the sessions into one row per `model`, stratum fields and `CELL_KEYS`.

        It holds `sessions`, and the decimal sum of each of the plan's terms. If the plan has
        facets, each `facet` has all sessions once, further split by `level`.
        """

    def histograms(
        self, values: Sequence[str], terms: Mapping[str, Callable[[Arithmetic], Any]]
    ) -> pa.Table:
        """Count the `sessions` of each `model` that have each `value` of each term, by `name`."""

    def levels(self, limit: int) -> pa.Table:
        """List the `limit` commonest values of each label field, with ties broken by name.

        A row has `facet`, `level`, `sessions`, the distinct `users`, and `with_user`, the sessions
        that name one.
        """

    def crossovers(self, starts: Sequence[int]) -> int:
        """Count the users who met several models within a period. `starts` cuts the periods."""

    def paired(self, models: Sequence[str]) -> Self:
        """Keep the tasks that all of `models` ran. A model's repeats of a task share one mass."""

    def gathered(self, values: Sequence[str]) -> "Sessions":
        """Bring the sessions into memory, where a pass takes no job. They must fit there."""

    def redraw(self, plan: "Plan", test: "Redraw") -> pa.Table:
        """Apply `test.sums` to the pair's sessions, and add up the results by its keys."""


def locate(name: str, available: Sequence[str], maps: Sequence[str]) -> tuple[str, str | None]:
    """Find the column that holds `name`, and the key if it is an entry of a map."""
    column, dot, key = name.partition(".")
    if available.count(name) > 1:
        raise InputError(f"the table has several columns named {name!r}; rename all but one")
    if name in available:
        return name, None
    if dot and column in maps:
        return column, key
    spellings = {other.casefold(): other for other in available}
    if close := get_close_matches(name.casefold(), spellings, n=1):
        raise InputError(f"the table has no column {name!r}; did you mean {spellings[close[0]]!r}?")
    raise InputError(f"the table has no column {name!r}; check the name against its header")


def wrong_type(name: str, found: str, wanted: str) -> InputError:
    """Make the error for a column that holds the wrong type."""
    found = "text" if "string" in found else found
    return InputError(f"column {name!r} holds {found}; it must hold {wanted}")
