"""The Python API: one object with a method for each command that uses a lake."""
