"""Logs to MLflow one run for each leaderboard, and one child run for each model on it."""

import os

# Set before MLflow is imported: neither it nor the UI that we start may call home.
os.environ.update(MLFLOW_DISABLE_TELEMETRY="true", DO_NOT_TRACK="true", MLFLOW_MODEL_CATALOG_URI="")
