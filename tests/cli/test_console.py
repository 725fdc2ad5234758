import pytest

from nirboard.cli.console import plain
from nirboard.words import legible


@pytest.mark.parametrize("mark", ["\x1b", "\r", "\x9b", "\u202e", "\u2067", "\u200f", "\ud83d"])
def test_a_name_cannot_steer_the_terminal(mark):
    assert plain(f"\na{mark}b").plain == "\na\ufffdb"


def test_a_name_that_was_made_legible_is_left_alone():
    assert plain(name := legible("מודל 2")).plain == name
