"""The commands that look closer at a lake's sessions: `compare`, `selftest` and `turns`."""

from typing import Annotated

from typer import Argument, Option

from nirboard.cli import options as opt
from nirboard.cli.console import out, plain, print_json, print_notes, print_simulated, print_table
from nirboard.cli.finish import project_at
from nirboard.home import DEFAULT_HOME
from nirboard.words import MISSING, percent

_TURN_TITLES = {
    "errors": "Turns with tool calls in which the model made an error, by turn number",
    "corrections": "Turns in which the person corrected the model, by turn number",
}


def compare(
    before: Annotated[
        str | None, Argument(help="The start of a run's id. Default: the last but one.")
    ] = None,
    after: Annotated[str | None, Argument(help="Another. Default: the last run.")] = None,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    design: opt.Design = None,
    treatment: opt.Treatment = None,
    stratum: opt.Stratum = None,
    reference: opt.Reference = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Show what really moved between two runs, and what else differed."""
    from nirboard.cli.printing.findings import print_reasons, print_trend

    project = project_at(home, config, master)
    found = project.compare(
        before, after, design=design, treatment=treatment, stratum=stratum, reference=reference
    )
    if as_json:
        print_json(found.to_dict())
        return
    print_simulated(found.simulated)
    out.print(f"\nRun {found.before[:8]} against {found.after[:8]}, under today's rules")
    moved = [m.metric for m in found.trend.movements if m.moved or m.overtook]
    print_trend(found.trend, {*project.configuration().settings.comparisons.metrics[:1], *moved})
    print_reasons(found.verdict, found.reasons)
    out.print("\nWhat else differed", style="bold")
    for difference in found.differences or ["Nothing."]:
        out.print(plain(difference))


def selftest(
    metric: Annotated[str, Option(help="The metric or score to test.")] = "success",
    trials: Annotated[int, Option(min=20, help="How many times to shuffle.")] = 200,
    effect: Annotated[float, Option(min=0, max=10, help="The NIR to plant; 0.05 is 5%.")] = 0.05,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    design: opt.Design = None,
    treatment: opt.Treatment = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Measure the false-alarm rate and the smallest detectable NIR on your own sessions."""
    from nirboard.cli.printing.findings import print_self_test

    test = project_at(home, config, master).selftest(
        metric=metric,
        trials=trials,
        effect=effect,
        window=window,
        as_of=as_of,
        track=track,
        design=design,
        treatment=treatment,
    )
    if as_json:
        print_json(test.to_dict())
    else:
        print_simulated(test.simulated)
        print_self_test(test)


def turns(
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    treatment: opt.Treatment = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Show errors and corrections by how far into a session they came."""
    rates = project_at(home, config, master).turns(
        window=window, as_of=as_of, track=track, treatment=treatment
    )
    if as_json:
        print_json(rates.to_dict())
        return
    print_simulated(rates.simulated)
    for metric, title in _TURN_TITLES.items():
        own = sorted((row for row in rates.rows if row.metric == metric), key=lambda row: row.model)
        if not own:
            print_notes([f"\n{title}: no data."])
            continue
        columns = {
            "Model": [row.model for row in own],
            "Turn": [row.turn for row in own],
            "Rate": [percent(row.rate) for row in own],
            "95% interval": [
                MISSING if row.low is None else f"{percent(row.low)} to {percent(row.high)}"
                for row in own
            ],
        }
        print_table(title, columns)
    print_notes(["Descriptive: a model shapes which sessions reach a later turn."])
