"""`nirboard replay`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, out, print_json
from nirboard.cli.finish import finish
from nirboard.errors import ConfigError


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
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Run the same tasks on several models, and publish a paired board. It resumes if killed."""
    from nirboard.replay.plan import Request
    from nirboard.replay.run import Replay
    from nirboard.replay.settings import REPLAY_FILE, ReplaySettings
    from nirboard.replay.shadow import LiveSample
    from nirboard.replay.tasks import read_suite

    if (suite is None) == (sample is None):
        raise ConfigError("give either --suite FILE or --sample N")
    if suite and (window or as_of):
        raise ConfigError("--window and --as-of say which live sessions --sample draws from")
    main = opt.configure(config, window=window, master=master)
    flags = _given(repeats=repeats, parallel=parallel, seed=seed, limits=_given(seconds=timeout))
    settings = main.files.load(ReplaySettings, REPLAY_FILE, flags)
    replayed = Replay(
        home=home,
        config=main,
        request=Request(
            track="benchmark" if suite else "shadow",
            models=model,
            runner=runner,
            settings=settings,
            name=name,
        ),
        tasks=read_suite(suite) if suite else LiveSample(sample or 0, opt.parse_as_of(as_of)),
        raw_folder=keep_raw,
        progress=TerminalProgress(),
    ).run(dry=dry_run)
    facts = {"replay": asdict(replayed.account)}
    if replayed.result:
        finish(replayed.result, home, as_json=as_json, more=facts)
    elif as_json:
        print_json(facts)
    else:
        out.print(f"{replayed.account.pending:,} runs would be made.")


def _given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}
