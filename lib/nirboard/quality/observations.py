"""Says what a check found, against what limit."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

from nirboard.lake.reads import Read
from nirboard.local.census import Census
from nirboard.quality.checks import NO_DATA
from nirboard.words import plural

_ROWS = {"reads": "source", "events": "event", "sessions": "session"}

#: The reads that the gate judges, each with the census that it is judged on.
JudgedReads = Sequence[tuple[Read, Census]]


class ObservedValue(NamedTuple):
    """What a check found, in words and as the number that its chart shows."""

    words: str
    figure: float | None = None


def observe(table: str, arguments: Mapping[str, Any], result: Mapping[str, Any]) -> ObservedValue:
    """Describe an expectation's result, with the limit that its arguments set."""
    if "unexpected_count" in result:
        return _of_rows(result, _ROWS.get(table, "row"), 1 - arguments.get("mostly", 1))
    value = result.get("observed_value")
    if value is None:
        return ObservedValue(NO_DATA)
    if isinstance(value, Real):
        return ObservedValue(_number(float(value)) + _bounds(arguments), float(value))
    return ObservedValue(str(value))


def share_lost(reads: JudgedReads, limit: float) -> str:
    """Describe the greatest loss of any source, against the share that may be lost.

    The source goes unnamed, since these words become a parameter in MLflow.
    """
    read, census = max(reads, key=lambda judged: judged[1].lost_share)
    source = "one source of " if len(reads) > 1 else ""
    loss = _loss(census, _share(census.lost_share, limit))
    return f"In {source}{_batches([read])}, {loss}; the limit is {_share(limit)}"


def records_lost(reads: JudgedReads) -> str:
    """Count the records that all sources together could not read."""
    rejected = sum(census.rejected for _, census in reads)
    records = plural(sum(census.records for _, census in reads), "record")
    batches = _batches([read for read, _ in reads])
    return f"In {batches}, {rejected:,} of {records} could not be read"


def _loss(census: Census, share: str) -> str:
    records = plural(census.records, "record")
    if census.greatest_loss == "files":
        return f"{share} of the log files, by number or by size, could not be used"
    if census.greatest_loss == "ratings":
        return f"{share} of the ratings and outcomes could not be used"
    if not census.rejected:
        return f"none of {records} was lost"
    (cause, _), *others = census.rejections.most_common(2)
    if census.lost_share < census.rejected / max(census.records, 1):
        return f"{census.rejected:,} of {records} could not be read, which counts as {share}"
    if cause.startswith("not ") and not others:
        return f"{share} of {records} were {cause}"
    why = f"commonest cause: {cause}" if others else cause
    return f"{share} of {records} could not be read ({why})"


def _batches(reads: Sequence[Read]) -> str:
    """A read that found nothing new is judged on an earlier one of its source."""
    numbers = {read.batch if read.records or not read.unchanged_files else None for read in reads}
    if len(numbers) > 1:
        return "each source's last batch"
    [number] = numbers
    return "the last batch" if number is None else f"batch {number}"


def _of_rows(result: Mapping[str, Any], noun: str, limit: float) -> ObservedValue:
    checked = result["element_count"] - (result.get("missing_count") or 0)
    if not checked:
        return ObservedValue(NO_DATA)
    broken, rows = result["unexpected_count"], plural(checked, noun)
    if not broken:
        return ObservedValue(f"No exception in {rows}", 0.0)
    share = broken / checked
    found = f"{plural(broken, 'exception')} in {rows} ({_share(share, limit)})"
    return ObservedValue(f"{found}; the limit is {_share(limit) if limit else 0}", share)


def _bounds(arguments: Mapping[str, Any]) -> str:
    sides = (("min", "at least", "above"), ("max", "at most", "below"))
    bounds = [
        f"{strictly if arguments.get(f'strict_{side}') else loosely} {_number(bound)}"
        for side, loosely, strictly in sides
        if isinstance(bound := arguments.get(f"{side}_value"), int | float)
    ]
    return f"; it must be {' and '.join(bounds)}" if bounds else ""


def _number(value: float) -> str:
    return f"{value:,.0f}" if value % 1 == 0 else f"{value:,.6g}"


def _share(share: float, limit: float = 0.0) -> str:
    """A percentage, with as many decimals as tell it from the limit, from 0 and from 100."""
    edges = [edge for edge in (0, limit, 1) if abs(edge - share) > 1e-12]
    for decimals in range(1, 10):
        if all(round(100 * share, decimals) != round(100 * edge, decimals) for edge in edges):
            break
    return f"{100 * share:.{decimals}f}".rstrip("0").rstrip(".") + "%"
