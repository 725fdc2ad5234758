"""The order of the jobs: prepare, signals, leaderboard and canary."""
