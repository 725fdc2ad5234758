"""The commands that need no lake."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, out, print_json
from nirboard.flags import parse_shares
from nirboard.home import DEFAULT_HOME


def init(
    folder: Annotated[Path, Argument(help="Where the copies go.")] = Path("nirboard-config"),
) -> None:
    """Copy the configuration and the quality suites out for editing."""
    from nirboard.configuration import copy_defaults

    written, kept = copy_defaults(folder)
    for verb, files in (("wrote", written), ("kept", kept)):
        for file in files:
            out.print(f"{verb} {file}", soft_wrap=True)
    out.print(f"\nEdit them, then: nirboard run SOURCE --config {folder}", soft_wrap=True)


def estimate(
    table: Annotated[Path, Argument(help="A CSV or Parquet file with one row per session.")],
    metric: Annotated[
        list[str] | None,
        Option(
            metavar="SPEC", help="A shipped metric, a column, or name=top/bottom:lower. Repeatable."
        ),
    ] = None,
    model: Annotated[
        str | None, Option(help="Column of the model, or other treatment. Default: model.")
    ] = None,
    stratum: Annotated[
        list[str] | None, Option(help="Column fixed before the model acts. Repeatable.")
    ] = None,
    cluster: Annotated[str | None, Option(help="Column of the user, or the task.")] = None,
    probability: Annotated[str | None, Option(help="Column of the model's chance.")] = None,
    mass: Annotated[str | None, Option(help="Column of target weights, such as decay.")] = None,
    design: opt.Design = None,
    task: Annotated[str | None, Option(help="Column of the task, in a paired design.")] = None,
    time: Annotated[str | None, Option(help="Column of the session's start.")] = None,
    covariate: opt.Covariate = None,
    balance: opt.Balance = None,
    by: opt.By = None,
    unit: opt.Unit = None,
    shares: opt.Shares = None,
    reference: opt.Reference = None,
    test: opt.Test = None,
    replicates: Annotated[int | None, Option(help="Bootstrap replicates.")] = None,
    seed: Annotated[int | None, Option(help="Bootstrap seed.")] = None,
    window: opt.Window = None,
    as_of: opt.AsOf = None,
    track: opt.Track = None,
    config: opt.Config = None,
    as_json: opt.Json = False,
) -> None:
    """A leaderboard from any per-session table, with no Spark."""
    from nirboard.board.estimate import estimate
    from nirboard.cli.printing.board import print_estimate

    board = estimate(
        table,
        metric,
        model=model,
        strata=stratum or (),
        cluster=cluster,
        probability=probability,
        mass=mass,
        design=design.value if design else None,
        task=task,
        time=time,
        covariates=covariate or (),
        balance=balance or (),
        by=by or (),
        shares=parse_shares(shares),
        unit=unit.value if unit else None,
        reference=reference or (),
        test=test,
        replicates=replicates,
        seed=seed,
        window=window,
        as_of=as_of,
        track=track,
        config=config,
    )
    if as_json:
        counts = {"records": board.sessions, "rejected": 0, "sessions": board.sessions}
        print_json({"run_id": None, "report": None, "counts": counts, **board.to_dict()})
    else:
        print_estimate(board)


def simulate(
    folder: Annotated[Path, Argument(metavar="OUT", help="Where the Delta table goes.")],
    sessions: opt.Sessions = 1000,
    seed: opt.Seed = 0,
    plant: opt.Plant = None,
    routed: Annotated[
        bool, Option("--routed", help="Draw each session's model. Default: people choose.")
    ] = False,
    rated: Annotated[
        float | None, Option(min=0, max=1, help="The share with a verdict. Default: 0.03.")
    ] = None,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Write simulated raw logs with planted effects, and the truth beside them."""
    from nirboard.configuration import Configuration
    from nirboard.demo.first_board import TRUTH_FILE
    from nirboard.demo.raw_table import simulate
    from nirboard.simulate import Simulation

    spark = Configuration.load(config, master=master).settings.spark
    simulation = Simulation(
        sessions, seed, flaw=plant.value if plant else None, routed=routed, rated=rated
    )
    simulate(folder, simulation, spark, TerminalProgress())
    truth = folder / TRUTH_FILE
    if as_json:
        print_json(
            {"simulated": True, "sessions": sessions, "table": str(folder), "truth": str(truth)}
        )
    else:
        out.print(
            f"{sessions:,} simulated sessions: {folder}\nTheir truth: {truth}", soft_wrap=True
        )


def ui(
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    port: Annotated[int, Option(min=1, max=65535, help="Port on 127.0.0.1.")] = 5000,
) -> None:
    """Open MLflow's UI on this home, to compare runs and models."""
    from nirboard.config import ConfigFiles
    from nirboard.tracking.store import Store
    from nirboard.tracking.ui import addresses, become_ui, check_ui

    store = Store.of(ConfigFiles.at(config).settings().mlflow, home.resolve())
    if store.artifacts is None:
        out.print(f"Runs are logged to a server, which has its own UI: {store.address}")
        return
    check_ui(store, home.resolve(), port)
    for view, address in addresses(store, port).items():
        out.print(f"{view}: {address}", soft_wrap=True)
    out.print("MLflow is starting, which takes a few seconds. Ctrl-C stops it.")
    become_ui(store, port)
