"""`nirboard compare`"""

from dataclasses import asdict
from typing import Annotated

from typer import Argument

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, out, plain, print_json


def compare(
    before: Annotated[
        str | None, Argument(help="The start of a run's id. Default: the last but one.")
    ] = None,
    after: Annotated[str | None, Argument(help="Another. Default: the last run.")] = None,
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    design: opt.Design = None,
    treatment: opt.Treatment = None,
    stratum: opt.Stratum = None,
    reference: opt.Reference = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Show what really moved between two runs, and what else differed."""
    from nirboard.board.compare import compare_runs
    from nirboard.cli.printing.findings import print_reasons, print_simulated, print_trend
    from nirboard.lake.workspace import open_workspace

    settings = opt.configure(
        config,
        design=design,
        treatment=treatment,
        strata=stratum,
        reference=reference,
        master=master,
    )
    with open_workspace(home, settings, TerminalProgress(), create=False) as workspace:
        found = compare_runs(workspace, before, after)
    if as_json:
        print_json(asdict(found))
        return
    print_simulated(found.simulated)
    out.print(f"\nRun {found.before[:8]} against {found.after[:8]}, under today's rules")
    moved = [m.metric for m in found.trend.movements if m.moved or m.overtook]
    print_trend(found.trend, {*settings.settings.comparisons.metrics[:1], *moved})
    print_reasons(found.verdict, found.reasons)
    out.print("\nWhat else differed", style="bold")
    for difference in found.differences or ["Nothing."]:
        out.print(plain(difference))
