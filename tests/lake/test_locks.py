import fcntl
import threading

import pytest

from nirboard.configuration import Configuration
from nirboard.errors import LakeError
from nirboard.lake.workspace import open_workspace


def take(file):
    fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_the_jvm_holds_a_lock_of_its_own_and_waits_for_an_earlier_ones(spark, tmp_path):
    config, gone = Configuration.load(), threading.Event()
    (tmp_path / "lake").mkdir()
    with (tmp_path / "lake/.jvm.lock").open("w") as file:
        take(file)
        threading.Timer(1, lambda: (gone.set(), fcntl.lockf(file, fcntl.LOCK_UN))).start()
        with open_workspace(tmp_path, config):
            assert gone.is_set()
            with pytest.raises((BlockingIOError, PermissionError)):
                take(file)
        take(file)


def test_a_lake_named_by_its_address_holds_a_lease(spark, tmp_path):
    config = Configuration.load().changed(lake={"location": f"file:{tmp_path}/lake"})
    with open_workspace(tmp_path / "home", config):
        assert len(list((tmp_path / "lake/_lock").glob("[!.]*"))) == 1
    assert not list((tmp_path / "lake/_lock").iterdir())
    missing = open_workspace(tmp_path / "home", config, create=False)
    with pytest.raises(LakeError, match="there is no lake"), missing:
        pass
