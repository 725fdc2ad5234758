"""Finds the store in which runs are logged, and starts MLflow's UI on it."""

import os
import re
import socket
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn, Self
from urllib.parse import quote

from nirboard.config import TrackingSettings
from nirboard.errors import InputError, SetupError
from nirboard.home import InHome


@dataclass(frozen=True)
class Store:
    """An MLflow tracking store, and the experiment in it that takes the runs."""

    uri: str
    experiment: str
    artifacts: Path | None  # None where a server decides

    @classmethod
    def of(cls, settings: TrackingSettings, home: Path) -> Self:
        """Choose the configured store, or else the environment's, or else SQLite in the home."""
        uri = settings.uri or os.environ.get("MLFLOW_TRACKING_URI") or local_uri(home)
        # Left alone, a database store would put artifacts under the current directory.
        served = uri.startswith(("http://", "https://", "databricks"))
        return cls(uri, settings.experiment, None if served else home / InHome.ARTIFACTS)

    @property
    def address(self) -> str:
        """The URI without its credentials, which may also stand in its query."""
        without_query = re.sub(r"\?[\w.-]+=.*", "", self.uri)
        return re.sub(r"(?<=://)(?!/).*@", "", without_query)

    def is_unmade_in(self, home: Path) -> bool:
        """Say whether this is the home's own store, and nothing has been logged to it."""
        return self.uri == local_uri(home) and not (home / InHome.MLFLOW).is_file()


def local_uri(home: Path) -> str:
    """Return the URI of the home's own SQLite store."""
    return f"sqlite:///{quote(str(home / InHome.MLFLOW), safe='/ ')}"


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


def become_ui(store: Store, port: int) -> NoReturn:
    """Replace this process with MLflow's UI, which listens on the loopback address only.

    So stopping this process stops the server.
    """
    assert store.artifacts is not None
    arguments = [
        *(sys.executable, "-m", "mlflow", "ui", "--artifacts-destination", str(store.artifacts)),
        *("--host", "127.0.0.1", "--port", str(port), "--workers", "1"),
        *("--uvicorn-opts", "--log-level warning"),
    ]
    quiet = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "MLFLOW_LOGGING_LEVEL": "WARNING"}
    unlisted = {"MLFLOW_BACKEND_STORE_URI": store.uri}  # every account can read the arguments
    os.execve(sys.executable, arguments, os.environ | quiet | unlisted)
