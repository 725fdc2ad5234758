"""Finds the store in which runs are logged."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

from nirboard.config import TrackingSettings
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

    @property
    def history(self) -> str:
        """The experiment that takes each model's line across weeks."""
        return f"{self.experiment}-history"

    def is_unmade_in(self, home: Path) -> bool:
        """Say whether this is the home's own store, and nothing has been logged to it."""
        return self.uri == local_uri(home) and not (home / InHome.MLFLOW).is_file()


def local_uri(home: Path) -> str:
    """Return the URI of the home's own SQLite store."""
    return f"sqlite:///{quote(str(home / InHome.MLFLOW), safe='/ ')}"
