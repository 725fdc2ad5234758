"""A calibration in the terminal."""

from collections.abc import Sequence
from shlex import quote

from nirboard.cli.console import out, plain, print_table
from nirboard.review.calibration.accuracy import Rate
from nirboard.review.calibration.comparison import Beside, Rescoring
from nirboard.review.calibration.record import Calibration
from nirboard.review.calibration.retraining import Retraining
from nirboard.review.calibration.weights import Reweighing
from nirboard.stats import Row
from nirboard.words import MISSING, format_points, format_rank, percent, plural


def print_calibration(result: Calibration) -> None:
    sessions = sum(result.sessions.values())
    out.print(f"\nSample {result.sample}: {result.turns:,} turns in {sessions:,} random sessions.")
    out.print("Brackets hold 95% intervals.", style="dim")
    _print_accuracy(result)
    _print_drift(result)
    _print_corrected(result.corrected)
    _print_retraining(result.retraining)
    for reweighing in result.weights:
        _print_weights(reweighing)
    if result.rescoring:
        print_rescoring(result.rescoring)
    if result.proposal:
        use = f"--config {quote(str(result.proposal))}"
        out.print(plain(f"\nNothing was applied. To adopt the proposal: {use}"), soft_wrap=True)


def print_rescoring(ranks: Rescoring) -> None:
    title = f"Ranks that change under specification {ranks.specification}"
    _print_rows(
        f"{title}: {len(ranks.changes)} of {ranks.compared}, on {ranks.sessions:,} sessions",
        ("Metric", "Model", "Current rank", "New rank"),
        [(c.before.metric, c.before.model, _rank(c.before), _rank(c.after)) for c in ranks.changes],
    )
    if ranks.changes:
        out.print("A move within a rank's range is one that chance could make.", style="dim")
    if ranks.frozen:
        out.print(f"Sessions with no text left, which keep their stored signals: {ranks.frozen:,}.")


def _print_accuracy(result: Calibration) -> None:
    _print_rows(
        "The detectors against people's labels",
        ("Label", "Model", "Precision", "Recall", "Found/true"),
        [
            (
                "" if row.model else row.label,
                row.model or "all",
                _rate(row.precision),
                _rate(row.recall),
                "/".join(str(rate.turns if rate else 0) for rate in (row.precision, row.recall)),
            )
            for row in result.accuracy
            if row.model is None or row.precision or row.recall
        ],
    )
    if result.uncertain:
        _print_rows(
            f"{plural(result.uncertain_turns, 'uncertain turn')}, which no estimate uses",
            ("Label", "Both", "Detector only", "People only"),
            [(a.label, a.both, a.detector_only, a.people_only) for a in result.uncertain],
        )


def _print_drift(result: Calibration) -> None:
    if result.drift_since is None:
        out.print("\nDrift: no earlier sample was calibrated.")
        return
    drifted = [change for change in result.drift if change.drifted]
    _print_rows(
        f"Drift since sample {result.drift_since}: {len(drifted)} of {len(result.drift)} rates "
        "moved by more than chance",
        ("Label", "Measure", "Before", "Now", "Change"),
        [
            (c.label, c.measure, percent(c.before), percent(c.after), _points(c.low, c.high))
            for c in drifted
        ],
    )


def _print_corrected(rows: Sequence[Beside]) -> None:
    for metric in dict.fromkeys(row.before.metric for row in rows):
        pairs = [row for row in rows if row.before.metric == metric]
        _print_rows(
            f"NIR of {metric}",
            ("Model", "By the detectors", "Label-corrected"),
            [(pair.before.model, _gain(pair.before), _gain(pair.after)) for pair in pairs],
        )
        for note in dict.fromkeys(pair.after.note for pair in pairs if pair.after.note):
            out.print(plain(note, "dim"))
    if rows:
        out.print("Labels correct the detectors, not how sessions were routed.", style="dim")


def _print_retraining(retraining: Retraining) -> None:
    if retraining.note:
        out.print(f"\nNo new classifier: {retraining.note}.")
        return
    _print_rows(
        f"A classifier retrained with {retraining.by_people:,} turns labelled by people and "
        f"{retraining.by_model:,} model-labelled, on {retraining.held_out:,} held-out turns",
        ("Label", "Classifier", "Precision", "Recall"),
        [
            (label, which, _rate(row.precision), _rate(row.recall))
            for old, new in zip(retraining.before, retraining.after, strict=True)
            for label, which, row in ((old.label, "current", old), ("", "proposed", new))
        ],
    )


def _print_weights(reweighing: Reweighing) -> None:
    title = f"Weights of {reweighing.score}, from {reweighing.ratings:,} ratings"
    if reweighing.note:
        out.print(f"\n{title}: unchanged, as {reweighing.note}.")
        return
    _print_rows(
        title,
        ("Part", "Current", "Proposed"),
        [
            (w.part, f"{w.before:.2f}", f"{w.after:.2f} {_span(w.low, w.high)}")
            for w in reweighing.weights
        ],
    )


def _span(low: float | None, high: float | None) -> str:
    return "(never varied)" if low is None else f"[{low:.2f}, {high:.2f}]"


def _rate(rate: Rate | None) -> str:
    return f"{rate.value:.2f} {_span(rate.low, rate.high)}" if rate else MISSING


def _gain(row: Row) -> str:
    """The NIR, or the points where it is withheld."""
    if row.nir is not None:
        nir, low, high = (percent(x, signed=True) for x in (row.nir, row.nir_low, row.nir_high))
        return f"{nir} [{low}, {high}]"
    if row.points is not None:
        return f"{format_points(row.points, 'rate')} {_points(row.points_low, row.points_high)}"
    return MISSING


def _points(low: float | None, high: float | None) -> str:
    return f"[{format_points(low, 'rate')}, {format_points(high, 'rate')}]"


def _rank(row: Row) -> str:
    return format_rank(row.rank, row.rank_best, row.rank_worst)


def _print_rows(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print_table(title, {name: [str(row[n]) for row in rows] for n, name in enumerate(header)})
