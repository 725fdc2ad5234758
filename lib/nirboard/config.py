"""Configuration: parsed once, frozen, and passed down. Defaults live in conf/ and nowhere else."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources.abc import Traversable
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    FiniteFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from nirboard.bundled import bundled
from nirboard.errors import ConfigError
from nirboard.experiment.split import ROUNDED_TOTAL
from nirboard.layering import (
    overlay,
    read_shipped,
    refuse_misnamed_files,
    validate,
    without_empty_sections,
)
from nirboard.scales import NO_SCALE, is_scale

MAIN_FILE = "nirboard.yaml"

Share = Annotated[float, Field(ge=0, le=1)]
Track = Literal["live", "shadow", "benchmark"]
Design = Literal["randomised", "paired", "observational"]


class Section(BaseModel, frozen=True, extra="forbid"):
    """Base of every configuration model: immutable, and strict about unknown keys."""

    def changed(self, **changes: Any) -> Self:
        """Return a validated copy. A dict changes some keys of a section, and keeps the others."""
        values = {name: getattr(self, name) for name in type(self).model_fields}
        for name, change in changes.items():
            is_partial = isinstance(values.get(name), Section) and isinstance(change, dict)
            values[name] = values[name].changed(**change) if is_partial else change
        return self.model_validate(values)

    def digest(self) -> str:
        """A short fingerprint of the values, whatever their order or comments in the file."""
        canonical = json.dumps(self.model_dump(mode="json"), sort_keys=True)
        return hashlib.sha256(canonical.encode()).hexdigest()[:16]


def _rating_scale(name: str) -> str:
    if name != NO_SCALE and not is_scale(name):
        raise ValueError("use thumbs, stars, a range from worst to best such as 0-10, or ignore")
    return name


class SourceSettings(Section, frozen=True):
    where: str | None
    payload: str
    columns: dict[str, str]
    order: str | None
    thread: str | None
    user_from: str | None
    rating_scale: Annotated[str, AfterValidator(_rating_scale)] | None


class PrivacySettings(Section, frozen=True):
    keep: Literal["essentials", "excerpts", "full", "none"]
    retention_days: PositiveInt | None


class SessionSettings(Section, frozen=True):
    gap_minutes: PositiveFloat


def _window(text: str) -> str:
    if not re.fullmatch(r"all|[1-9][0-9]{0,4}d", text):
        raise ValueError("use a number of days such as 28d, or all")
    return text


def _ascending(edges: tuple[float, ...]) -> tuple[float, ...]:
    if not edges or any(low >= high for low, high in pairwise(edges)):
        raise ValueError("give one or more numbers in ascending order")
    return edges


class BoardSettings(Section, frozen=True):
    window: Annotated[str, AfterValidator(_window)]
    track: Track | None
    design: Design
    treatment: str
    strata: tuple[str, ...]
    covariates: tuple[str, ...]
    balance: tuple[str, ...]
    by: tuple[str, ...]
    bins: dict[str, Annotated[tuple[FiniteFloat, ...], AfterValidator(_ascending)]]
    replay: str | None
    sources: tuple[str, ...]

    @property
    def window_days(self) -> int | None:
        return None if self.window == "all" else int(self.window.removesuffix("d"))


def _in_utc(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Allocation(Section, frozen=True):
    """A period in which the router's shares stood still. It lasts until the next one starts."""

    start: Annotated[datetime, AfterValidator(_in_utc)] | None = None
    shares: dict[str, Share] | None = None
    strata: dict[str, dict[str, Share]] = {}  # values of `routing.stratum` with other shares

    @model_validator(mode="after")
    def _shares_sum_to_one(self) -> Self:
        for shares in (self.shares, *self.strata.values()):
            if shares is not None and abs(sum(shares.values()) - 1) > ROUNDED_TOTAL:
                raise ValueError("the shares must sum to 1")
        return self


class RoutingSettings(Section, frozen=True):
    unit: Literal["session", "user"]
    periods: tuple[Allocation, ...]
    stratum: str | None
    file: Path | None

    @property
    def is_stratified(self) -> bool:
        return any(period.strata for period in self.periods)

    @model_validator(mode="after")
    def _periods_follow_one_another(self) -> Self:
        starts = [period.start for period in self.periods]
        if None in starts[1:] or any(a >= b for a, b in pairwise(filter(None, starts))):
            raise ValueError("each period after the first needs a start, later than the one before")
        if self.is_stratified and self.stratum is None:
            raise ValueError("a period gives shares for strata, so name their field in stratum")
        return self


_Amount = Annotated[FiniteFloat, Field(gt=0)]
_Hours = Annotated[float, Field(ge=0, le=24 * 365)]


def _ends_with_everyone(ramp: tuple[float, ...]) -> tuple[float, ...]:
    if _ascending(ramp)[0] <= 0 or ramp[-1] != 1:
        raise ValueError("give shares above 0 that end with 1")
    return ramp


class CanarySettings(Section, frozen=True):
    metric: str | None
    margin: Annotated[FiniteFloat, Field(ge=0)]
    effect: _Amount
    guardrails: dict[str, _Amount | Annotated[str, Field(pattern=r"^[1-9]\d*(\.\d+)?%$")] | None]
    breakage: Annotated[float, Field(gt=0, le=1)] | None
    alpha: Annotated[float, Field(gt=0, le=0.5)]
    min_sessions: Annotated[int, Field(ge=2)]
    min_buckets: Annotated[int, Field(ge=2)]
    follow_up_hours: _Hours
    horizon_days: Annotated[float, Field(gt=0, le=3650)]
    ramp: Annotated[tuple[Share, ...], AfterValidator(_ends_with_everyone)]
    step_hours: _Hours


class ComparisonSettings(Section, frozen=True):
    metrics: tuple[str, ...]
    reference: tuple[str, ...]
    trend_days: PositiveInt | None
    long_weight: Annotated[FiniteFloat, Field(gt=0)] | None
    margin: Share
    gaming: dict[str, tuple[str, ...]]


class StatisticsSettings(Section, frozen=True):
    seed: NonNegativeInt
    fast_hash_from: PositiveInt | None
    buckets: Annotated[int, Field(ge=64, le=65536)]
    replicates: Annotated[int, Field(ge=100)]
    half_life_days: PositiveFloat | None
    min_users: PositiveInt
    min_people: Annotated[int, Field(ge=3)]
    min_sessions: PositiveInt
    fewest_sessions: PositiveInt
    min_buckets: Annotated[int, Field(ge=2)]
    min_cell_buckets: Annotated[int, Field(ge=2)]
    min_coverage: Share
    min_event_buckets: NonNegativeInt
    max_bucket_share: Share
    min_slice_users: PositiveInt
    max_slices: NonNegativeInt
    max_imbalance: PositiveFloat
    max_switch_share: Share
    max_crossover_share: Share
    max_unpaired_share: Share
    max_unlogged_share: Share


class QualitySettings(Section, frozen=True):
    max_rejected_share: Share
    secret_tripwire: str


def _schema_name(name: str) -> str:
    if not re.fullmatch(r"(\w+|`[^`]+`)(\.(\w+|`[^`]+`))?", name):
        raise ValueError("use a name such as nirboard or main.nirboard")
    return name


class LakeSettings(Section, frozen=True):
    location: str | None
    catalog_schema: Annotated[str, AfterValidator(_schema_name)] | None
    events: str | None
    tidy_every: PositiveInt | None

    @model_validator(mode="after")
    def _lies_in_one_place(self) -> Self:
        if self.location and self.catalog_schema:
            raise ValueError("give location or catalog_schema, not both")
        return self


class SparkSettings(Section, frozen=True):
    master: str | None
    jars: Path | None
    conf: dict[str, str | int | float | bool]


class TrackingSettings(Section, frozen=True):
    uri: str | None
    experiment: str


class Settings(Section, frozen=True):
    """conf/nirboard.yaml"""

    source: SourceSettings
    sources: dict[str, SourceSettings]
    readers: tuple[str, ...]
    privacy: PrivacySettings
    sessions: SessionSettings
    board: BoardSettings
    routing: RoutingSettings
    canary: CanarySettings
    comparisons: ComparisonSettings
    statistics: StatisticsSettings
    quality: QualitySettings
    lake: LakeSettings
    spark: SparkSettings
    mlflow: TrackingSettings

    @model_validator(mode="before")
    @classmethod
    def _sources_inherit(cls, values: dict[str, Any]) -> dict[str, Any]:
        """A table's own entry starts from `source`, all but the filter: both filters apply."""
        common, own = values.get("source"), values.get("sources")
        if not (isinstance(common, dict) and isinstance(own, dict)):
            return values
        inherited = common | {"where": None}
        sources = {
            name: overlay(inherited, entry) if isinstance(entry, dict) else entry
            for name, entry in own.items()
        }
        return values | {"sources": sources}


SectionT = TypeVar("SectionT", bound=Section)


@dataclass(frozen=True)
class ConfigFiles:
    """Where a team's own configuration lies. Each file is laid over the one that ships."""

    main: Path | None = None
    folder: Path | None = None

    @classmethod
    def at(cls, path: Path | None) -> Self:
        """`path` is a folder made by `nirboard init`, or one file with nirboard.yaml's keys."""
        if path is None:
            return cls()
        if not path.exists():
            raise ConfigError(f"{path}: no such file or folder; `nirboard init` makes one")
        if path.is_file() and path.name != MAIN_FILE:
            return cls(main=path)
        names = {entry.name for entry in bundled("conf").iterdir()}
        refuse_misnamed_files(path.parent if path.is_file() else path, names)
        if path.is_file():
            return cls(main=path, folder=path.parent)
        known = names | {"expectations"}
        if not known & {entry.name for entry in path.iterdir()}:
            raise ConfigError(f"{path} holds none of {', '.join(sorted(known))}")
        return cls(main=path / MAIN_FILE, folder=path)

    def load(
        self, model: type[SectionT], name: str, flags: Mapping[str, Any] | None = None
    ) -> SectionT:
        """The shipped conf/`name`, under the team's file of that name, under `flags`."""
        defaults = read_shipped(name)
        own = self.main if name == MAIN_FILE else self.folder and self.folder / name
        values, where = defaults, name
        if own and own.is_file():
            values, where = overlay(defaults, without_empty_sections(own, defaults)), str(own)
        section = validate(model, values, where, defaults)
        if flags:
            section = validate(model, overlay(values, flags), "the command line", defaults)
        return section

    def settings(self, flags: Mapping[str, Any] | None = None) -> Settings:
        return self.load(Settings, MAIN_FILE, flags)

    def suite(self, table: str) -> Traversable:
        """The team's expectation suite for `table`, else the one that ships."""
        own = self.folder and self.folder / "expectations" / f"{table}.json"
        return own if own and own.is_file() else bundled("expectations") / f"{table}.json"
