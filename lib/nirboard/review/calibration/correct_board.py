"""Joins a sample's labels to the lake, and corrects a board with them."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard.board.build import metrics_for
from nirboard.errors import InputError
from nirboard.events import VERDICT_KINDS
from nirboard.lake.sessions import began_in
from nirboard.lake.tables import has_treatment
from nirboard.review import table
from nirboard.review.calibration.comparison import Beside, beside
from nirboard.review.calibration.correction import (
    CONFIRMED,
    LabelCorrection,
    correctable,
)
from nirboard.review.calibration.labelled import LabelledSample
from nirboard.review.corpus import Corpus, can_be_drawn
from nirboard.review.labels import as_labels
from nirboard.review.sampling.sample import Population, Sample
from nirboard.stats import Metric, Metrics
from nirboard.time_range import TimeRange


def choose_sample(corpus: Corpus, name: str | None) -> Sample:
    """Return the labelled sample that is named, or else the newest one."""
    rows = table.all_labels(corpus.workspace.lake).where(F.col("draw") == "random")
    names = {row["sample"] for row in rows.select("sample").distinct().collect()}
    labelled = [sample for sample in Sample.all_in(corpus.workspace.home) if sample.name in names]
    if not labelled:
        raise InputError(
            "no sample has labels yet; draw one with `nirboard review`, label it, and run "
            "`nirboard review --import FILE`"
        )
    for sample in labelled:
        if name in (None, sample.name):
            return sample
    raise InputError(f"{name} is no labelled sample; use {', '.join(s.name for s in labelled)}")


def window_of(population: Population) -> TimeRange:
    return TimeRange(population.start, population.end)


def sessions_of(corpus: Corpus, population: Population) -> DataFrame:
    """Select the population's sessions that are still as they were at the draw.

    The added column `checkable` marks those that could have been drawn.
    """
    in_window = began_in(window_of(population))
    treated = has_treatment(corpus.workspace.config.settings.board.treatment)
    on_track = (F.col("track") == population.track) & treated
    # Labels outlast the text, so an erasure matters only if it may have come before the draw.
    had_text = ~F.col("frozen") if population.erased else F.lit(True)
    return corpus.sessions.where(
        in_window & on_track & (F.col("batch") <= population.batch)
    ).withColumn("checkable", can_be_drawn(population.max_turns) & had_text)


def load_labelled(corpus: Corpus, sample: Sample, sessions: DataFrame) -> LabelledSample:
    """Read a sample's labels, detected signals and sessions from the lake."""
    lake, guide = corpus.workspace.lake, corpus.settings.labels
    wanted = table.event_frame(lake.spark, (item.event for item in sample.items()))

    def sampled(rows: DataFrame) -> DataFrame:
        return rows.join(wanted, "event", "left_semi")

    by_people = table.standing_labels(lake).where(F.col("labelled_by") == "people")
    signals = sampled(table.signals_by_event(lake)).collect()
    checkable = sessions.where("checkable")
    places = sampled(corpus.events.select(F.col("id").alias("event"), "session"))
    return LabelledSample(
        sample,
        labels=table.collect_labels(sampled(by_people)),
        detected={event: as_labels(found, guide) for event, found in signals},
        rows={row["event"]: row for row in places.join(checkable, "session").toArrow().to_pylist()},
        checkable={row[0]: row[1] for row in checkable.groupBy("model").count().collect()},
    )


def correct_board(
    corpus: Corpus, sessions: DataFrame, labelled: LabelledSample, sample: Sample
) -> list[Beside]:
    """Rank the sessions with and without the labels' correction, and pair up the rows."""
    guide = {name: spec for name, spec in corpus.settings.labels.items() if name in sample.labels}
    metrics = correctable(metrics_for(corpus.workspace.config, sample.population.track), guide)
    if not metrics.metrics:
        return []

    corrected, twins = sessions, {}
    for place, (name, metric) in enumerate(metrics.metrics.items()):
        correction = LabelCorrection.fit(labelled.observations(metric, guide))
        twins[name] = metric.changed(numerator=f"labelled_{place}")
        corrected = _with_column(corrected, twins[name].numerator, metric, correction)

    window = window_of(sample.population)
    columns = tuple(twin.numerator for twin in twins.values())
    return beside(
        corpus.board(sessions, metrics, window),
        corpus.board(corrected, Metrics(metrics=twins, scores={}), window, columns),
    )


def _with_column(
    sessions: DataFrame, name: str, metric: Metric, correction: LabelCorrection
) -> DataFrame:
    value = correction.apply(
        F.col(metric.numerator), _is_open(metric).cast("double"), F.col("error")
    )
    joined = table.with_amounts(sessions, {"error": correction.errors})
    return joined.withColumn(name, value).drop("error")


def _is_open(metric: Metric) -> Column:
    """The sessions that `LabelledSample.observations` speaks for."""
    is_open = F.col("checkable")
    if metric.denominator:
        is_open &= F.coalesce(F.col(metric.denominator) != 0, F.lit(False))
    if metric.numerator == CONFIRMED:
        is_open &= ~F.coalesce(F.col("verdict_source").isin(*VERDICT_KINDS), F.lit(False))
    return is_open
