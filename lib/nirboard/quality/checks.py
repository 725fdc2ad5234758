"""The outcome of one expectation, in the few words that a terminal or a report needs."""

import re
from dataclasses import dataclass

#: What a check observes when its column is empty. It blocks nothing, and is shown as no pass.
NO_DATA = "no data"

_FIGURE = re.compile(r"(-?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?)(?: of ([1-9][\d,]*) rows differ)?")


@dataclass(frozen=True)
class Check:
    """One expectation on one table, and what was observed."""

    table: str
    description: str
    severity: str  # critical, warning or info
    passed: bool
    observed: str  # what was found, against what limit
    figure: float | None = None  # the number in that; of exceptions, their share

    @property
    def blocks(self) -> bool:
        return self.severity == "critical" and not self.passed

    @property
    def is_vacuous(self) -> bool:
        """Whether it passed only because there was nothing to check."""
        return self.passed and self.observed == NO_DATA

    @property
    def value(self) -> float | None:
        """The figure, if there is one. In the first release's reports, it stands in `observed`."""
        if self.figure is not None:
            return self.figure
        if not (match := _FIGURE.fullmatch(self.observed)):
            return None
        figure, of = (float(part.replace(",", "")) for part in match.groups("1"))
        return figure / of
