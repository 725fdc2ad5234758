"""Removes the traces of the forgotten from the runs in an MLflow store."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Final

from nirboard.erase.traces import Traces
from nirboard.errors import LakeError
from nirboard.home import InHome
from nirboard.tracking.record import KIND
from nirboard.tracking.store import Store, local_uri

_NAMING_SOURCES: Final = (("tags", "value"), ("datasets", "name"), ("datasets", "dataset_source"))


def clean_tracked(home: Path, store: Store, traces: Traces) -> None:
    """Clean the home's own store, and the configured one. Raises LakeError if that is down."""
    traces.clean_folder(home / InHome.ARTIFACTS)
    if traces.renames and (home / InHome.MLFLOW).is_file():
        _clean_database(home / InHome.MLFLOW, traces)
    if store.uri != local_uri(home):
        try:
            _clean_store(store, traces)
        except Exception as error:  # noqa: BLE001 - from a database, HTTP client or bucket
            raise LakeError(
                f"MLflow at {store.address} failed with {type(error).__name__}, and its runs may "
                "still name them"
            ) from None


def _clean_database(file: Path, traces: Traces) -> None:
    """MLflow's client cannot rename a dataset, and would leave the old bytes in the file."""
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.create_function("renamed", 1, lambda text: text and traces.rename(text))
        for table, column in _NAMING_SOURCES:
            database.execute(f"UPDATE {table} SET {column} = renamed({column})")
        database.execute("VACUUM")


def _clean_store(store: Store, traces: Traces) -> None:
    from nirboard.tracking.client import connect, find_runs  # MLflow takes seconds to import

    with connect(store) as (client, experiment):
        for run in find_runs(client, experiment, {f"tags.`{KIND}`": "leaderboard"}):
            run_id, tags = run.info.run_id, run.data.tags
            if not traces.renames and tags.get("alerts") == "none":
                continue
            for name, value in tags.items():
                if (renamed := traces.rename(value)) != value:
                    client.set_tag(run_id, name, renamed)
            with tempfile.TemporaryDirectory() as folder:
                copy = Path(client.download_artifacts(run_id, "", folder))
                for file in traces.clean_folder(copy):
                    place = "/".join(file.relative_to(copy).parts[:-1])
                    client.log_artifact(run_id, str(file), place or None)
