"""The flags that commands and `Project` methods share, and the settings that they change."""

import os
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any, Final, TypeAlias, TypedDict

from nirboard.errors import ConfigError

PathName: TypeAlias = str | os.PathLike[str]
#: One name, or several.
Names: TypeAlias = str | Sequence[str]
#: A day or a time, or either in ISO 8601. A time with no zone is in UTC.
When: TypeAlias = str | date | datetime


class BoardFlags(TypedDict, total=False):
    """The flags that say which sessions a board covers, and how they are compared."""

    window: str | None
    track: str | None
    source: PathName | Sequence[PathName] | None
    design: str | None
    treatment: str | None
    stratum: Names | None
    covariate: Names | None
    balance: Names | None
    by: Names | None
    unit: str | None
    shares: str | Mapping[str, float] | None
    allocation: PathName | None
    reference: Names | None


class CanaryFlags(BoardFlags, total=False):
    """The board's flags, and those that set a canary's rules."""

    metric: str | None
    margin: float | None
    effect: float | None
    guardrail: Names | Mapping[str, float | str | None] | None


_SETTINGS: Final = {
    "master": "spark.master",
    "where": "source.where",
    "window": "board.window",
    "track": "board.track",
    "source": "board.sources",
    "design": "board.design",
    "treatment": "board.treatment",
    "stratum": "board.strata",
    "covariate": "board.covariates",
    "balance": "board.balance",
    "by": "board.by",
    "unit": "routing.unit",
    "shares": "routing.periods",
    "allocation": "routing.file",
    "reference": "comparisons.reference",
    "metric": "canary.metric",
    "margin": "canary.margin",
    "effect": "canary.effect",
    "guardrail": "canary.guardrails",
}


def as_settings(flags: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Turn the flags that were given into sections of nirboard.yaml."""
    sections: dict[str, dict[str, Any]] = {}
    for flag, value in given(**flags).items():
        if flag not in _SETTINGS:
            raise ConfigError(f"there is no argument {flag}; use the name of a command's flag")
        section, key = _SETTINGS[flag].split(".")
        sections.setdefault(section, {})[key] = _as_setting(flag, value)
    return sections


def given(**flags: Any) -> dict[str, Any]:
    """Leave out the flags that are None."""
    return {name: value for name, value in flags.items() if value is not None}


def several(names: Names) -> tuple[str, ...]:
    """Return one name or several as a tuple."""
    return (names,) if isinstance(names, str) else tuple(names)


def path_names(paths: Sequence[PathName | Sequence[PathName]]) -> list[str]:
    """Flatten arguments, each of which is one path or a list of them."""
    lists = ([path] if isinstance(path, str | os.PathLike) else path for path in paths)
    return [os.fspath(path) for names in lists for path in names]


def parse_shares(text: str | None) -> dict[str, float] | None:
    """Read shares that are written as `a=0.9,b=0.1`."""
    if text is None:
        return None
    try:
        parts = [part.rsplit("=", 1) for part in text.split(",")]
        return {name.strip(): float(share) for name, share in parts}
    except ValueError:
        raise ConfigError(f"--shares {text}: write them as model-a=0.9,model-b=0.1") from None


def parse_as_of(when: When | None) -> datetime | None:
    """Read the end of a window. A day stands for its last moment."""
    return None if when is None else _moment("--as-of", str(when), time.max)


def parse_since(when: When | None) -> datetime | None:
    """Read the start of a canary. A day stands for its first moment."""
    return None if when is None else _moment("--since", str(when), time.min)


def _moment(flag: str, text: str, time_of_day: time) -> datetime:
    try:
        moment = datetime.combine(date.fromisoformat(text), time_of_day)
    except ValueError:
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise ConfigError(f"{flag} {text}: use a date such as 2026-03-31") from None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _as_setting(flag: str, value: Any) -> Any:
    if flag == "shares":
        return [{"shares": parse_shares(value) if isinstance(value, str) else dict(value)}]
    if flag == "source":  # a run's record must mean the same in any folder
        return [str(Path(n).resolve()) if Path(n).exists() else n for n in path_names([value])]
    if flag == "guardrail":
        return dict(value if isinstance(value, Mapping) else map(_guardrail, several(value)))
    if flag in ("stratum", "covariate", "balance", "by", "reference"):
        return several(value)
    return str(value) if isinstance(value, str | Path) else value


def _guardrail(text: str) -> tuple[str, float | str | None]:
    name, _, margin = text.partition("=")
    if margin.endswith("%"):
        return name, margin
    try:
        return name, None if margin == "off" else float(margin)
    except ValueError:
        raise ConfigError(f"--guardrail {text}: write it as api_error_rate=0.01") from None
