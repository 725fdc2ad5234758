"""What Spark is started with. tests/cluster/ starts it in earnest."""

import subprocess
import sys
from pathlib import Path

import pytest

from nirboard.errors import ConfigError, SetupError
from nirboard.spark import java, tuning
from nirboard.spark.executors import pack
from nirboard.spark.storage import refuse_credentials

JARS = [Path("/jars/delta.jar")]


def test_credentials_stay_off_the_command_line_and_reach_the_session():
    own = {"spark.hadoop.fs.s3a.secret.key": "hush", "spark.sql.catalog.main.token": "hush"}
    launch = tuning.at_launch(None, own | {"spark.driver.memory": "9g"})
    assert "hush" not in launch.values()
    assert launch["spark.driver.memory"] == "9g"
    assert tuning.for_session(launch, own, cores=2, jars=JARS).items() >= own.items()


@pytest.mark.parametrize(
    ("size", "stored", "workload"),
    [
        (tuning.InputSize(10**6, 10**6), 0, "small"),
        (tuning.InputSize(0, 0), 10**9, "medium"),
        (tuning.InputSize(10**10, 0), 0, "medium"),
        (None, 0, "medium"),
        (tuning.InputSize(10**6, 10**6), None, "medium"),
        (tuning.InputSize(10**10, 10**10), None, "large"),
    ],
)
def test_spark_is_set_up_by_the_size_of_the_work(size, stored, workload):
    assert tuning.workload_of(size, stored) == workload
    launch = tuning.at_launch(None, {}, workload)
    conf = tuning.for_session(launch, {}, cores=2, jars=JARS, workload=workload)
    is_optimising = "TieredStopAtLevel" not in launch["spark.driver.extraJavaOptions"]
    assert is_optimising == (workload == "large")
    assert ("spark.sql.codegen.wholeStage" in conf) == (workload == "small")


def test_a_cluster_keeps_sparks_own_ways_however_small_the_work():
    conf = tuning.for_session({"spark.master": "yarn"}, {}, cores=2, jars=JARS, workload="small")
    assert "spark.sql.adaptive.enabled" not in conf


def test_a_sites_settings_are_kept_or_added_to():
    site = {
        "spark.master": "yarn",
        "spark.jars": "theirs.jar",
        "spark.sql.extensions": "their.Extension",
        "spark.sql.warehouse.dir": "/warehouse",
        "spark.sql.session.timeZone": "Asia/Tokyo",
    }
    conf = site | dict(tuning.for_session(site, {}, cores=2, jars=JARS))
    assert conf["spark.jars"] == "theirs.jar,/jars/delta.jar"
    assert conf["spark.sql.extensions"].startswith("their.Extension,io.delta")
    assert conf["spark.sql.warehouse.dir"] == "/warehouse"
    assert conf["spark.sql.session.timeZone"] == "UTC"
    assert "spark.driver.host" not in conf


def test_a_metastores_tables_are_not_put_in_a_folder_that_is_deleted_at_exit():
    own = {"spark.sql.catalogImplementation": "hive"}
    conf = tuning.for_session(tuning.at_launch(None, own), own, cores=2, jars=JARS)
    assert "spark.sql.warehouse.dir" not in conf


def test_jars_are_found_under_ivys_names_and_mavens(tmp_path):
    names = ["org.apache.hadoop_hadoop-aws-3.5.0.jar", "bundle-2.35.4.jar"]
    for name in (*names, "hadoop-aws-3.4.1.jar"):
        (tmp_path / name).touch()
    with pytest.raises(SetupError, match="lacks analyticsaccelerator"):
        java.jars_of(java.s3("3.5.0"), tmp_path)
    (tmp_path / "analyticsaccelerator-s3-1.3.1.jar").touch()
    assert [jar.name for jar in java.jars_of(java.s3("3.5.0"), tmp_path)][:2] == names


@pytest.mark.parametrize("secret", ["hush", "hu/sh", "7hush"])
def test_an_address_with_credentials_is_refused_and_not_repeated(secret):
    with pytest.raises(ConfigError, match="holds credentials") as refusal:
        refuse_credentials(f"s3a://someone:{secret}@bucket/lake")
    assert secret not in str(refusal.value)
    for harmless in ("abfss://box@account/lake", "hdfs://node:8020/team@work", "file:/a:b@c"):
        refuse_credentials(harmless)


def test_the_shipped_zip_holds_the_package_and_its_data(tmp_path):
    script = (
        "import nirboard; from nirboard.configuration import Configuration; "
        "from nirboard.signals.language.weights import read_weights; "
        "from nirboard.bundled import bundled; Configuration.load(); read_weights(None); "
        "print(nirboard.__file__, bundled('conf'))"
    )
    archive = str(pack(tmp_path))
    printed = subprocess.check_output([sys.executable, "-c", script], env={"PYTHONPATH": archive})
    assert printed.decode().count(archive) == 2


def test_the_drivers_log_is_off(spark):
    logger = spark._jvm.org.slf4j.LoggerFactory.getLogger("org.apache.spark.executor.Executor")
    assert not logger.isErrorEnabled()


@pytest.mark.parametrize(
    ("address", "blocked", "message"),
    [
        ("sc://127.0.0.1:1", "grpc", "`connect` extra"),
        ("local[2]", "nothing", "must look like sc://HOST:PORT"),
        ("sc://127.0.0.1:1/;token", "nothing", "must look like sc://HOST:PORT"),
    ],
)
def test_spark_connect_says_what_it_lacks(address, blocked, message):
    script = (
        f"import sys; sys.modules[{blocked!r}] = None; "
        f"from nirboard.spark.connect import connect; connect({address!r}, {{}})"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    )
    assert message in done.stderr.splitlines()[-1]
