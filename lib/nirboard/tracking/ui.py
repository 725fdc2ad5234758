"""Starts MLflow's UI on a local store, and finds the addresses that open on its runs."""

import os
import socket
import sys
from pathlib import Path
from typing import NoReturn

from nirboard.errors import InputError, SetupError
from nirboard.tracking import gunicorn_conf
from nirboard.tracking.store import Store

_RUNS_ONLY = {
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    "MLFLOW_ENABLE_AI_GATEWAY": "false",
    "MLFLOW_LOGGING_LEVEL": "WARNING",
    "PYTHONWARNINGS": "ignore",
}


def check_ui(store: Store, home: Path, port: int) -> None:
    """Refuse to start the UI if there are no runs yet, or if the port is taken."""
    if store.is_unmade_in(home):
        raise InputError(f"{home} holds no runs yet; start with `nirboard run`, or give --home")
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except OSError as error:
            raise SetupError(f"port {port}: {error.strerror}; choose one with --port") from None


def addresses(store: Store, port: int) -> dict[str, str]:
    """Return the address of each view, by its name. MLflow's own front page opens on traces."""
    from nirboard.tracking.client import find_experiment
    from nirboard.tracking.views import BOARDS, LINES

    try:
        boards, lines = (find_experiment(store, name) for name in (store.experiment, store.history))
    except Exception as error:  # noqa: BLE001 - from any database, whose message may hold a password
        raise SetupError(f"{store.address} cannot be opened: {type(error).__name__}") from None
    if boards is None:
        raise InputError(
            f"{store.address} has no experiment {store.experiment}; give the runs' --config"
        )
    views = {BOARDS: boards, LINES: lines}
    return {v.name: f"http://127.0.0.1:{port}/{v.route(e)}" for v, e in views.items() if e}


def become_ui(store: Store, port: int) -> NoReturn:
    """Replace this process with MLflow's UI, so that stopping this process stops the server."""
    os.execve(sys.executable, *server_command(store, port))


def server_command(store: Store, port: int) -> tuple[list[str], dict[str, str]]:
    """Return the arguments and environment of a server that listens on the loopback address only.

    No setting turns off MLflow's Assistant, which calls on Docker as the server starts, and can run
    coding agents. But only the default server has it, and Gunicorn serves the rest without it.
    """
    assert store.artifacts is not None
    arguments = [
        *(sys.executable, "-m", "mlflow", "ui", "--artifacts-destination", str(store.artifacts)),
        *("--host", "127.0.0.1", "--port", str(port), "--workers", "1"),
        *("--gunicorn-opts", f"--config python:{gunicorn_conf.__name__}"),
    ]
    unlisted = {"MLFLOW_BACKEND_STORE_URI": store.uri}  # every account can read the arguments
    return arguments, os.environ | _RUNS_ONLY | unlisted
