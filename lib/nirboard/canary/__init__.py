"""A sequential test of a new model against the one it would replace, and the rollout it decides."""
