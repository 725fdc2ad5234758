"""Cuts a session into tasks, and says how each went and whether a person attended."""
