"""The templates' environment. Everything is escaped, since names come straight from logs."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from nirboard import words
from nirboard.pages import make_environment
from nirboard.report import changes, sentences, switches
from nirboard.report.charts.plot import Axis, Interval
from nirboard.report.charts.scatter import Scatter
from nirboard.report.standings import Standings, interval

_INDENT = re.compile(r"^[ ]+", re.MULTILINE)
_CLOCK = re.compile(r" \d\d:\d\d| UTC")
_HYPHEN = re.compile(r"(?<![^\s(])-(?=\$?\d)")  # that stands for a minus in a sentence


class _Unindented(PackageLoader):
    """A template's indentation would be repeated in every row of every board."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Any]:
        source, path, is_current = super().get_source(environment, template)
        return _INDENT.sub("", source), path, is_current


def fill(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def asset(*names: str) -> Markup:
    """Our own style sheets or scripts, joined."""
    return Markup("\n".join(map(fill, names)))


@cache
def _environment() -> Environment:
    environment = make_environment(_Unindented("nirboard.report"), _legible)
    environment.filters |= {
        "percent": _typeset(words.percent),
        "value": _typeset(words.format_value),
        "points": _typeset(words.format_points),
        "figure": _typeset(Standings.write),
        "moved_by": _typeset(sentences.movement_figure),
        "direction": sentences.direction_of,
        "typeset": partial(_HYPHEN.sub, "\N{MINUS SIGN}"),
        "plural": words.plural,
        "thousands": "{:,}".format,
        "day": words.day,
        "moment": words.moment,
        "provider": words.provider,
        "short_names": words.short_names,
        "in_a_sentence": words.in_a_sentence,
        "interval": interval,
        "period": _period,
        "look": changes.describe_look,
        "switch_title": switches.switch_title,
        "switch_columns": switches.switch_columns,
        "bargain": sentences.describe_bargain,
        "mix": sentences.describe_mix,
        "verdict": sentences.verdict_of,
        "furthest": partial(max, key=lambda entry: (entry.failed, abs(entry.smd))),
    }
    environment.tests["news"] = changes.is_news
    environment.globals |= {
        "Axis": Axis,
        "Interval": Interval,
        "Scatter": Scatter,
        "check_titles": sentences.CHECK_TITLES,
        "decisions": sentences.DECISIONS,
        "simulated_notice": sentences.SIMULATED,
    }
    return environment


def _period(window: str) -> str:
    """Write a window as a line of its own, without its times of day."""
    period = _CLOCK.sub("", window).replace("all sessions", "all dates").rstrip(".")
    return period[:1].upper() + period[1:]


def _legible(value: object) -> object:
    """What a macro returns is markup, whose text has been through here already."""
    return words.legible(value) if type(value) is str else value


def _typeset(write: Callable[..., str]) -> Callable[..., str]:
    def with_true_minus(*arguments: Any, **options: Any) -> str:
        return write(*arguments, **options).replace("-", "\N{MINUS SIGN}")

    return with_true_minus
