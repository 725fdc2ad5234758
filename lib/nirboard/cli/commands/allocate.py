"""`nirboard allocate`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, out, plain, print_json
from nirboard.errors import ConfigError
from nirboard.flags import parse_shares

if TYPE_CHECKING:
    from nirboard.experiment import Experiment, Period, Split

_AT_FIRST = "When the file is made"


def allocate(
    allocation: opt.Allocation = None,
    shares: Annotated[
        str | None, Option(metavar="a=0.95,b=0.05", help="New shares. Without them, only show.")
    ] = None,
    only: Annotated[
        str | None, Option(metavar="STRATUM", help="Give this stratum shares of its own.")
    ] = None,
    everywhere: Annotated[
        bool, Option("--everywhere", help="Also set the strata that have shares of their own.")
    ] = False,
    reason: Annotated[str, Option(help="Why, for the history.")] = "",
    route: Annotated[
        str | None,
        Option(
            metavar="MODEL",
            help="What clients ask for. Default: the first model in --shares.",
            rich_help_panel=_AT_FIRST,
        ),
    ] = None,
    unit: Annotated[
        opt.UnitChoice | None,
        Option(help="What keeps one model. Default: routing.unit.", rich_help_panel=_AT_FIRST),
    ] = None,
    stratum: Annotated[
        str | None,
        Option(
            metavar="FIELD",
            help="By what shares may differ: scenario or attributes.NAME.",
            rich_help_panel=_AT_FIRST,
        ),
    ] = None,
    config: opt.Config = None,
    as_json: opt.Json = False,
) -> None:
    """Make, show or change the file that gives each model its share of the traffic."""
    from nirboard.config import ConfigFiles
    from nirboard.configuration import names_in
    from nirboard.experiment import Experiment, change, create, load
    from nirboard.models import Models

    files, wanted = ConfigFiles.at(config), parse_shares(shares)
    routing = files.settings({"routing": {"unit": unit.value}} if unit else None).routing
    if (path := allocation or routing.file) is None:
        raise ConfigError("name the file with --allocation, or in routing.file")
    if (only is not None and everywhere) or (not wanted and (only is not None or everywhere)):
        raise ConfigError("give --shares, with either --only or --everywhere")
    fixed = {"route": route, "unit": unit and unit.value, "stratum": stratum}

    def checked(experiment: Experiment) -> Experiment:
        _check_fixed(experiment, fixed)
        names_in(experiment.current, Models.load(files))
        return experiment

    if wanted is None:
        experiment = checked(load(path))
    elif path.exists() or only is not None:
        experiment = change(path, lambda old: checked(_set(old, wanted, only, everywhere, reason)))
    else:
        first = Experiment.begin(
            wanted, route=route, unit=routing.unit, stratum=stratum, reason=reason
        )
        experiment = create(path, checked(first))
    if wanted and only is None:
        _warn_of_strata(experiment.current)
    if as_json:
        head = {name: getattr(experiment, name) for name in fixed}
        history = list(map(_describe, experiment.history))
        print_json({"file": str(path), **head, **history[-1], "history": history})
    else:
        _print(path, experiment)


def _set(
    old: "Experiment", shares: dict[str, float], only: str | None, everywhere: bool, reason: str
) -> "Experiment":
    if everywhere:
        return old.with_every_split(lambda split: split.with_shares(shares), reason=reason)
    if only is not None and (old.stratum is None or not only.strip()):
        raise ConfigError("--only needs a stratum's name, and a file that was made with --stratum")
    return old.with_shares(shares, only, reason=reason)


def _check_fixed(experiment: "Experiment", asked: dict[str, str | None]) -> None:
    for name, value in asked.items():
        if value not in (None, has := getattr(experiment, name)):
            raise ConfigError(
                f"the file's {name} is {has or 'not set'}, and its history depends on that; "
                "make a new file to change it"
            )


def _warn_of_strata(period: "Period") -> None:
    for name, split in period.strata.items():
        if others := [model for model in split.ranges if model not in period.default.ranges]:
            TerminalProgress().warn(
                f"{', '.join(others)} still serves {name}; --everywhere changes that too"
            )


def _describe(period: "Period") -> dict[str, Any]:
    return {
        "version": period.version,
        "start": period.start.isoformat(),
        "reason": period.reason,
        "shares": period.default.shares,
        "strata": {name: split.shares for name, split in period.strata.items()},
    }


def _print(path: Path, experiment: "Experiment") -> None:
    def shares(split: "Split") -> str:
        return ", ".join(f"{model} {share * 100:g}%" for model, share in split.shares.items())

    out.print(plain(f"{path}: requests for {experiment.route}, split by {experiment.unit}"))
    for period in experiment.history:
        head = f"\nVersion {period.version}, from {period.start:%Y-%m-%d %H:%M %Z}"
        style = "bold" if period is experiment.current else ""
        out.print(plain(f"{head}: {shares(period.default)}", style))
        for name, split in period.strata.items():
            out.print(plain(f"  {experiment.stratum}={name}: {shares(split)}", style))
        if period.reason:
            out.print(plain(f"  {period.reason}", "dim"))
