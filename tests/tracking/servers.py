"""Starts a real MLflow server on loopback, and stops it."""

import os
import signal
import socket
import subprocess
from contextlib import contextmanager

import httpx
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command, environment=None, *, port, stdout=None):
    process = subprocess.Popen(command, env=environment, stdout=stdout, start_new_session=True)
    try:
        _await_health(process, port)
        yield
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)
        process.wait()


@retry(
    retry=retry_if_exception_type(httpx.TransportError),
    stop=stop_after_delay(300),
    wait=wait_fixed(1),
    reraise=True,
)
def _await_health(process, port):
    assert process.poll() is None, "the server has ended"
    httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False)
