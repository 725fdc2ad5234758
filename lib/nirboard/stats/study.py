"""What is known of an experiment from outside its logs, and what is asked of it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Self

from nirboard.config import ComparisonSettings, ConfigFiles, RoutingSettings, Settings
from nirboard.time_range import TimeRange, microseconds


@dataclass(frozen=True)
class Study:
    """How an experiment was routed, and which comparisons are wanted of it.

    `stretches` replaces the last two weeks in the trend. `test` is for a randomisation test.
    """

    routing: RoutingSettings
    comparisons: ComparisonSettings
    open_weights: Collection[str] = ()
    predecessors: Mapping[str, str] = field(default_factory=dict)
    stretches: tuple[TimeRange, TimeRange] | None = None
    test: tuple[str, str] | None = None
    assumed_task: str | None = None  # a column that stands in for the task, as none was named
    among: tuple[str, ...] = ()  # the only models whose sessions were kept, if there were others

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.routing, settings.comparisons)

    @property
    def starts(self) -> list[int]:
        """The moments at which the router's shares changed."""
        return [microseconds(period.start) for period in self.routing.periods if period.start]

    def reference_among(self, names: Sequence[str], models: Collection[int]) -> list[int]:
        """Return the reference models, or none if any of them is not among `models`."""
        wanted = set(self.comparisons.reference)
        found = [model for model in sorted(models) if names[model] in wanted]
        return found if len(found) == len(wanted) else []


@cache
def shipped_study() -> Study:
    """Return the study that the default configuration describes."""
    return Study.of(ConfigFiles().settings())
