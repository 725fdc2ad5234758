"""The commands of the labelling loop."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, fail, print_json, print_simulated
from nirboard.cli.exits import Exit
from nirboard.cli.finish import project_at
from nirboard.cli.printing import labelling as results
from nirboard.home import DEFAULT_HOME


class TurnsChoice(StrEnum):
    OBJECTIONS = "objections"
    UNCERTAIN = "uncertain"
    ALL = "all"


class FormatChoice(StrEnum):
    CHAT = "chat"
    UNPAIRED = "unpaired"
    PAIRED = "paired"


def review(
    labelled: Annotated[
        Path | None,
        Option("--import", metavar="FILE", help="Store the labels in this CSV; draw nothing."),
    ] = None,
    sessions: Annotated[int | None, Option(min=1, help="Random sessions for each model.")] = None,
    uncertain: Annotated[int | None, Option(min=0, help="Uncertain turns to add.")] = None,
    tasks: Annotated[
        int | None, Option(min=1, help="Draw so many tasks of each model, to judge their outcome.")
    ] = None,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Draw a blind sample for people to label, or import their labels."""
    project = project_at(home, config, master)
    if labelled is None:
        drawn = project.review(
            sessions=sessions,
            uncertain=uncertain,
            tasks=tasks,
            window=window,
            as_of=as_of,
            track=track,
        )
        print_json(drawn.to_dict()) if as_json else results.print_drawn(drawn, home)
        return
    imported = project.import_labels(labelled)
    print_json(imported.to_dict()) if as_json else results.print_imported(imported)
    if imported.problems:
        results.explain_problems(labelled, imported.problems)
        raise typer.Exit(Exit.BAD_INPUT)


def judge(
    turns: Annotated[TurnsChoice | None, Option(help="Which turns. Default: objections.")] = None,
    budget: Annotated[int | None, Option(min=1, help="The most turns and tasks to send.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Count them; send nothing.")] = False,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Have a language model label turns and tasks. It is off until review.yaml names one."""
    judged = project_at(home, config, master).judge(
        turns=turns and turns.value,
        budget=budget,
        dry_run=dry_run,
        window=window,
        as_of=as_of,
        track=track,
    )
    print_json(judged.to_dict()) if as_json else results.print_judged(judged, dry_run=dry_run)
    if error := judged.account.failure:
        fail(f"{error}. The answers so far are stored.")
        raise typer.Exit(Exit.BAD_INPUT)


def calibrate(
    sample: Annotated[str | None, Option(help="Default: the newest with labels.")] = None,
    against: Annotated[
        Path | None,
        Option(metavar="CONFIG", help="Only show the ranks that this configuration would change."),
    ] = None,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Measure the detectors against people's labels, correct the NIR, and propose changes."""
    from nirboard.cli.printing.calibration import print_calibration, print_rescoring
    from nirboard.review.calibration.record import Calibration

    result = project_at(home, config, master).calibrate(
        sample, against=against, window=window, as_of=as_of, track=track
    )
    for warning in result.warnings if isinstance(result, Calibration) else ():
        TerminalProgress().warn(warning)
    if as_json:
        print_json(result.to_dict())
        return
    print_simulated(result.simulated)
    print_calibration(result) if isinstance(result, Calibration) else print_rescoring(result)


def export(
    path: Annotated[Path, Argument(metavar="OUT", help="The JSON Lines file to write.")],
    form: Annotated[
        FormatChoice,
        Option("--format", help="Confirmed sessions; or good and bad replies, as TRL takes them."),
    ] = FormatChoice.CHAT,
    whole: Annotated[bool, Option("--whole", help="Leave out examples that are excerpts.")] = False,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Write redacted training data."""
    exported = project_at(home, config, master).export(
        path, format=form.value, whole=whole, window=window, as_of=as_of, track=track
    )
    results.warn_of_export(exported, whole=whole)
    print_json(exported.to_dict()) if as_json else results.print_exported(exported)
