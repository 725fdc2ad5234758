"""The commands that go back to a published run."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from nirboard.cli import exits
from nirboard.cli import options as opt
from nirboard.cli.console import (
    TerminalProgress,
    out,
    plain,
    print_json,
    print_notes,
    print_simulated,
)
from nirboard.cli.finish import project_at
from nirboard.home import DEFAULT_HOME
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
    limit: Annotated[
        int,
        Option(
            min=0, max=1000, help="How many sessions to show; of tasks, for each model and outcome."
        ),
    ] = 10,
    html: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="Write a private page instead.")
    ] = None,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Write a page of tasks to browse, or show the redacted sessions behind a number."""
    from nirboard.cli.printing.evidence import print_evidence

    named, progress = [*(sessions or ()), *(session or ())], TerminalProgress()
    found = project_at(home, config, master).evidence(
        named, slice=slice_, signal=signal, model=model, run=run, limit=limit, html=html
    )
    if as_json:
        print_json(found.to_dict())
    else:
        print_evidence(found, exhibits=not found.page)
        if found.page:
            where = f"\nThey are on a page that only you can read: {found.page}"
            out.print(plain(where), soft_wrap=True)
    for warning in found.warnings:
        progress.warn(warning)
    if found.page and not found.page.is_relative_to(home.resolve()):
        progress.warn("the page is outside the home, so `forget` will name it but not delete it")


def reproduce(
    run: Annotated[str | None, Argument(help=_RUN)] = None,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Make a run's board again from its events and its configuration, and say if it matches."""
    found = project_at(home, config, master).reproduce(run)
    if as_json:
        print_json(found.to_dict())
    else:
        _print_reproduction(found)
    if found.outcome != "matches":
        raise Exit(exits.Exit.BAD_INPUT if found.outcome == "changed" else exits.Exit.OUR_FAULT)


def track(
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Log to MLflow the runs that could not be logged when they were made."""
    tracked = project_at(home, config, master).track()
    if as_json:
        print_json(tracked.to_dict())
    else:
        logged = len(tracked.logged)
        out.print(f"Logged {plural(logged, 'run')} to MLflow." if logged else "No run is waiting.")


def _print_reproduction(found: "Reproduction") -> None:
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
