"""Reaches a tracking store, or finds out soon that it cannot be reached."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import urlsplit

import sqlalchemy
from mlflow import MlflowClient
from mlflow.entities import Experiment, Run

from nirboard.tracking.store import Store

#: MLflow would name the login and the script.
ANONYMOUS = {"mlflow.user": "nirboard", "mlflow.source.name": "nirboard"}

_DATABASE_SERVERS = ("postgresql", "mysql", "mssql")

# Left alone, MLflow tries a dead server for four minutes, and a silent one for twenty.
_FIRST_REQUEST = {"MLFLOW_HTTP_REQUEST_TIMEOUT": "10", "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1"}
_LATER_REQUESTS = {
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "45",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
}


@contextmanager
def connect(store: Store) -> Iterator[tuple[MlflowClient, str]]:
    """Connect to the store with short timeouts, and yield the client and its experiment's id."""
    with _unless_set(_FIRST_REQUEST):
        client = _client(store)
        experiment = open_experiment(client, store, store.experiment)
    with _unless_set(_LATER_REQUESTS):
        yield client, experiment


def _client(store: Store) -> MlflowClient:
    for name in ("mlflow", "urllib3"):
        logging.getLogger(name).setLevel(logging.ERROR)
    if urlsplit(store.uri).scheme.startswith(_DATABASE_SERVERS):
        # MLflow would wait for it, for minutes.
        sqlalchemy.create_engine(store.uri, poolclass=sqlalchemy.NullPool).connect().close()
    return MlflowClient(store.uri)


def find_experiment(store: Store, name: str) -> Experiment | None:
    """Return the experiment of this name, unless there is none or it is deleted."""
    found = _client(store).get_experiment_by_name(name)
    return found if found and found.lifecycle_stage == "active" else None


def open_experiment(client: MlflowClient, store: Store, name: str) -> str:
    """Return the id of the experiment of this name, creating it if there is none."""
    if existing := client.get_experiment_by_name(name):
        return str(existing.experiment_id)
    return client.create_experiment(
        name,
        artifact_location=store.artifacts.as_uri() if store.artifacts else None,
        # It holds runs, and no traces.
        tags={"mlflow.experimentKind": "custom_model_development"},
    )


def find_runs(client: MlflowClient, experiment: str, where: Mapping[str, str]) -> Iterator[Run]:
    """Yield the experiment's runs whose fields have these values.

    The values must be words of ours: MLflow's filters have no way to escape a user's.
    """
    query = " and ".join(f"{field} = '{value}'" for field, value in where.items())
    page = client.search_runs([experiment], query)
    yield from page
    while page.token:
        page = client.search_runs([experiment], query, page_token=page.token)
        yield from page


@contextmanager
def _unless_set(variables: Mapping[str, str]) -> Iterator[None]:
    added = {name: value for name, value in variables.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]
