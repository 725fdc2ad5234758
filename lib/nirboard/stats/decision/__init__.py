"""Turns a board into one decision: what is known, and what to do next."""
