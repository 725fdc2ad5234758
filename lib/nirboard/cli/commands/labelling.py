"""The commands of the labelling loop. Each checks what it can before Spark starts."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, fail, print_json
from nirboard.cli.exits import Exit
from nirboard.cli.printing import labelling as results
from nirboard.errors import ConfigError

if TYPE_CHECKING:
    from nirboard.configuration import Configuration
    from nirboard.review.corpus import Corpus
    from nirboard.review.settings import ReviewSettings


class TurnsChoice(StrEnum):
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
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Draw a blind sample for people to label, or import their labels."""
    from nirboard.review.sampling.answers import read_answers
    from nirboard.review.sampling.draw import draw_sample, import_answers
    from nirboard.review.sampling.sample import Sample

    end = opt.parse_as_of(as_of)
    main = opt.configure(config, window=window, track=track, master=master)
    own = _settings(main, sample={"sessions_per_model": sessions, "uncertain_turns": uncertain})
    if labelled is None:
        with _corpus(home, main, own) as corpus:
            drawn = draw_sample(corpus, as_of=end)
        return print_json(asdict(drawn)) if as_json else results.print_drawn(drawn)
    answers = read_answers(labelled, Sample.all_in(home))
    with _corpus(home, main, own) as corpus:
        imported = import_answers(corpus, answers)
    print_json(asdict(imported)) if as_json else results.print_imported(imported)
    if imported.problems:
        results.explain_problems(labelled, imported.problems)
        raise typer.Exit(Exit.BAD_INPUT)
    return None


def judge(
    turns: Annotated[TurnsChoice | None, Option(help="Which turns. Default: uncertain.")] = None,
    budget: Annotated[int | None, Option(min=1, help="The most turns to send.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Count the turns; send nothing.")] = False,
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Have a language model label turns. It is off until review.yaml names an endpoint."""
    from nirboard.review.judge.endpoint import Endpoint
    from nirboard.review.judge.judge_turns import judge_turns
    from nirboard.review.judge.labeller import Prompt

    end = opt.parse_as_of(as_of)
    main = opt.configure(config, window=window, track=track, master=master)
    own = _settings(main, judge={"turns": turns and turns.value, "max_turns": budget})
    prompt = Prompt(own)
    with closing(Endpoint(own.judge)) as endpoint, _corpus(home, main, own) as corpus:
        judged = judge_turns(corpus, prompt, endpoint, as_of=end, dry_run=dry_run)
    if as_json:
        print_json(asdict(judged))
    else:
        results.print_judged(judged, dry_run=dry_run)
    account = judged.account
    if error := account.error or (None if account.labelled else account.last_failure):
        fail(f"{error}. The answers so far are stored.")
        raise typer.Exit(Exit.BAD_INPUT)


def calibrate(
    sample: Annotated[str | None, Option(help="Default: the newest with labels.")] = None,
    against: Annotated[
        Path | None,
        Option(metavar="CONFIG", help="Only show the ranks that this configuration would change."),
    ] = None,
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Measure the detectors against people's labels, correct the NIR, and propose changes."""
    from nirboard.cli.printing.calibration import (
        print_calibration,
        print_rescoring,
        print_simulated,
    )
    from nirboard.review.calibration.calibrate import calibrate, rescore

    if against is None and (window or as_of or track):
        raise ConfigError("a sample fixes its own window and track; those flags go with --against")
    end = opt.parse_as_of(as_of)
    main = opt.configure(config, window=window, track=track, master=master)
    other = opt.configure(against) if against else None
    with _corpus(home, main, _settings(main)) as corpus:
        if other is None:
            result = calibrate(corpus, sample)
            for warning in result.warnings:
                TerminalProgress().warn(warning)
            print_json(result.to_dict()) if as_json else print_calibration(result)
        else:
            chosen = corpus.select(end)
            ranks = rescore(
                corpus, chosen.sessions, other, track=chosen.track, window=chosen.window
            )
            if chosen.simulated and not as_json:
                print_simulated()
            document = asdict(ranks) | {"simulated": chosen.simulated}
            print_json(document) if as_json else print_rescoring(ranks)


def export(
    path: Annotated[Path, Argument(metavar="OUT", help="The JSON Lines file to write.")],
    form: Annotated[
        FormatChoice,
        Option("--format", help="Confirmed sessions; or good and bad replies, as TRL takes them."),
    ] = FormatChoice.CHAT,
    whole: Annotated[bool, Option("--whole", help="Leave out examples that are excerpts.")] = False,
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Write redacted training data."""
    from nirboard.review.export import export

    if path.exists() or not path.parent.is_dir():
        raise ConfigError(f"{path}: name a file that does not exist yet, in a folder that does")
    end = opt.parse_as_of(as_of)
    main = opt.configure(config, window=window, track=track, master=master)
    with _corpus(home, main, _settings(main)) as corpus:
        exported = export(corpus, path, form.value, as_of=end, whole=whole)
    results.warn_of_export(exported, whole=whole)
    print_json(vars(exported)) if as_json else results.print_exported(exported)


def _settings(main: "Configuration", **sections: Mapping[str, object]) -> "ReviewSettings":
    from nirboard.review.settings import REVIEW_FILE, ReviewSettings

    flags = {
        section: {key: value for key, value in given.items() if value is not None}
        for section, given in sections.items()
    }
    return main.files.load(ReviewSettings, REVIEW_FILE, flags)


@contextmanager
def _corpus(home: Path, main: "Configuration", own: "ReviewSettings") -> Iterator["Corpus"]:
    from nirboard.lake.workspace import open_workspace
    from nirboard.review.corpus import Corpus

    with open_workspace(home, main, TerminalProgress(), create=False) as workspace:
        yield Corpus.open(workspace, own)
