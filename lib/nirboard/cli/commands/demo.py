"""`nirboard demo`"""

from dataclasses import asdict, replace
from datetime import date
from typing import TYPE_CHECKING

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, err, out, plain
from nirboard.cli.finish import finish

if TYPE_CHECKING:
    from nirboard.demo.story import Chapter


def demo(
    sessions: opt.Sessions = 20_000,
    seed: opt.Seed = 0,
    plant: opt.Plant = None,
    home: opt.Home = opt.DEMO_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Five simulated weeks: a canary, a new model, a bad batch, and the planted effects found."""
    from nirboard.configuration import Configuration
    from nirboard.demo.run import run_demo
    from nirboard.demo.story import run_story
    from nirboard.simulate import Simulation
    from nirboard.simulate.story import Story, plot

    settings, progress = Configuration.load(config, master=master), TerminalProgress()
    simulation = Simulation(sessions, seed, flaw=plant.value if plant else None)
    chapters: list[Chapter] = []

    def tell(chapter: "Chapter") -> None:
        chapters.append(chapter)
        _print_chapter(chapter, as_json=as_json)

    if plant or sessions < plot().min_sessions:
        if not plant:
            progress.note(f"One board only: the story takes {plot().min_sessions:,} sessions.")
        result = run_demo(home, simulation, settings, progress)
    else:
        progress.note("Five simulated weeks, with fictional models. It takes a few minutes.")
        result = run_story(home, Story(simulation), settings, progress, tell)
    finish(replace(result, extra={"story": list(map(asdict, chapters))}), home, as_json=as_json)


def _print_chapter(chapter: "Chapter", *, as_json: bool) -> None:
    console, day = err if as_json else out, date.fromisoformat(chapter.day)
    console.print(plain(f"\n{day:%A} {day.day} {day:%B} (simulated).", "bold"), chapter.setting)
    console.print(plain(chapter.outcome))
    if chapter.status == "failed" and chapter.data_docs:
        console.print(plain(f"Data Docs: {chapter.data_docs}", "dim"), soft_wrap=True)
    console.print()
