"""The lease's protocol, on a store in memory whose clock is far from this machine's."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from nirboard.errors import InputError, LakeError
from nirboard.lake.locking.lease import Lease, Terms

LASTING = Terms(renewal=0.02, surrender=60, expiry=90)
BRIEF = Terms(renewal=0.02, surrender=0.5, expiry=60)


class Store:
    def __init__(self):
        self.files, self.ahead, self.is_down = {}, -1e9, False
        self.answers = threading.Event()
        self.answers.set()

    def touch(self, name):
        self.answers.wait()
        if self.is_down:
            raise InputError("the store is down")
        self.files[name] = time.time() + self.ahead
        time.sleep(0.001)  # lets another contender in between the write and the listing

    def remove(self, name):
        self.files.pop(name, None)

    def times(self):
        return dict(self.files)


def hold(store, terms=LASTING, waiting=lambda _: None, stop=lambda: None):
    return Lease(store, "the lake", terms).held(waiting=waiting, stop=stop)


def test_a_second_writer_is_turned_away_until_the_first_has_ended():
    store = Store()
    with hold(store):
        with pytest.raises(LakeError, match=r"another nirboard, on .+, is writing"), hold(store):
            pass
        assert len(store.files) == 1
    with hold(store):
        assert len(store.files) == 1
    assert not store.files


def test_a_failed_run_lets_go():
    store = Store()
    with pytest.raises(ZeroDivisionError), hold(store):
        raise ZeroDivisionError
    assert not store.files


def test_a_killed_run_is_waited_out():
    store, said = Store(), []
    store.touch("0-node-7")

    def let_time_pass(message):
        said.append(message)
        store.ahead += LASTING.expiry + 1

    with hold(store, waiting=let_time_pass):
        assert "0-node-7" not in store.files
    assert len(said) == 1
    assert "on node-7" in said[0]


def test_of_many_that_start_at_once_no_two_hold_it():
    store, start, inside = Store(), threading.Barrier(6), []

    def contend(name):
        start.wait()
        try:
            with hold(store):
                inside.append(name)
                time.sleep(0.005)
                together = list(inside)
                inside.remove(name)
        except LakeError:
            return None
        return together

    with ThreadPoolExecutor(6) as pool:
        held = [together for together in pool.map(contend, range(30)) if together]
    assert held
    assert {len(together) for together in held} == {1}


@pytest.mark.parametrize(
    "cut_off", [lambda store: setattr(store, "is_down", True), lambda store: store.answers.clear()]
)
def test_a_holder_that_cannot_renew_is_stopped(cut_off):
    store, stopped = Store(), threading.Event()

    def work():
        with hold(store, BRIEF, stop=stopped.set):
            cut_off(store)
            stopped.wait(30)

    with pytest.raises(LakeError, match="could not be renewed"):
        work()
    store.answers.set()
    assert stopped.is_set()


def test_a_store_whose_listing_lags_is_refused():
    store = Store()
    store.times = dict
    with pytest.raises(LakeError, match="does not list"), hold(store):
        pass
