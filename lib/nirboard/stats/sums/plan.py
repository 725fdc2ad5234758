"""Plans what the second pass sums, once, so that every backend does the same."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Final, Literal, Self

from nirboard.config import StatisticsSettings
from nirboard.errors import InputError
from nirboard.stats.metrics import PER_SESSION, Metrics
from nirboard.stats.sums.covariates import Covariate, cuped_terms, make_covariates
from nirboard.stats.sums.first_pass import FirstPass
from nirboard.stats.sums.sessions import PRECISION, SCALE, Arithmetic, value_field
from nirboard.stats.sums.survey import Survey
from nirboard.stats.witnesses import LEADS
from nirboard.time_range import MICROSECONDS_PER_DAY, microseconds

#: The period of a session that has no time. Others count the plan's edges that they have passed.
UNTIMED: Final = -1

#: Where each person has a bucket of their own, this one holds the sessions that name nobody.
NOBODY: Final = 0

#: Repositories are hashed into so many numbers that two of one person's all but never meet.
REPOSITORIES: Final = 2**20

#: Ends the name of a column in which a session that another model took over counts as 0.
UNAIDED: Final = "_unaided"

#: What picked each session's model: a known draw for that session, people, or anything else.
Chooser = Literal["draw", "people", "other"]

#: What puts clusters into buckets.
ClusterHash = Literal["murmur3", "sha256"]

#: With fewer sessions for each user, there is too little to compare within them.
_RETURNS: Final = 3
#: A team's time is cut into so many equal periods, to tell when each person switched.
_TEAM_PERIODS: Final = 16
#: One person's sessions are split by repository only up to this number, which bounds the cells.
_MOST_OF_ONE: Final = 50_000


@dataclass(frozen=True)
class Clusters:
    """Which sessions are resampled together.

    A session's cluster is the first of `fields` that it has, else the session alone.
    """

    fields: tuple[str, ...]
    usual: str
    complete: bool  # every session is known to have one of the fields
    notes: tuple[str, ...]
    within_person: bool = False  # each person has a bucket, numbered by their first session


@dataclass(frozen=True)
class SessionWeights:
    """How sessions are weighted.

    A session's mass is its share of the target traffic; its weight is mass over probability.
    """

    use_probability: bool
    mass_scale: float | None
    half_life: float | None  # in microseconds, like `end`
    end: int
    notes: tuple[str, ...]

    @property
    def uniform(self) -> bool:
        return not (self.use_probability or self.mass_scale or self.half_life)


@dataclass(frozen=True)
class Plan:
    """Everything that a backend needs in order to sum sessions into cells."""

    seed: int
    hash: ClusterHash
    buckets: int
    clusters: Clusters
    weights: SessionWeights
    edges: tuple[int, ...]
    values: tuple[str, ...]
    scales: dict[str, float]  # for each summed value
    required: tuple[str, ...]
    covariates: tuple[Covariate, ...]
    means: tuple[str, ...]  # the values that CUPED adjusts
    least_probability: float
    chooser: Chooser
    survey: Survey
    by_repository: bool
    unaided: tuple[str, ...]  # the values that are summed once more, without rescued sessions
    corrected: tuple[str, ...] = ()  # the values that a random sample of labels has corrected
    facets: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the levels kept apart

    def split_by(self, facets: Mapping[str, Sequence[str]], metrics: Metrics) -> Self:
        """Plan a narrower pass, which sums only what `metrics` need, once for each facet."""
        return replace(
            self,
            facets=facets,
            scales={name: self.scales[name] for name in metrics.summed},
            required=metrics.required,
            unaided=(),
            means=tuple(name for name in self.means if name in metrics.summed),
            covariates=tuple(covariate for covariate in self.covariates if covariate.adjusts),
        )

    def field(self, value: str) -> str:
        """Return the field under which a backend holds this column."""
        logged = value.removesuffix(UNAIDED) if value not in self.values else value
        return value_field(self.values.index(logged)) + value.removeprefix(logged)

    @property
    def summed(self) -> dict[str, float]:
        """The scale of every value that is summed."""
        return self.scales | {name + UNAIDED: self.scales[name] for name in self.unaided}

    @property
    def caps(self) -> dict[str, float]:
        return {name: cap for name, cap in self.survey.caps.items() if name in self.scales}

    def terms(self, of: Arithmetic) -> dict[str, Any]:
        """Return what each session adds to its cell."""
        column = of.column
        raw = {
            self.field(name): self.survey.settled(of, name, column(self.field(name))) * scale
            for name, scale in self.scales.items()
        }
        for lead in map(self.field, self.unaided):
            raw[lead + UNAIDED] = of.where(column("switches") == 0, raw[lead], 0.0)
        terms = {f"raw_{field}": term for field, term in raw.items()}
        terms |= {f"nonzero_{f}": column(f) != 0 for f in map(self.field, self.required)}
        mass = self.mass(column)
        weight = mass / column("probability") if self.weights.use_probability else mass
        if not self.weights.uniform:
            terms |= {f"weighted_{field}": weight * term for field, term in raw.items()}
            terms |= {"mass": mass, "weight": weight}
        for name, cap in self.caps.items():
            term, most = raw[self.field(name)], cap * self.scales[name]
            terms[f"capped_{self.field(name)}"] = weight * of.where(term > most, most, term)
        means = {self.field(name): raw[self.field(name)] for name in self.means}
        extra = {name: weight * t for name, t in cuped_terms(self.covariates, means, column)}
        extra |= {} if self.facets else self._design_terms(column)
        return terms | {f"extra_{name}": term for name, term in extra.items()}

    def _design_terms(self, column: Callable[[str], Any]) -> dict[str, Any]:
        terms = {"switched": column("switches") != 0}
        terms |= {"length": column("length"), "has_length": column("has_length")}
        if self.weights.use_probability:
            logged, chance = column("has_probability"), column("probability")
            # The square is scaled to stay within the range that is summed exactly.
            square = logged * self.least_probability / chance / chance
            terms |= {"logged": logged, "inverse": logged / chance, "inverse_square": square}
        return terms

    def mass(self, column: Callable[[str], Any]) -> Any:
        """Return each session's share of the target traffic, after any decay with age."""
        scale, half_life = self.weights.mass_scale, self.weights.half_life
        mass = column("mass") * scale if scale else column("mass") * 0.0 + 1.0
        return mass * 0.5 ** (column("age") / half_life) if half_life else mass


def make_plan(
    first_pass: FirstPass,
    metrics: Metrics,
    settings: StatisticsSettings,
    window_end: datetime | None,
    cuts: Iterable[int],
    *,
    chooser: Chooser,
    survey: Survey,
) -> Plan:
    """Choose the clusters, weights, periods and covariates of the second pass.

    Time is cut at `cuts`, and wherever a model starts or stops.
    """
    plain = {
        name
        for metric in metrics.metrics.values()
        if metric.denominator in PER_SESSION
        for name in filter(None, (metric.numerator, metric.denominator))
    }
    clusters = _clusters(first_pass, settings, chooser)
    is_alone = chooser == "people" and first_pass.users <= 1 and first_pass.sessions <= _MOST_OF_ONE
    cuts = [*cuts, *(_even_edges(first_pass) if clusters.within_person else ())]
    leads = [metrics.metrics[name].numerator for name in LEADS if name in metrics.metrics]
    is_large = first_pass.sessions >= (settings.fast_hash_from or math.inf)
    plan = Plan(
        seed=settings.seed,
        hash="murmur3" if is_large else "sha256",
        buckets=settings.buckets,
        clusters=clusters,
        weights=_weights(first_pass, settings, window_end),
        edges=tuple(sorted({*cuts, *_service_edges(first_pass, settings)})),
        values=metrics.columns,
        scales={
            name: max(1, _unit_scale(first_pass.values[name].magnitude)) for name in metrics.summed
        },
        required=metrics.required,
        covariates=make_covariates(first_pass),
        means=tuple(sorted(plain)),
        least_probability=first_pass.probability.low,
        chooser=chooser,
        survey=survey,
        by_repository=clusters.within_person or is_alone,
        unaided=tuple(leads) if first_pass.switches.high else (),
        corrected=first_pass.corrected,
    )
    _check_range(plan, first_pass)
    return plan


def is_team(first_pass: FirstPass, settings: StatisticsSettings) -> bool:
    """Say whether most sessions are those of people who come back, and who fit in the buckets."""
    least = max(_RETURNS * first_pass.users, first_pass.sessions / 2)
    return 1 < first_pass.users < settings.buckets and first_pass.with_id["user"] >= least


def _clusters(first_pass: FirstPass, settings: StatisticsSettings, chooser: Chooser) -> Clusters:
    # Users who outnumber the buckets make as good units, and the board then holds for others too.
    if chooser == "draw" and first_pass.users < settings.buckets:
        note = "Each session drew its model and is a unit, so the board holds for these users."
        complete = first_pass.with_id["session"] == first_pass.sessions
        return Clusters(("session",), "session", complete, (note,))
    if chooser == "people" and is_team(first_pass, settings):
        note = (
            "Each person is compared with themselves, in the same repository and stratum. Those "
            "who used one model, and sessions that name nobody, count only in the raw rates."
        )
        return Clusters(("user",), "user", complete=True, notes=(note,), within_person=True)
    by_user = first_pass.users >= settings.min_users
    fields = ("user", "task", "session") if by_user else ("task", "session")
    grouped = first_pass.with_id["user_or_task" if by_user else "task"]
    with_user = first_pass.with_id["user"] if by_user else 0
    sizes = Counter(user=with_user, task=grouped - with_user, session=first_pass.sessions - grouped)
    usual = sizes.most_common(1)[0][0]
    notes = []
    if first_pass.users and not by_user:
        notes.append(
            f"There are fewer than {settings.min_users} users ({first_pass.users}), so "
            f"{usual}s are resampled instead, and the board holds for these users only."
        )
    elif by_user and sizes["session"]:
        notes.append(
            f"{sizes['session']:,} of {first_pass.sessions:,} sessions name no user or task "
            "and count as independent. If they share users, the intervals are too narrow."
        )
    complete = first_pass.sessions in (grouped, first_pass.with_id["session"])
    return Clusters(fields, usual, complete, tuple(notes))


def _weights(
    first_pass: FirstPass, settings: StatisticsSettings, window_end: datetime | None
) -> SessionWeights:
    use_probability, probability_note = _probability_rule(first_pass, settings)
    half_life, decay_note = _decay_rule(first_pass, settings)
    # Only ratios of masses matter, so ages run from the newest session when that is earlier than
    # the window's end. A distant end would otherwise round every mass to 0.
    end = int(first_pass.time.high)
    if window_end is not None:
        end = min(end, microseconds(window_end))
    return SessionWeights(
        use_probability=use_probability,
        mass_scale=_unit_scale(first_pass.mass.high) if first_pass.mass.count else None,
        half_life=half_life,
        end=end,
        notes=tuple(filter(None, (probability_note, decay_note))),
    )


def _probability_rule(
    first_pass: FirstPass, settings: StatisticsSettings
) -> tuple[bool, str | None]:
    """A missing probability counts as 1, which would all but drop a large unlogged part."""
    logged = first_pass.probability.count
    if logged in (0, first_pass.sessions):
        return logged > 0, None
    gap = (
        f"{first_pass.sessions - logged:,} of {first_pass.sessions:,} sessions have no probability"
    )
    if all(
        t.probability.count >= settings.min_coverage * t.sessions
        for t in first_pass.models.values()
    ):
        return True, f"{gap}. They count as certain to get their model, and so weigh least."
    return False, (
        f"{gap}, so no probability is used, and changes in the models' shares of traffic are not "
        "corrected for. Log one for every session."
    )


def _decay_rule(
    first_pass: FirstPass, settings: StatisticsSettings
) -> tuple[float | None, str | None]:
    days = settings.half_life_days
    if days is None:
        return None, None
    if untimed := first_pass.sessions - first_pass.time.count:
        return None, f"The half-life is not applied, because {untimed:,} sessions have no time."
    return days * MICROSECONDS_PER_DAY, f"A session counts half for every {days:g} days of its age."


def _service_edges(first_pass: FirstPass, settings: StatisticsSettings) -> set[int]:
    spans = [t.time for t in first_pass.models.values() if t.sessions >= settings.min_sessions]
    return {int(edge) for s in spans if s.count for edge in (s.low, s.high + 1)}


def _even_edges(first_pass: FirstPass) -> list[int]:
    start, span = int(first_pass.time.low), int(first_pass.time.high - first_pass.time.low)
    return (
        [start + span * part // _TEAM_PERIODS for part in range(1, _TEAM_PERIODS)] if span else []
    )


def _unit_scale(magnitude: float) -> float:
    """The power of two that brings `magnitude` near 1: exact, and tiny values keep their digits."""
    return math.ldexp(1, min(1 - math.frexp(magnitude)[1], 1000))


def _check_range(plan: Plan, first_pass: FirstPass) -> None:
    limit = 10.0 ** (PRECISION - SCALE)
    weight = first_pass.mass.high * plan.weights.mass_scale if plan.weights.mass_scale else 1
    if plan.weights.use_probability:
        weight /= first_pass.probability.low
    if 2 * weight >= limit:
        raise InputError("a probability is too close to 0 to weigh a session by; drop those rows")
    for name in plan.scales:
        if first_pass.values[name].magnitude * max(weight, 1) >= limit:
            raise InputError(
                f"column {name!r} holds values too large to sum exactly (the limit is {limit:.0e}, "
                "after weighting); use a larger unit"
            )
