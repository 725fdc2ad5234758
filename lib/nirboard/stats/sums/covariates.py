"""Prepares the numbers that are fixed before the model acts, for balance checks and CUPED."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Final

from nirboard.stats.sums.first_pass import Extent, FirstPass

START_TIME: Final = "start time"


@dataclass(frozen=True)
class Covariate:
    """A field brought between -0.5 and 0.5, so that its products keep their digits when summed.

    A missing value counts as 0. With no `extent`, the covariate is whether there is a value.
    """

    name: str
    field: str
    extent: Extent | None
    adjusts: bool

    @property
    def key(self) -> str:
        return self.field if self.extent else f"has_{self.field}"

    def term(self, column: Callable[[str], Any]) -> Any:
        """Return each session's value of the covariate, centred and scaled."""
        present = column(f"has_{self.field}")
        if self.extent is None:
            return present
        low, high = float(self.extent.low), float(self.extent.high)
        return (column(self.field) - present * (low / 2 + high / 2)) / (high - low)


def make_covariates(first_pass: FirstPass) -> tuple[Covariate, ...]:
    """Make covariates of the start time and the named columns, except those that never vary."""
    fields = [(START_TIME, "time", first_pass.time)]
    fields += [
        (name, f"covariate{i}", e) for i, (name, e) in enumerate(first_pass.covariates.items())
    ]
    covariates = []
    for name, field, extent in fields:
        if extent.low < extent.high:
            covariates.append(Covariate(name, field, extent, adjusts=field != "time"))
        if 0 < extent.count < first_pass.sessions:
            covariates.append(Covariate(f"{name} is logged", field, None, adjusts=field != "time"))
    return tuple(covariates)


def product(first: str, second: str) -> str:
    """Name the sum of two terms' products, in whichever order they are given."""
    return "_by_".join(sorted((first, second)))


def cuped_terms(
    covariates: Sequence[Covariate], means: Mapping[str, Any], column: Callable[[str], Any]
) -> Iterator[tuple[str, Any]]:
    """Yield each covariate, its square, and the products that a regression of `means` needs."""
    terms = {covariate.key: covariate.term(column) for covariate in covariates}
    adjusting = [covariate.key for covariate in covariates if covariate.adjusts]
    yield from terms.items()
    for a, b in [*((key, key) for key in terms), *combinations(adjusting, 2)]:
        yield product(a, b), terms[a] * terms[b]
    for key in adjusting:
        yield from ((product(key, field), terms[key] * term) for field, term in means.items())
