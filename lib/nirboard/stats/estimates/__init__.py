"""Rates, intervals and ranks, computed from the cells."""
