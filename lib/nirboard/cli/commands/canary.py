"""`nirboard canary` and `nirboard power`"""

from typing import Annotated

import typer
from typer import Argument, Option

from nirboard.cli import options as opt
from nirboard.cli.console import print_json
from nirboard.cli.exits import Exit
from nirboard.cli.finish import gated, project_at
from nirboard.home import DEFAULT_HOME

Sources = Annotated[
    list[str] | None,
    Argument(metavar="[SOURCE]...", help="Logs to read first. Default: what the lake holds."),
]
Metric = Annotated[str | None, Option(help="The primary metric or score. Default: the lead.")]
Margin = Annotated[float | None, Option(help="How much of it may be lost. Default: 0, a gain.")]
Effect = Annotated[float | None, Option(help="The difference worth detecting. Default: 0.03.")]
Guardrail = Annotated[
    list[str] | None,
    Option(metavar="METRIC=MARGIN", help="Must not get worse by more: 0.02, 50% or off."),
]


def canary(
    candidate: Annotated[str, Option(metavar="MODEL", help="The model on trial.")],
    incumbent: Annotated[str, Option(metavar="MODEL", help="The model that it would replace.")],
    sources: Sources = None,
    apply: Annotated[
        bool, Option("--apply", help="Move the allocation one step up, or back to the incumbent.")
    ] = False,
    allocation: opt.Allocation = None,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    where: opt.Where = None,
    design: opt.Design = None,
    unit: opt.Unit = None,
    shares: opt.Shares = None,
    track: Annotated[opt.TrackChoice | None, Option(help="Default: live.")] = None,
    stratum: opt.Stratum = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="Count no session from before this day or time.")
    ] = None,
    as_of: Annotated[
        str | None, Option(metavar="DATE", help="Look as at the end of this UTC day, or this time.")
    ] = None,
    metric: Metric = None,
    margin: Margin = None,
    effect: Effect = None,
    guardrail: Guardrail = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Promote, continue or roll back a new model. Safe to run every day."""
    from nirboard.cli.printing.canary import print_canary

    with gated(home, as_json=as_json):
        result = project_at(home, config, master).canary(
            sources or (),
            candidate=candidate,
            incumbent=incumbent,
            apply=apply,
            allocation=allocation,
            where=where,
            design=design,
            unit=unit,
            shares=shares,
            track=track,
            stratum=stratum,
            since=since,
            as_of=as_of,
            metric=metric,
            margin=margin,
            effect=effect,
            guardrail=guardrail,
        )
    if as_json:
        print_json(result.to_dict())
    else:
        print_canary(result)
    if result.decision == "roll_back":
        raise typer.Exit(Exit.ALERT)


def power(
    sources: Sources = None,
    incumbent: Annotated[
        str | None, Option(metavar="MODEL", help="Whose sessions to go by. Default: all.")
    ] = None,
    share: Annotated[
        float, Option(min=0.0001, max=0.9999, help="The candidate's share of that traffic.")
    ] = 0.5,
    metric: Metric = None,
    margin: Margin = None,
    effect: Effect = None,
    guardrail: Guardrail = None,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    where: opt.Where = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """How many sessions and days a canary needs, and what a month of your traffic can decide."""
    from nirboard.cli.printing.canary import print_forecast

    project = project_at(home, config, master)
    with gated(home, as_json=as_json):
        forecast = project.power(
            sources or (),
            incumbent=incumbent,
            share=share,
            metric=metric,
            margin=margin,
            effect=effect,
            guardrail=guardrail,
            where=where,
            window=window,
            as_of=as_of,
            track=track,
        )
    if as_json:
        print_json(forecast.to_dict())
    else:
        print_forecast(forecast)
