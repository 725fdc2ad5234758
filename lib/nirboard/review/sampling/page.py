"""Renders a sample as one HTML page that requests nothing and runs no script but its own."""

from collections.abc import Mapping
from itertools import groupby
from operator import attrgetter

from jinja2 import PackageLoader

from nirboard.pages import content_security_policy, make_environment
from nirboard.review.sampling.sample import Sample
from nirboard.review.settings import ReviewSettings
from nirboard.review.tasks import ReviewTask
from nirboard.review.turns import ReviewTurn


def render_page(
    sample: Sample, turns: Mapping[int, ReviewTurn | ReviewTask], settings: ReviewSettings
) -> str:
    """Render the page on which people label a sample.

    Conversation text goes only into escaped elements, and the script never reads it.
    """
    environment = make_environment(PackageLoader("nirboard.review.sampling"))
    style, script = (environment.get_template(name).render() for name in ("page.css", "page.js"))
    return environment.get_template("page.html").render(
        sample=sample,
        cases=[list(items) for _, items in groupby(sample.items(), attrgetter("case_number"))],
        turns=turns,
        of_tasks=sample.cases[0].draw == "task",
        settings=settings,
        style=style,
        script=script,
        policy=content_security_policy(style, script),
    )
