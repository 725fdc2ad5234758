"""`nirboard replay`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nirboard.cli import options as opt
from nirboard.cli.console import out, print_json
from nirboard.cli.finish import finish, gated, project_at
from nirboard.home import DEFAULT_HOME


def replay(
    runner: Annotated[
        list[str],
        Argument(metavar="-- RUNNER...", help="Your command: a task in, native events out."),
    ],
    model: Annotated[list[str], Option(metavar="NAME", help="A model to run. Give two or more.")],
    suite: Annotated[
        Path | None, Option(metavar="FILE", help="Benchmark tasks, as JSON Lines.")
    ] = None,
    sample: Annotated[
        int | None, Option(min=1, metavar="N", help="Replay so many live first messages instead.")
    ] = None,
    repeats: Annotated[int | None, Option(min=1, help="Runs of each task. Default: 1.")] = None,
    parallel: Annotated[int | None, Option(min=1, help="Runs at a time. Default: 4.")] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="A longer run is a failure. Default: 600.")
    ] = None,
    seed: Annotated[int | None, Option(min=0, help="Of the sample and the order.")] = None,
    name: Annotated[str, Option(help="Under a new name, a finished replay is run again.")] = "",
    keep_raw: Annotated[
        Path | None, Option(metavar="FOLDER", help="Keep the runner's unredacted output here.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Count the runs; make none.")] = False,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Run the same tasks on several models, and publish a paired board. It resumes if killed."""
    with gated(home, as_json=as_json):
        replayed = project_at(home, config, master).replay(
            runner,
            model=model,
            suite=suite,
            sample=sample,
            repeats=repeats,
            parallel=parallel,
            timeout=timeout,
            seed=seed,
            name=name,
            keep_raw=keep_raw,
            dry_run=dry_run,
            window=window,
            as_of=as_of,
        )
    if replayed.result:
        finish(replayed.result, home, as_json=as_json)
    elif as_json:
        print_json(replayed.to_dict())
    else:
        out.print(f"{replayed.counts.pending:,} runs would be made.")
