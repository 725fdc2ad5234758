"""A lake and a raw table on SeaweedFS's S3, from a first run to an erasure."""

import json
import secrets
import shutil
from types import SimpleNamespace
from urllib.request import urlopen

import pytest
from pyarrow import fs

from tests.cluster import corpus
from tests.cluster.processes import LOOPBACK, driver, environment, free_ports, running, until
from tests.cluster.standalone import standalone
from tests.command import everything_under

pytestmark = pytest.mark.cluster

ACCESS, SECRET, WRONG = (secrets.token_hex(16) for _ in range(3))
SOURCE = "s3a://raw/logs"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    if not (weed := shutil.which("weed")):
        pytest.fail("no `weed` on the PATH; `make test-s3` installs SeaweedFS with micromamba")
    folder = tmp_path_factory.mktemp("s3")
    keys = {"accessKey": ACCESS, "secretKey": SECRET}
    identity = {"name": "test", "credentials": [keys], "actions": ["Admin", "Read", "Write"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    parts = ("master", "volume", "filer", "s3")
    names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    command = [
        *(weed, "server", "-s3", "-dir=.", "-s3.config=s3.json", "-master.telemetry=false"),
        *(f"-ip={LOOPBACK}", f"-ip.bind={LOOPBACK}", "-s3.port.iceberg=0"),
        *("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"),
        *("-volume.max=64", "-master.volumeSizeLimitMB=64"),
        *(f"-{name}={port}" for name, port in ports.items()),
    ]
    endpoint = f"http://{LOOPBACK}:{ports['s3.port']}"
    with (
        running(command, folder / "weed.log", environment()) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        until(lambda: urlopen(f"{endpoint}/status").close() or True, server)
        files = fs.S3FileSystem(
            access_key=ACCESS,
            secret_key=SECRET,
            region="us-east-1",
            endpoint_override=endpoint,
            allow_bucket_creation=True,
        )
        for bucket in ("raw", "lake", "text"):
            files.create_dir(bucket)
        files.open_output_stream("lake/board/_lock/0-killed-machine").close()
        table = corpus.write_table(folder / "table")
        fs.copy_files(str(table), "raw/logs", destination_filesystem=files)
        yield SimpleNamespace(files=files, endpoint=endpoint)


def settings(store, **changes):
    client = {
        "endpoint": store.endpoint,
        "endpoint.region": "us-east-1",
        "path.style.access": True,
        "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "access.key": ACCESS,
        "secret.key": SECRET,
    }
    conf = {f"spark.hadoop.fs.s3a.{name}": value for name, value in (client | changes).items()}
    lake = {"location": "s3a://lake/board", "events": "s3a://text/events"}
    return {"lake": lake, "spark": {"conf": conf}}


def listed(store, folder):
    found = store.files.get_file_info(fs.FileSelector(folder, recursive=True, allow_not_found=True))
    return [file.path for file in found if file.is_file]


def download(store, folder):
    for name in listed(store, "lake") + listed(store, "text"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(store.files.open_input_stream(name).read())
    return folder


@pytest.fixture(scope="module")
def story(store, local, tmp_path_factory):
    """Two machines, each with a home of its own. The second comes while the first is at work."""
    folder, told = tmp_path_factory.mktemp("machines"), SimpleNamespace()
    wrong = {"bucket.raw.secret.key": WRONG}
    with driver(folder / "first", settings(store)) as first:
        first.start("run", SOURCE, "--json")
        until(lambda: listed(store, "text") or first.has_answered(), first.process)
        with driver(folder / "second", settings(store, **wrong)) as second:
            told.denied = second("run", SOURCE, expect=2)
            told.locked_out = second("signals", expect=2)
        told.run = first.finish()
        told.rerun = first("run", SOURCE, "--json")
        told.before = download(store, folder / "before")
        told.forgot = first("forget", corpus.PERSON, "--json")
    told.after, told.home = download(store, folder / "after"), folder / "first/home"
    return told


def test_both_runs_give_the_rows_of_a_local_one(story, local):
    for run in (story.run, story.rerun):
        assert corpus.results(story.before / "lake/board", run.json["run_id"]) == local
    assert story.rerun.json["counts"] == story.run.json["counts"]


def test_a_second_machine_is_locked_out_and_a_killed_one_is_not_waited_for_for_ever(story):
    assert "another nirboard" in story.locked_out.err
    assert not list(story.after.glob("lake/board/_lock/*"))


def test_text_lies_in_the_bucket_of_events_alone(story):
    assert corpus.WORDS in everything_under(story.before / "text")
    assert corpus.WORDS not in everything_under(story.before / "lake")


def test_forget_leaves_nothing_in_any_object(story):
    assert story.forgot.json["sessions"] == 1
    left = everything_under(story.after)
    assert not [text for text in (corpus.WORDS, corpus.SESSION) if text in left]


def test_no_credential_is_stored_or_shown(story):
    assert "cannot use s3a://raw/logs: access was denied" in story.denied.err
    outcomes = (story.denied, story.locked_out, story.run, story.rerun, story.forgot)
    seen = everything_under(story.before) + everything_under(story.home) + repr(outcomes)
    assert not [text for text in (ACCESS, SECRET, WRONG, *corpus.never_stored()) if text in seen]


def test_a_cluster_with_its_logs_and_its_lake_on_s3_gives_the_rows_of_a_local_run(
    store, local, tmp_path
):
    on_s3 = settings(store) | {"lake": {"location": "s3a://lake/of-a-cluster"}}
    with standalone(tmp_path) as cluster:
        on_s3["spark"] = {"master": cluster.master, "conf": on_s3["spark"]["conf"] | cluster.conf()}
        with driver(tmp_path / "driver", on_s3, PYSPARK_PYTHON=cluster.python) as nirboard:
            nirboard("run", SOURCE)
    assert corpus.results(download(store, tmp_path / "copy") / "lake/of-a-cluster") == local
    logged = "".join(log.read_text() for log in cluster.folder.glob("work-*/*/*/std*"))
    assert "CoarseGrainedExecutorBackend" in logged
    assert SECRET not in logged
