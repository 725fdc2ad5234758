"""The commands that go back to a published run."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from nirboard.cli import exits
from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, out, plain, print_json
from nirboard.errors import ConfigError
from nirboard.words import plural

if TYPE_CHECKING:
    from nirboard.audit.reproduce import Discrepancy, Reproduction

_RUN = "The start of a run's id. Default: the last that published a board."
_MOST_DIFFERENCES = 12


def evidence(
    sessions: Annotated[
        list[str] | None, Argument(metavar="[SESSION]...", help="Ids of sessions to show whole.")
    ] = None,
    model: Annotated[str | None, Option(help="As on the board. Default: all.")] = None,
    signal: Annotated[
        str | None,
        Option("--signal", "--metric", metavar="NAME", help="Such as correction, or hazard_rate."),
    ] = None,
    slice_: Annotated[
        str, Option("--slice", metavar="FIELD=VALUE", help="Such as scenario=coding.")
    ] = "all",
    session: Annotated[
        list[str] | None, Option(metavar="ID", help="As SESSION. Repeatable.")
    ] = None,
    run: Annotated[str | None, Option(help=_RUN)] = None,
    limit: Annotated[int, Option(min=0, max=1000, help="How many sessions to show.")] = 10,
    html: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="Write a private page instead.")
    ] = None,
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Show the redacted sessions behind a number, with what matched marked."""
    from nirboard.audit.evidence import Question, explain, show_sessions
    from nirboard.audit.page import check_page, write_page
    from nirboard.cli.printing.evidence import print_evidence
    from nirboard.lake.workspace import open_workspace

    named, progress = [*(sessions or ()), *(session or ())], TerminalProgress()
    settings = opt.configure(config, master=master)
    if named and (signal or model or slice_ != "all"):
        raise ConfigError("a session is shown whole; leave out --signal, --model and --slice")
    if not (named or signal):
        choices = ", ".join(sorted(settings.signals.signals))
        raise ConfigError(f"give a session's id, or --signal with a metric or one of {choices}")
    if html:
        check_page(home, html)
    with open_workspace(home, settings, progress, create=False) as workspace:
        if signal:
            asked = Question(subject=signal, model=model, slice=slice_, run=run, limit=limit)
            found = explain(workspace, asked)
        else:
            found = show_sessions(workspace, named, run)
        page = html and write_page(workspace.home, html, found)
    if as_json:
        print_json(asdict(found) | {"page": page and str(page)})
    else:
        print_evidence(found, exhibits=not page)
        if page:
            out.print(
                plain(f"\nThe sessions are on a page that only you can read: {page}"),
                soft_wrap=True,
            )
    for warning in found.warnings:
        progress.warn(warning)
    if page and not page.is_relative_to(home.resolve()):
        progress.warn("the page is outside the home, so `forget` will name it but not delete it")


def reproduce(
    run: Annotated[str | None, Argument(help=_RUN)] = None,
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Make a run's board again from its events and its configuration, and say if it matches."""
    from nirboard.audit.reproduce import reproduce
    from nirboard.lake.workspace import open_workspace

    settings = opt.configure(config, master=master)
    with open_workspace(home, settings, TerminalProgress(), create=False) as workspace:
        found = reproduce(workspace, run)
    if as_json:
        print_json({"matches": found.outcome == "matches", **asdict(found)})
    else:
        _print_reproduction(found)
    if found.outcome != "matches":
        raise Exit(exits.Exit.BAD_INPUT if found.outcome == "changed" else exits.Exit.OUR_FAULT)


def track(
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Log to MLflow the runs that could not be logged when they were made."""
    from nirboard.lake.workspace import open_workspace
    from nirboard.tracking.outbox import Outbox
    from nirboard.tracking.store import Store

    settings, logged = opt.configure(config, master=master), {}
    store, waiting = Store.of(settings.settings.mlflow, home.resolve()), Outbox(home).waiting()
    if waiting and config is None and store.is_unmade_in(home.resolve()):
        raise ConfigError(
            f"{home} has no MLflow store of its own, so what waits is probably for a server; "
            "give the run's --config, or set MLFLOW_TRACKING_URI"
        )
    if waiting or not home.is_dir():  # otherwise there is no need to start Spark
        from nirboard.tracking.send import log_waiting

        with (
            open_workspace(home, settings, TerminalProgress(), create=False) as workspace,
            workspace.step("Logging to MLflow"),
        ):
            logged = log_waiting(workspace)
    if as_json:
        print_json({"logged": [{"run_id": k, "mlflow_run_id": v} for k, v in logged.items()]})
    else:
        done = f"Logged {plural(len(logged), 'run')} to {store.address}"
        out.print(plain(done if logged else "No run is waiting."), soft_wrap=True)


def _print_reproduction(found: "Reproduction") -> None:
    from nirboard.cli.printing.findings import print_notes, print_simulated

    print_simulated(found.simulated)
    run = f"\nRun {found.run_id[:8]} of {found.finished[:10]}"
    size = f"{plural(found.rows, 'row')} and {plural(found.pairs, 'pair')}"
    if not found.differences:
        out.print(plain(f"{run} matches.", "bold"), f"Its {size} came out the same.")
        print_notes(f"Note: {change}" for change in found.changes)
        return
    count = plural(len(found.differences), "difference")
    out.print(plain(f"{run} does not match.", "bold"), f"Its {size} show {count}.")
    unexplained = (
        "Nothing on record has changed. Unless a reader or a detector of your own has, the lake "
        "was altered from outside, or this is a fault in nirboard."
    )
    for change in found.changes or [unexplained]:
        out.print(plain(f"- {change}"))
    out.print("\nPublished, then reproduced", style="bold")
    for difference in found.differences[:_MOST_DIFFERENCES]:
        out.print(plain(_describe(difference)))
    print_notes(["--json lists them all."] if len(found.differences) > _MOST_DIFFERENCES else [])


def _describe(found: "Discrepancy") -> str:
    against = found.other and f"against {found.other}"
    place = ", ".join(filter(None, (found.metric, found.slice, found.model, against, found.figure)))
    words = {True: "yes", False: "no", None: "none"}
    then, now = (
        words[x] if x is None or isinstance(x, bool) else f"{x:.10g}" if isinstance(x, float) else x
        for x in (found.published, found.reproduced)
    )
    return f"{place}: {then}, then {now}"
