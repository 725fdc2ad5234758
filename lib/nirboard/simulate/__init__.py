"""Simulated agent logs with planted model effects, and the truth to check a board against."""

from nirboard.simulate.simulation import Simulation
from nirboard.simulate.transcript import LogEntry
from nirboard.simulate.truth import Truth

__all__ = ["LogEntry", "Simulation", "Truth"]
