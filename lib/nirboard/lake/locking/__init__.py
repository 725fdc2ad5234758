"""Keeps a lake to one writer at a time."""
