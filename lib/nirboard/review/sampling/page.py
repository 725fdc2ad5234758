"""Renders a sample as one HTML page that requests nothing and runs no script but its own."""

import shlex
from collections.abc import Mapping
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from jinja2 import PackageLoader

from nirboard.pages import content_security_policy, make_environment
from nirboard.review.sampling.sample import Sample
from nirboard.review.settings import ReviewSettings
from nirboard.review.tasks import ReviewTask
from nirboard.review.turns import ReviewTurn


def import_command(home: Path, file: str) -> str:
    """Write the command that stores a file's labels in this home."""
    return shlex.join(["nirboard", "review", "--home", str(home), "--import", file])


def render_page(
    sample: Sample,
    turns: Mapping[int, ReviewTurn | ReviewTask],
    settings: ReviewSettings,
    home: Path,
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
        command=import_command(home, f"labels-{sample.name}.csv"),
        style=style,
        script=script,
        policy=content_security_policy(style, script),
    )
