"""The weekly job, its stages, and its preview in memory."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, out, plain, print_json
from nirboard.cli.finish import finish, gated, project_at
from nirboard.errors import ConfigError
from nirboard.home import DEFAULT_HOME
from nirboard.words import plural


def run(
    sources: opt.Sources,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    where: opt.Where = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    design: opt.Design = None,
    treatment: opt.Treatment = None,
    stratum: opt.Stratum = None,
    covariate: opt.Covariate = None,
    balance: opt.Balance = None,
    by: opt.By = None,
    unit: opt.Unit = None,
    shares: opt.Shares = None,
    reference: opt.Reference = None,
    test: opt.Test = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
    reread: opt.Reread = False,
    allocation: opt.Allocation = None,
    source: opt.Source = None,
) -> None:
    """Read logs and publish a leaderboard: the weekly job."""
    with gated(home, as_json=as_json) as printer:
        result = project_at(home, config, master, printer.show).run(
            sources,
            where=where,
            reread=reread,
            source=source,
            window=window,
            as_of=as_of,
            track=track,
            design=design,
            treatment=treatment,
            stratum=stratum,
            covariate=covariate,
            balance=balance,
            by=by,
            unit=unit,
            shares=shares,
            allocation=allocation,
            reference=reference,
            test=test,
        )
    printer.finish(result)


def preview(
    paths: opt.Files,
    report: Annotated[Path, Option(metavar="FILE", help="Where the report goes.")] = Path(
        "nirboard-preview.html"
    ),
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    design: opt.Design = None,
    treatment: opt.Treatment = None,
    stratum: opt.Stratum = None,
    covariate: opt.Covariate = None,
    balance: opt.Balance = None,
    by: opt.By = None,
    unit: opt.Unit = None,
    shares: opt.Shares = None,
    reference: opt.Reference = None,
    test: opt.Test = None,
    as_json: opt.Json = False,
    allocation: opt.Allocation = None,
    where: Annotated[str | None, Option(hidden=True)] = None,  # so that it is refused with a reason
) -> None:
    """Show the board of some log files in seconds, with no Spark, quality gate or MLflow."""
    from nirboard.pipeline.preview import NO_FILTER, preview

    if where:
        raise ConfigError(NO_FILTER)
    result = preview(
        paths,
        report=report,
        config=config,
        progress=TerminalProgress(),
        window=window,
        as_of=as_of,
        track=track,
        design=design,
        treatment=treatment,
        stratum=stratum,
        covariate=covariate,
        balance=balance,
        by=by,
        unit=unit,
        shares=shares,
        allocation=allocation,
        reference=reference,
        test=test,
    )
    finish(result, DEFAULT_HOME, as_json=as_json)


def prepare(
    sources: opt.Sources,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    where: opt.Where = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
    reread: opt.Reread = False,
) -> None:
    """Decode and redact logs into the lake's events."""
    prepared = project_at(home, config, master).prepare(sources, where=where, reread=reread)
    if as_json:
        print_json(prepared.to_dict())


def signals(
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Score the sessions that are new, have changed, or were scored under other rules."""
    scored = project_at(home, config, master).signals()
    if as_json:
        print_json(scored.to_dict())


def leaderboard(
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    design: opt.Design = None,
    treatment: opt.Treatment = None,
    stratum: opt.Stratum = None,
    covariate: opt.Covariate = None,
    balance: opt.Balance = None,
    by: opt.By = None,
    unit: opt.Unit = None,
    shares: opt.Shares = None,
    reference: opt.Reference = None,
    test: opt.Test = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
    allocation: opt.Allocation = None,
    source: opt.Source = None,
) -> None:
    """Publish a leaderboard from what the lake holds."""
    with gated(home, as_json=as_json) as printer:
        result = project_at(home, config, master, printer.show).leaderboard(
            source=source,
            window=window,
            as_of=as_of,
            track=track,
            design=design,
            treatment=treatment,
            stratum=stratum,
            covariate=covariate,
            balance=balance,
            by=by,
            unit=unit,
            shares=shares,
            allocation=allocation,
            reference=reference,
            test=test,
        )
    printer.finish(result)


def drop(
    sources: Annotated[
        list[str] | None,
        Argument(metavar="[SOURCE...]", help="Files, folders or tables, which need not exist now."),
    ] = None,
    batch: Annotated[int | None, Option(min=1, help="Only what this batch added.")] = None,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Remove a source or a batch from the lake. The logs themselves are not touched."""
    from nirboard.ingest.origins import in_brief

    dropped = project_at(home, config, master).drop(sources or [], batch=batch)
    if as_json:
        print_json(dropped.to_dict())
        return
    out.print(f"Dropped {plural(dropped.events, 'event')}. Reading their logs adds them again.")
    if dropped.shared:
        out.print(f"Kept {plural(dropped.shared, 'event')} that another file or table holds too.")
    out.print(plain(f"Sources left: {', '.join(in_brief(dropped.sources)) or 'none'}"))


def tidy(
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Compact the lake's small files and remove unused ones. Runs also do so now and then."""
    tidied = project_at(home, config, master).tidy()
    if as_json:
        print_json(tidied.to_dict())
        return
    tables = tidied.tables
    before, after = sum(t.files_before for t in tables), sum(t.files_after for t in tables)
    out.print(f"The lake's {len(tables)} tables had {before:,} files, and now have {after:,}.")
