"""Gunicorn's settings for `nirboard ui`. Given none, it would run the current folder's."""

loglevel = "warning"
threads = 6  # as many as a browser opens connections
timeout = 0  # on a busy machine, importing MLflow can outlast the default
graceful_timeout = 1  # an open tab must not hold up Ctrl-C
control_socket_disable = True
