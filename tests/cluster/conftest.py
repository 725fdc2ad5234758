import shutil
from types import SimpleNamespace

import pytest

from nirboard.spark.java import delta, jars_of
from tests.cluster import corpus
from tests.cluster.processes import driver


@pytest.fixture(scope="session")
def log_files(tmp_path_factory):
    return corpus.write_files(tmp_path_factory.mktemp("logs"))


@pytest.fixture(scope="session")
def local(tmp_path_factory, log_files):
    """The rows of an ordinary run on this machine."""
    folder = tmp_path_factory.mktemp("local")
    with driver(folder, {}) as nirboard:
        nirboard("run", log_files)
    results = corpus.results(folder / "home/lake")
    assert len(results["sessions"]) == corpus.SIMULATION.sessions + 1
    assert any(row["nir"] for row in results["board"])
    return results


@pytest.fixture(scope="session")
def closed_site(tmp_path_factory):
    """A site with a Hive metastore, a folder of jars, and nowhere to download from."""
    folder = tmp_path_factory.mktemp("site")
    for name in ("jars", "cache", "conf"):
        (folder / name).mkdir()
    for jar in jars_of(delta(), None):
        shutil.copy(jar, folder / "jars")
    (folder / "conf/no-repositories.xml").write_text("<ivysettings/>")
    (folder / "conf/spark-defaults.conf").write_text(
        f"spark.jars.ivySettings {folder}/conf/no-repositories.xml\n"
        "spark.sql.catalogImplementation hive\n"
        f"spark.sql.warehouse.dir {folder}/warehouse\n"
        f"spark.hadoop.hive.exec.scratchdir {folder}/hive\n"
    )
    return SimpleNamespace(
        folder=folder,
        lake=folder / "warehouse/board.db",
        settings={"lake": {"catalog_schema": "board"}, "spark": {"jars": folder / "jars"}},
        variables={"XDG_CACHE_HOME": folder / "cache", "SPARK_CONF_DIR": folder / "conf"},
    )


@pytest.fixture(scope="session")
def run_at_closed_site(closed_site):
    """One run serves the tests of the catalog and those of the jars."""
    raw = corpus.write_table(closed_site.folder / "raw")
    with driver(closed_site.folder, closed_site.settings, **closed_site.variables) as nirboard:
        too_early = nirboard("run", "default.raw", expect=2)
        nirboard("sql", "CREATE SCHEMA board")
        nirboard("sql", f"CREATE TABLE default.raw USING delta LOCATION '{raw}'")
        nirboard("run", "default.raw")
    return SimpleNamespace(too_early=too_early, results=corpus.results(closed_site.lake))
