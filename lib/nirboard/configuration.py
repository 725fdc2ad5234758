"""All of a run's configuration, checked before any work starts."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from nirboard.bundled import bundled
from nirboard.config import Allocation, ConfigFiles, RoutingSettings, Settings, SourceSettings
from nirboard.errors import ConfigError
from nirboard.experiment import Experiment, Period, Split, load
from nirboard.flags import PathName, as_settings
from nirboard.formats.registry import load_readers
from nirboard.local.decoder import Decoding
from nirboard.local.scoring import Scoring
from nirboard.models import Models
from nirboard.privacy import Key, RedactionRules, Redactor
from nirboard.signals import Specification
from nirboard.signals.specification import COUNTING_VERSION
from nirboard.stats import Metrics


@dataclass(frozen=True)
class Configuration:
    """The settings and rules of a run, each laid over those that ship."""

    files: ConfigFiles
    settings: Settings
    redaction: RedactionRules
    signals: Specification
    metrics: Metrics
    models: Models

    @classmethod
    def load(cls, path: PathName | None = None, **flags: Any) -> Self:
        """Load and check the configuration at `path`, under a command's flags."""
        files = ConfigFiles.at(None if path is None else Path(path))
        settings = files.settings(as_settings(flags))
        load_readers(settings.readers)  # so that a wrong path is found now, and not by an executor
        signals = files.load(Specification, "signals.yaml")
        metrics = files.load(Metrics, "metrics.yaml")
        models = files.load(Models, "models.yaml")
        return cls(
            files,
            with_allocation_file(settings, models),
            files.load(RedactionRules, "redaction.yaml"),
            signals,
            metrics,
            models,
        )

    def changed(self, **sections: Any) -> Self:
        """Return a copy with other settings, as in `changed(board={"window": "all"})`."""
        return replace(self, settings=self.settings.changed(**sections))

    def decoding(self, key: Key) -> Decoding:
        return Decoding(
            key, self.redaction, self.settings.privacy.keep, self.settings.readers, self.signals
        )

    def scoring(self) -> Scoring:
        readers, gap = self.settings.readers, self.settings.sessions.gap_minutes
        return Scoring(self.signals, self.redaction, readers, self.models, gap)

    def source(self, name: str) -> SourceSettings:
        """The settings for one table: its entry in `sources`, else `source`."""
        common = self.settings.source
        for key, own in self.settings.sources.items():
            if Path(key).resolve() == Path(name).resolve():
                where = " AND ".join(f"({sql})" for sql in (common.where, own.where) if sql)
                return own.changed(where=where or None)
        return common

    def for_the_record(self) -> dict[str, Any]:
        """What decides a board. Connection settings and a team's own terms may be secret."""
        settings = self.settings.model_dump(mode="json", exclude={"lake", "spark", "mlflow"})
        del settings["routing"]["file"]  # its periods are there, as they stood
        return {
            **_redacted(settings, Redactor(self.redaction)),
            "metrics": self.metrics.model_dump(mode="json"),
            "counting": COUNTING_VERSION,
            "models_digest": self.models.digest(),
            "redaction_digest": self.redaction.digest(),
            "specification_digest": self.signals.digest(),
        }


def _redacted(value: Any, redactor: Redactor) -> Any:
    if isinstance(value, dict):
        return {redactor.redact(key): _redacted(entry, redactor) for key, entry in value.items()}
    if isinstance(value, list):
        return [_redacted(entry, redactor) for entry in value]
    return redactor.redact(value) if isinstance(value, str) else value


def copy_defaults(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copies the configuration and the suites. Returns the files written, and those kept."""
    written, kept = [], []
    for origin, target in (
        (bundled("conf"), folder),
        (bundled("expectations"), folder / "expectations"),
    ):
        try:
            target.mkdir(parents=True, exist_ok=True)
            for file in sorted(origin.iterdir(), key=lambda entry: entry.name):
                copy = target / file.name
                if copy.exists():
                    kept.append(copy)
                else:
                    copy.write_bytes(file.read_bytes())
                    written.append(copy)
        except OSError as error:
            raise ConfigError(f"{error.filename}: {error.strerror}") from None
    return written, kept


def with_allocation_file(settings: Settings, models: Models | None) -> Settings:
    """`settings` as a person wrote them, with the history in `routing.file` if they name one.

    Without a catalogue of `models`, they keep the names that they have in the file.
    """
    routing = settings.routing
    if routing.file is None:
        return settings
    if routing.periods:
        raise ConfigError("the allocation file gives the shares; drop --shares or routing.periods")
    experiment = load(routing.file)
    if (routing.unit, experiment.unit) == ("user", "session"):
        raise ConfigError(f"{routing.file} routes by session; drop --unit or routing.unit")
    return following(settings, experiment, models)


def following(settings: Settings, experiment: Experiment, models: Models | None) -> Settings:
    routing = RoutingSettings(
        unit=experiment.unit,
        periods=tuple(_allocation(period, models) for period in experiment.history),
        stratum=experiment.stratum,
        file=settings.routing.file,
    )
    needed = [routing.stratum] if routing.is_stratified else []
    strata = tuple(dict.fromkeys([*settings.board.strata, *needed]))
    return settings.changed(routing=routing, board={"strata": strata})


def under_board_names(routing: RoutingSettings, models: Models) -> RoutingSettings:
    """Shares may name a model as the gateway does. Those of a file are renamed as it is read."""
    if routing.file:
        return routing

    def renamed(shares: Mapping[str, float]) -> dict[str, float]:
        summed: dict[str, float] = defaultdict(float)
        for name, share in shares.items():
            summed[board_name(name, models)] += share
        return dict(summed)

    def period_of(old: Allocation) -> Allocation:
        strata = {stratum: renamed(shares) for stratum, shares in old.strata.items()}
        return old.changed(shares=old.shares and renamed(old.shares), strata=strata)

    return routing.changed(periods=tuple(map(period_of, routing.periods)))


def board_name(name: str, models: Models | None) -> str:
    return (models and models.canonical(name)) or name


def names_in(period: Period, models: Models | None) -> dict[str, str]:
    """From each model's name on a board to its name in the file."""
    names: dict[str, str] = {}
    for name in (name for split in period.splits for name in split.ranges):
        if (other := names.setdefault(board_name(name, models), name)) != name:
            raise ConfigError(
                f"a board takes {other} and {name} for one model, so it could not compare them; "
                "give each a name of its own under `aliases` in models.yaml"
            )
    return names


def _allocation(period: Period, models: Models | None) -> Allocation:
    names = names_in(period, models)

    def shares(split: Split) -> dict[str, float]:
        return {name: split.share(own) for name, own in names.items() if own in split.ranges}

    strata = {stratum: shares(split) for stratum, split in period.strata.items()}
    return Allocation(start=period.start, shares=shares(period.default), strata=strata)
