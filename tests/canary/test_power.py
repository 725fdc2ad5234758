import numpy as np
import pytest

from nirboard.canary.power import forecast_from
from nirboard.errors import InputError
from tests.canary.looks import CONFIG, arm, joined, pattern


def forecast(*arms, share=0.5, unit="session", **rules):
    table = joined(*arms).drop_columns("odds")
    config = CONFIG.changed(routing={"unit": unit}, canary=rules)
    return forecast_from(table, config, "live", share=share, size=len(table))


def week(per_day, rated):
    """Seven days of sessions with one task each, of which a quarter draw an objection."""
    talk = {"attended_tasks": 1, "attended_first_time": [1, 1, 1, 0], "readable_follow_ups": 1}
    graded = pattern(per_day, rated)
    logged = {"has_verdict": graded, "has_grade": graded}
    return [
        arm("a", per_day, day=day, success=graded * (day % 2), **logged, **talk) for day in range(8)
    ]


def test_a_trial_is_sized_as_the_textbook_has_it():
    [even] = forecast(arm("a", 4000)).sizing.sizes
    assert even.one_look == pytest.approx(2 * 4360, rel=0.01)
    assert even.canary == pytest.approx(1.75 * even.one_look, rel=0.01)
    lopsided = forecast(arm("a", 4000), share=0.1).sizing
    assert lopsided.sessions == pytest.approx(even.canary * 0.25 / 0.09, rel=0.01)


def test_returning_users_cost_sessions_only_where_they_keep_a_model():
    user = np.repeat(np.arange(1000), 3)
    alike = arm("a", 3000, success=user % 2, user_id=user)
    by_session, by_user = (forecast(alike, unit=u).sizing.sizes[0] for u in ("session", "user"))
    assert (by_session.design_effect, by_user.design_effect) == pytest.approx((1, 3), rel=0.01)


@pytest.mark.parametrize(
    ("per_day", "rated", "lead"),
    [(200, 0.15, "success"), (200, 0, "no_rework"), (10, 0.1, "no_rework")],
)
def test_it_answers_for_the_metric_that_will_lead(per_day, rated, lead):
    found = forecast(*week(per_day, rated))
    assert (found.metric, found.sizing.sizes[0].metric) == (lead, lead)


def test_the_gain_that_a_month_can_show_takes_a_month():
    found = forecast(*week(200, 0))
    again = forecast(*week(200, 0), effect=found.detectable)
    assert again.sizing.sessions == pytest.approx(28 * found.per_day, rel=0.01)
    assert "can promote a model that gains 4.0 pp or more in no_rework" in found.supports


def test_thin_traffic_can_only_stop_a_broken_model():
    assert "can only stop a broken model" in forecast(*week(4, 0)).supports
    with pytest.raises(InputError, match="takes 30 sessions"):
        forecast(arm("a", 10))
