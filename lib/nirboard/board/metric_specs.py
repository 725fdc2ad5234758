"""Metrics as `estimate` takes them: a shipped one's name, or columns and how to divide them."""

import re
from collections.abc import Collection, Sequence
from typing import Final

from nirboard.errors import ConfigError
from nirboard.stats import Metric, Metrics

_SPEC: Final = re.compile(
    r"(?:(?P<name>[^=]+)=)?(?P<numerator>[^=/:]+)(?:/(?P<denominator>[^=/:]+))?(?P<lower>:lower)?"
)


def choose_metrics(
    specs: Sequence[str], shipped: Metrics, columns: Collection[str], *, columns_first: bool = False
) -> Metrics:
    """Read metrics, each a name in `shipped` or a specification over the table's `columns`.

    With `columns_first`, a name that is both, in any letter case, means the column.
    A shipped metric checks that the logs hold what it needs only where the table can tell.
    """
    if not specs:
        raise ConfigError("give at least one metric, such as success or errors/commands:lower")
    names = [spec for spec in specs if spec in shipped.metrics | shipped.scores]
    taken = {column.casefold() for column in columns if columns_first}
    names = [name for name in names if name not in taken]
    known, own = shipped.only(names), parse_metrics([spec for spec in specs if spec not in names])
    if twice := own.metrics.keys() & (known.metrics | known.scores):
        raise ConfigError(f"two metrics are called {min(twice)!r}; name them apart with name=")
    checkable = {
        name: metric.changed(
            requires=[rule for rule in metric.requires if rule.column.partition(".")[0] in columns]
        )
        for name, metric in known.metrics.items()
    }
    return Metrics(metrics=checkable | own.metrics, scores=known.scores)


def parse_metrics(specs: Sequence[str]) -> Metrics:
    """Read specifications. A metric with no name of its own is called by its whole text."""
    metrics: dict[str, Metric] = {}
    for spec in specs:
        parts = _SPEC.fullmatch(spec)
        if parts is None:
            raise ConfigError(
                f"cannot read the metric {spec!r}; write [name=]numerator[/denominator][:lower]"
            )
        name = parts["name"] or spec
        if name in metrics:
            raise ConfigError(f"two metrics are called {name!r}; name them apart with name=")
        metrics[name] = Metric(
            title=name,
            description=spec,
            family="outcome",
            better="lower" if parts["lower"] else "higher",
            unit="count",
            numerator=parts["numerator"],
            denominator=parts["denominator"],
        )
    return Metrics(metrics=metrics, scores={})
