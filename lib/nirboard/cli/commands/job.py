"""The commands that write to a lake. Each imports Spark only when it runs, so help is quick."""

from dataclasses import asdict

from nirboard.cli import options as opt
from nirboard.cli.commands.demo import demo
from nirboard.cli.console import TerminalProgress, out, print_json
from nirboard.cli.finish import finish

__all__ = ["demo", "leaderboard", "prepare", "run", "signals", "tidy"]


def run(
    sources: opt.Sources,
    home: opt.Home = opt.DEFAULT_HOME,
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
) -> None:
    """Read logs and publish a leaderboard: the weekly job."""
    from nirboard.ingest.sources import find_sources
    from nirboard.lake.workspace import open_workspace

    end = opt.parse_as_of(as_of)
    settings = opt.configure(
        config,
        where=where,
        window=window,
        track=track,
        design=design,
        treatment=treatment,
        strata=stratum,
        covariates=covariate,
        balance=balance,
        by=by,
        unit=unit,
        periods=opt.one_period(shares),
        file=allocation,
        reference=reference,
        master=master,
    )
    found = find_sources(sources, home, settings)
    with open_workspace(home, settings, TerminalProgress(), sources=sources) as workspace:
        from nirboard.pipeline.weekly import run_job

        result = run_job(workspace, found, as_of=end, test=test, reread=reread)
    finish(result, home, as_json=as_json)


def prepare(
    sources: opt.Sources,
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    where: opt.Where = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
    reread: opt.Reread = False,
) -> None:
    """Decode and redact logs into the lake's events."""
    from nirboard.ingest.sources import find_sources
    from nirboard.lake.workspace import open_workspace
    from nirboard.pipeline.prepare import prepare

    settings = opt.configure(config, where=where, master=master)
    found = find_sources(sources, home, settings)
    with open_workspace(home, settings, TerminalProgress(), sources=sources) as workspace:
        reads = prepare(workspace, found, reread=reread)
    if as_json:
        print_json({"reads": [asdict(read) | {"time": read.time.isoformat()} for read in reads]})


def signals(
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Score the sessions that are new, have changed, or were scored under other rules."""
    from nirboard.lake.workspace import open_workspace
    from nirboard.pipeline.signals import run_signals

    settings = opt.configure(config, master=master)
    with open_workspace(home, settings, TerminalProgress(), create=False) as workspace:
        scored = run_signals(workspace)
    if as_json:
        print_json({"scored": scored, "specification": settings.signals.digest()})


def leaderboard(
    home: opt.Home = opt.DEFAULT_HOME,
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
) -> None:
    """Publish a leaderboard from what the lake holds."""
    from nirboard.lake.workspace import open_workspace

    end = opt.parse_as_of(as_of)
    settings = opt.configure(
        config,
        window=window,
        track=track,
        design=design,
        treatment=treatment,
        strata=stratum,
        covariates=covariate,
        balance=balance,
        by=by,
        unit=unit,
        periods=opt.one_period(shares),
        file=allocation,
        reference=reference,
        master=master,
    )
    with open_workspace(home, settings, TerminalProgress(), create=False) as workspace:
        from nirboard.pipeline.weekly import run_job

        finish(run_job(workspace, as_of=end, test=test), home, as_json=as_json)


def tidy(
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Compact the lake's small files and remove unused ones. Runs also do so now and then."""
    from nirboard.lake.tidy import tidy
    from nirboard.lake.workspace import open_workspace

    settings = opt.configure(config, master=master)
    with open_workspace(home, settings, TerminalProgress(), create=False) as workspace:
        tables = tidy(workspace)
    if as_json:
        print_json({"tables": [asdict(table) for table in tables]})
    else:
        before, after = sum(t.files_before for t in tables), sum(t.files_after for t in tables)
        out.print(f"The lake's {len(tables)} tables had {before:,} files, and now have {after:,}.")
