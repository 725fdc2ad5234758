"""`nirboard selftest`"""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, print_json


def selftest(
    metric: Annotated[str, Option(help="The metric or score to test.")] = "success",
    trials: Annotated[int, Option(min=20, help="How many times to shuffle.")] = 200,
    effect: Annotated[float, Option(min=0, max=10, help="The NIR to plant; 0.05 is 5%.")] = 0.05,
    home: opt.Home = opt.DEFAULT_HOME,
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
    from nirboard.board.selftest import run_self_test
    from nirboard.cli.printing.findings import print_self_test, print_simulated
    from nirboard.lake.workspace import open_workspace

    end = opt.parse_as_of(as_of)
    settings = opt.configure(
        config, window=window, track=track, design=design, treatment=treatment, master=master
    )
    with open_workspace(home, settings, TerminalProgress(), create=False) as workspace:
        test, simulated = run_self_test(workspace, metric, trials=trials, planted=effect, as_of=end)
    if as_json:
        print_json({"simulated": simulated, **asdict(test)})
    else:
        print_simulated(simulated)
        print_self_test(test)
