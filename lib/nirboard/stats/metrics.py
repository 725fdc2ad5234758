"""conf/metrics.yaml: what is measured, and what the logs must hold for it to mean anything."""

from collections.abc import Collection, Iterator
from typing import Annotated, ClassVar, Final, Literal, Self

from pydantic import Field, model_validator

from nirboard.config import Section, Share

Family = Literal["outcome", "capability", "experience", "cost"]
Better = Literal["higher", "lower"]
Unit = Literal["rate", "count", "seconds", "usd"]

#: The metrics that the guards and the report know by name.
SUCCESS: Final = "success"
FEEDBACK_RATE: Final = "feedback_rate"
COST_PER_SUCCESS: Final = "cost_per_success"

#: The denominators of means per session. The last two only say which sessions count.
PER_SESSION: Final = (None, "has_grade", "has_witness")


class Requirement(Section, frozen=True):
    """What the logs must hold for a metric to have a value.

    `column` must be non-zero in some session, and in `min_share` of them if that is given.
    """

    column: str
    per: Literal["board", "model"]
    min_share: Share | None = None
    hint: str


class BlindSpot(Section, frozen=True):
    """What a metric could not judge, and how much of that a model's figure can bear.

    The total of `unjudged` may be at most `max_share` of its total and that of `judged` together.
    """

    unjudged: str
    judged: str
    max_share: Share
    hint: str


class Metric(Section, frozen=True):
    """A ratio of two totals over sessions; with no denominator, a mean per session."""

    title: str
    description: str
    family: Family
    better: Better
    unit: Unit
    numerator: str
    denominator: str | None = None
    companion: str | None = None
    requires: tuple[Requirement, ...] = ()
    blind_spot: BlindSpot | None = None


class Score(Section, frozen=True):
    """A weighted mean of one family's rates, each turned so that higher is better."""

    title: str
    description: str
    family: Family
    weights: dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]]

    better: ClassVar[Better] = "higher"
    unit: ClassVar[Unit] = "rate"


class Metrics(Section, frozen=True):
    """Every metric and score that is defined, by name."""

    metrics: dict[str, Metric]
    scores: dict[str, Score]

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that a metric names."""
        return tuple(sorted({*self.summed, *self.required}))

    @property
    def summed(self) -> tuple[str, ...]:
        metrics = self.metrics.values()
        named = [(metric.numerator, metric.denominator) for metric in metrics]
        named += [(spot.unjudged, spot.judged) for m in metrics if (spot := m.blind_spot)]
        return tuple(sorted({name for pair in named for name in pair if name is not None}))

    @property
    def required(self) -> tuple[str, ...]:
        return tuple(sorted({rule.column for m in self.metrics.values() for rule in m.requires}))

    def without_family(self, family: Family) -> Self:
        """Return the metrics and scores of all other families."""
        return type(self)(
            metrics={name: m for name, m in self.metrics.items() if m.family != family},
            scores={name: s for name, s in self.scores.items() if s.family != family},
        )

    def only(self, names: Collection[str]) -> Self:
        """Keep those of `names` that are defined, with the metrics that they are made of."""
        scores = {name: score for name, score in self.scores.items() if name in names}
        used = {*names, *(part for score in scores.values() for part in score.weights)}
        used |= {m.companion for name, m in self.metrics.items() if name in used and m.companion}
        return type(self)(
            metrics={name: m for name, m in self.metrics.items() if name in used}, scores=scores
        )

    def parts(self, score: str) -> dict[str, float]:
        """Return a score's weights, with each conditional metric replaced by its companion."""
        parts: dict[str, float] = {}
        for name, weight in self.scores[score].weights.items():
            if weight > 0:
                part = self.metrics[name].companion or name
                parts[part] = parts.get(part, 0) + weight
        return parts

    @model_validator(mode="after")
    def _refer_to_each_other_soundly(self) -> Self:
        if problems := [*self._companion_problems()] or [*self._score_problems()]:
            raise ValueError("; ".join(problems))
        return self

    def _companion_problems(self) -> Iterator[str]:
        for name, metric in self.metrics.items():
            if metric.companion is None:
                continue
            companion = self.metrics.get(metric.companion)
            if companion is None or companion.companion or companion.family != metric.family:
                yield (
                    f"metrics.{name}.companion must name another {metric.family} metric "
                    "that is not conditional itself"
                )

    def _score_problems(self) -> Iterator[str]:
        for name, score in self.scores.items():
            used = [part for part, weight in score.weights.items() if weight > 0]
            if name in self.metrics:
                yield f"scores.{name} has the name of a metric; rename one of them"
            if not used:
                yield f"scores.{name} needs a weight above 0"
            for part in used:
                if problem := self._part_problem(score, part):
                    yield f"scores.{name} {problem}"

    def _part_problem(self, score: Score, part: str) -> str | None:
        if part not in self.metrics:
            return f"weighs {part}, which is not a metric; define it or give it weight 0"
        metric = self.metrics[self.metrics[part].companion or part]
        if metric.family != score.family:
            return f"mixes families: it is {score.family}, but {part} is {metric.family}"
        if metric.unit != "rate":
            return f"weighs {part}, which is not a rate; only rates can be averaged"
        return None
