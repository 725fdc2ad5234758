from pathlib import Path

import pytest

import nirboard.quality  # noqa: F401  (before any test imports Great Expectations)
from nirboard.config import ConfigFiles
from tests.chromium import launched

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The maintainers' reference data, which lies beside the checkout and is not distributed."""
    if not SHARED.is_dir():
        pytest.skip("the reference data (../shared) is not present")
    return SHARED


@pytest.fixture(scope="session")
def settings():
    return ConfigFiles().settings()


@pytest.fixture(scope="session")
def spark(settings):
    """One session for the whole test run: a fresh one costs about a minute."""
    from nirboard.spark.session import open_session

    conf = {
        # Unlike one run of the job, this JVM lives long enough for the optimising compiler to pay.
        "spark.driver.extraJavaOptions": "-XX:+UseParallelGC -XX:ReservedCodeCacheSize=512m",
        # On a few rows, compiling a query takes longer than running it.
        "spark.sql.codegen.wholeStage": False,
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.shuffle.partitions": 2,
    }
    return open_session(settings.spark.model_copy(update={"conf": conf}))


@pytest.fixture(scope="module")
def browser():
    with launched() as own:
        yield own


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if needs_spark := "spark" in item.fixturenames:
            item.add_marker(pytest.mark.spark)
        group = "spark" if needs_spark else f"{item.path.parent.name}.{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(autouse=True)
def _no_ambient_settings(monkeypatch):
    for name in ("NIRBOARD_KEY", "NIRBOARD_DEBUG", "MLFLOW_TRACKING_URI", "NIRBOARD_WEBHOOK_URL"):
        monkeypatch.delenv(name, raising=False)
