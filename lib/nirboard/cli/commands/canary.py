"""`nirboard canary` and `nirboard power`"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, err, fail, plain, print_json
from nirboard.cli.exits import Exit
from nirboard.errors import ConfigError

if TYPE_CHECKING:
    from nirboard.configuration import Configuration
    from nirboard.ingest.sources import Source
    from nirboard.lake.workspace import Workspace

Sources = Annotated[
    list[str] | None,
    Argument(metavar="[SOURCE]...", help="Logs to read first. Default: what the lake holds."),
]
Metric = Annotated[str | None, Option(help="The primary metric or score. Default: success.")]
Margin = Annotated[float | None, Option(help="How much of it may be lost. Default: 0, a gain.")]
Effect = Annotated[float | None, Option(help="The difference worth detecting. Default: 0.03.")]
Guardrail = Annotated[
    list[str] | None,
    Option(metavar="METRIC=MARGIN", help="Must not get worse by more. METRIC=off removes one."),
]


def canary(
    candidate: Annotated[str, Option(metavar="MODEL", help="The model on trial.")],
    incumbent: Annotated[str, Option(metavar="MODEL", help="The model that it would replace.")],
    sources: Sources = None,
    apply: Annotated[
        bool, Option("--apply", help="Move the allocation one step up, or back to the incumbent.")
    ] = False,
    allocation: opt.Allocation = None,
    home: opt.Home = opt.DEFAULT_HOME,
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
    from nirboard.cli.printing.canary import describe_look, print_look
    from nirboard.experiment import clock
    from nirboard.pipeline.canary import plan_canary, run_canary

    start, end = _parse_since(since), opt.parse_as_of(as_of)
    settings = opt.configure(
        config,
        where=where,
        design=design,
        track=track,
        strata=stratum,
        unit=unit,
        periods=opt.one_period(shares),
        file=allocation,
        master=master,
        **_rules(metric, margin, effect, guardrail),
    )
    plan_canary(settings, candidate, incumbent, as_of=end or clock.now(), apply=apply)
    with _gated(sources, home, settings, as_json=as_json) as (workspace, found):
        look = run_canary(
            workspace,
            found,
            candidate=candidate,
            incumbent=incumbent,
            as_of=end,
            since=start,
            apply=apply,
        )
    if as_json:
        print_json(describe_look(look))
    else:
        print_look(look)
    if look.decision == "roll_back":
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
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    where: opt.Where = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """How many sessions and days a canary needs, from your own sessions' variance."""
    from nirboard.canary.bounds import Watch
    from nirboard.canary.power import forecast
    from nirboard.cli.printing.canary import print_forecast

    end = opt.parse_as_of(as_of)
    rules = _rules(metric, margin, effect, guardrail)
    settings = opt.configure(
        config, where=where, window=window, track=track, master=master, **rules
    )
    Watch.all_of(settings.settings.canary, settings.metrics)
    with _gated(sources, home, settings, as_json=as_json) as (workspace, found):
        result = forecast(workspace, found, share=share, incumbent=incumbent, as_of=end)
    if as_json:
        fields = asdict(result)
        print_json({"sessions": result.sizing.sessions, **fields.pop("sizing"), **fields})
    else:
        print_forecast(result, settings.settings.canary)


@contextmanager
def _gated(
    sources: list[str] | None, home: Path, settings: "Configuration", *, as_json: bool
) -> Iterator[tuple["Workspace", list["Source"]]]:
    from nirboard.errors import GateError
    from nirboard.ingest.sources import find_sources
    from nirboard.lake.workspace import open_workspace

    found = list(find_sources(sources, home, settings)) if sources else []
    try:
        with open_workspace(
            home, settings, TerminalProgress(), create=bool(found), sources=sources or ()
        ) as workspace:
            yield workspace, found
    except GateError as error:
        if as_json:
            print_json({"status": "failed", "decision": None, "reasons": error.reasons})
        fail(str(error))
        for reason in error.reasons:
            err.print(plain(f"  {reason}"))
        raise typer.Exit(Exit.GATE_FAILED) from None


def _rules(
    metric: str | None, margin: float | None, effect: float | None, guardrails: list[str] | None
) -> dict[str, Any]:
    margins: dict[str, float | None] = {}
    for text in guardrails or ():
        name, _, value = text.partition("=")
        try:
            margins[name] = None if value == "off" else float(value)
        except ValueError:
            raise ConfigError(f"--guardrail {text}: write it as api_error_rate=0.01") from None
    return {"metric": metric, "margin": margin, "effect": effect, "guardrails": margins}


def _parse_since(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text) if text is not None else None
    except ValueError:
        raise ConfigError(f"--since {text}: use a date such as 2026-03-31") from None
    return moment and (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC))
