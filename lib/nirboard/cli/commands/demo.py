"""`nirboard demo`"""

from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, err, out, plain, print_json
from nirboard.cli.finish import RunPrinter, finish
from nirboard.errors import ConfigError, SetupError

if TYPE_CHECKING:
    from nirboard.configuration import Configuration
    from nirboard.demo.story import Chapter
    from nirboard.simulate import Simulation

_SESSIONS = 1500


def demo(
    sessions: Annotated[
        int | None, Option(min=1, help=f"How many to simulate. Default: {_SESSIONS:,}.")
    ] = None,
    seed: opt.Seed = 0,
    plant: opt.Plant = None,
    story: Annotated[
        bool, Option("--story", help="Six weeks: a canary, a new model and a bad batch.")
    ] = False,
    home: opt.Home = opt.DEMO_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """A simulated team's first board at once, and then the real job with its gate and MLflow."""
    from nirboard.configuration import Configuration
    from nirboard.simulate import Simulation
    from nirboard.simulate.story import plot

    if story and (plant or (sessions or plot().sessions) < plot().min_sessions):
        raise ConfigError(
            f"--story takes {plot().min_sessions:,} --sessions or more, and no --plant"
        )
    settings = Configuration.load(config, master=master)
    size = sessions or (plot().sessions if story else _SESSIONS)
    simulation = Simulation(size, seed, flaw=plant.value if plant else None, routed=True)
    (_tell_story if story else _show_board)(home, simulation, settings, as_json=as_json)


def _show_board(
    home: Path, simulation: "Simulation", config: "Configuration", *, as_json: bool
) -> None:
    from nirboard.cli.printing.board import print_run
    from nirboard.demo.first_board import first_board

    progress = TerminalProgress()
    first = first_board(home, simulation, progress)
    if not as_json:
        print_run(first, home)
    logs = "the same logs" if simulation.flaw else "the same team, with models drawn at random"
    progress.note(f"\nThat board was made in memory. The real job now runs on {logs}.")
    from nirboard.demo.run import run_demo  # only now, as Spark is slow to import

    printer = RunPrinter(home, as_json)
    try:
        result = run_demo(home, simulation, config, progress, printer.show)
    except SetupError as error:
        progress.warn(f"The job, with its quality gate and MLflow, did not run: {error}")
        progress.note("Then run `nirboard demo` again. `preview` and `inspect` work as it is.")
        if as_json:
            print_json(first.to_dict() | {"story": []})
        return
    printer.finish(replace(result, extra={"story": []}))


def _tell_story(
    home: Path, simulation: "Simulation", config: "Configuration", *, as_json: bool
) -> None:
    from nirboard.demo.story import run_story
    from nirboard.simulate.story import Story

    progress = TerminalProgress()
    chapters: list[Chapter] = []

    def tell(chapter: "Chapter") -> None:
        chapters.append(chapter)
        _print_chapter(chapter, as_json=as_json)

    progress.note("Six simulated weeks, with fictional models. It takes a few minutes.")
    result = run_story(home, Story(simulation), config, progress, tell)
    finish(replace(result, extra={"story": list(map(asdict, chapters))}), home, as_json=as_json)


def _print_chapter(chapter: "Chapter", *, as_json: bool) -> None:
    console, day = err if as_json else out, date.fromisoformat(chapter.day)
    console.print(plain(f"\n{day:%A} {day.day} {day:%B} (simulated).", "bold"), chapter.setting)
    console.print(plain(chapter.outcome))
    if chapter.status == "failed" and chapter.data_docs:
        console.print(plain(f"Data Docs: {chapter.data_docs}", "dim"), soft_wrap=True)
    console.print()
