"""Sums the sessions into cells, which are all that the estimates need."""
