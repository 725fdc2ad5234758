"""Keeps Python's cycle collector out of the loops over events."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

_OBJECTS_BETWEEN_COLLECTIONS: Final = 200_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Events and rows pile up and form no cycles, so the collector would walk them in vain."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
