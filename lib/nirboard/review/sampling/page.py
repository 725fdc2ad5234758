"""A sample as one HTML page that requests nothing and runs no script but its own."""

import base64
import hashlib
from collections.abc import Mapping
from importlib.resources import files
from itertools import groupby
from operator import attrgetter

from jinja2 import Environment, StrictUndefined

from nirboard.review.sampling.sample import Sample
from nirboard.review.settings import ReviewSettings
from nirboard.review.turns import ReviewTurn


def render_page(sample: Sample, turns: Mapping[int, ReviewTurn], settings: ReviewSettings) -> str:
    """Conversation text goes only into escaped elements, and the script never reads it."""
    template, style, script = (
        (files("nirboard.review.sampling") / "templates" / f"page.{kind}").read_text(
            encoding="utf-8"
        )
        for kind in ("html", "css", "js")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(template).render(
        sample=sample,
        cases=[list(items) for _, items in groupby(sample.items(), attrgetter("case_number"))],
        turns=turns,
        settings=settings,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
