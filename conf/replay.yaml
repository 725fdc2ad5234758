# `nirboard replay`, which docs/guides/replay.md describes. Flags win over these.

# How often each model runs each task (--repeats).
repeats: 1
# Decides which live messages are sampled, and the order of the runs (--seed).
seed: 0
# Runs at a time (--parallel).
parallel: 4

# A run that passes one of the first two limits is stopped, and counts as a failure.
limits:
  # (--timeout)
  seconds: 600
  # Of standard output: 16 MiB.
  output_bytes: 16777216
  # The time from SIGTERM to SIGKILL.
  grace_seconds: 5

# The runner is taken to be broken, and nothing is counted, if it prints no event for any model
# on the first so many tasks.
probation_tasks: 5
