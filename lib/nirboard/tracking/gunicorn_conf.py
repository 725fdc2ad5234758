"""Gunicorn's settings for `nirboard ui`. Given none, it would run the current folder's."""

import signal

loglevel = "warning"
threads = 6  # as many as a browser opens connections
timeout = 0  # on a busy machine, importing MLflow can outlast the default
control_socket_disable = True


def post_worker_init(_worker: object) -> None:
    """Leave Ctrl-C to the master. A worker that is told twice at once to quit can hang."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
