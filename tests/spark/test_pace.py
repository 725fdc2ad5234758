import pytest

from nirboard.progress import StepPace
from nirboard.spark.pace import Pacer


def test_a_short_stage_has_no_pace_and_is_no_pass():
    pacer = Pacer()
    assert [pacer.look(1, done, 4, now) for done, now in [(0, 0), (2, 4)]] == [None, None]
    assert [pacer.look(2, 0, 10, now) for now in (5, 50)] == [None, None]
    assert pacer.look(2, 2, 10, 65) == StepPace(1, 0.2, 240)


def test_the_time_left_runs_down_between_tasks_and_each_stage_starts_anew():
    pacer = Pacer()
    pacer.look(1, 0, 4, 0)
    assert [pacer.look(1, 1, 4, now).seconds_left for now in (60, 100, 300)] == [180, 140, 0]
    pacer.look(2, 0, 2, 400)
    assert pacer.look(2, 1, 2, 420) == StepPace(2, 0.5, 20)


@pytest.mark.parametrize(("seconds", "left"), [(20, "under a minute"), (530, "about 9 min")])
def test_a_pace_is_said_in_minutes(seconds, left):
    assert str(StepPace(2, 0.348, seconds)) == f"pass 2 is 35% done, with {left} left"
