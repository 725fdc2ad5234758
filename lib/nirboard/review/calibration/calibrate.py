"""Turns people's labels into the detectors' accuracy, a corrected board and a proposal."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.board.build import metrics_for
from nirboard.configuration import Configuration
from nirboard.errors import InputError
from nirboard.lake.attendance import with_attendance
from nirboard.lake.scoring import score_sessions
from nirboard.lake.tables import is_simulated
from nirboard.review import table
from nirboard.review.calibration import record
from nirboard.review.calibration.accuracy import accuracy_by_model, drift
from nirboard.review.calibration.comparison import Rescoring, beside
from nirboard.review.calibration.correct_board import (
    choose_sample,
    correct_board,
    load_labelled,
    sessions_of,
    window_of,
)
from nirboard.review.calibration.labelled import LabelledSample
from nirboard.review.calibration.proposal import write_proposal
from nirboard.review.calibration.record import Calibration, Measured
from nirboard.review.calibration.retraining import Retraining, retrain
from nirboard.review.calibration.weights import Reweighing, reweigh
from nirboard.review.corpus import Corpus, collect_turns
from nirboard.review.sampling.sample import Sample, lottery
from nirboard.signals.language.weights import Weights
from nirboard.time_range import TimeRange


def calibrate(corpus: Corpus, name: str | None, *, has_webhook: bool) -> Calibration:
    """Measure the detectors on a labelled sample, correct the board, and propose settings.

    It takes the sample that is named, or else the newest, and saves its record in the home.
    """
    workspace, config, now = corpus.workspace, corpus.workspace.config, datetime.now(UTC)
    earlier = record.earlier_calibrations(workspace.home)
    with workspace.step("Comparing the detectors with people's labels"):
        sample = choose_sample(corpus, name)
        sessions = sessions_of(corpus, sample.population)
        labelled = load_labelled(corpus, sample, sessions)
        if not labelled.sessions:
            raise InputError(_why_nothing(sample, labelled))
        simulated, unchecked = _simulated_and_unchecked(sessions)
        warnings = [*_check_independence(corpus, sample, earlier), *_doubts(labelled, unchecked)]
        needed = corpus.settings.calibration.min_sessions_per_model
        if short := labelled.short_of(needed):
            warnings.append(_why_withheld(labelled, short, needed))
        corrected = [] if short else correct_board(corpus, sessions, labelled, sample)

    labels = [label for label in sample.labels if label in corpus.settings.labels]
    turns, uncertain = labelled.random_turns(), labelled.uncertain_turns()
    accuracy = accuracy_by_model(turns, labels)
    last = next((past for past in earlier if past.drawn < sample.drawn), None)
    if last and last.specification != config.signals.digest():
        warnings.append(
            "The specification changed since the last calibration; drift includes that."
        )

    with workspace.step("Retraining the classifier and the weights"):
        retraining, classifier = _retrain(corpus, sample, labelled)
        weights = _reweigh(corpus, sample, labelled)
    folder = record.folder_for(workspace.home, now) / "proposed"
    proposal = write_proposal(folder, config.files, config.metrics, classifier, weights)
    rescoring = None
    if proposal and has_webhook:
        warnings.append("The proposal leaves out webhook.url; set it again if you adopt it.")
    if proposal:
        track, window = sample.population.track, window_of(sample.population)
        proposed = Configuration.load(proposal)
        rescoring = rescore(corpus, sessions, proposed, track=track, window=window)
    result = Calibration(
        time=now,
        sample=sample.name,
        drawn=sample.drawn,
        specification=config.signals.digest(),
        simulated=simulated,
        sessions={model: size for model, (size, _) in labelled.sizes.items()},
        turns=len(turns),
        accuracy=accuracy,
        uncertain_turns=len(uncertain),
        uncertain=[record.agreement(uncertain, label) for label in labels if uncertain],
        drift_since=last.sample if last else None,
        drift=drift(last.accuracy, accuracy) if last else [],
        corrected=corrected,
        retraining=retraining,
        weights=weights,
        proposal=proposal,
        rescoring=rescoring,
        warnings=warnings,
    )
    result.save(workspace.home)
    return result


def _simulated_and_unchecked(sessions: DataFrame) -> tuple[bool, int]:
    """Whether any is simulated, and how many have turns that nobody could be shown."""
    simulated, unchecked = sessions.agg(
        F.count_if(is_simulated()),
        F.count_if((F.col("follow_ups") > 0) & ~F.col("checkable")),
    ).collect()[0]
    return simulated > 0, unchecked


def _check_independence(corpus: Corpus, sample: Sample, earlier: Sequence[Measured]) -> list[str]:
    """A classifier looks better than it is on the turns that it was trained on."""
    lake, digest = corpus.workspace.lake, corpus.workspace.config.signals.weights().digest()
    trained = min((p.time for p in earlier if p.retraining.classifier == digest), default=None)
    if trained is None:
        return []
    if trained > sample.drawn:
        raise InputError(
            f"this classifier was trained after sample {sample.name} was drawn, so that sample "
            "cannot test it; draw a new one with `nirboard review`"
        )
    events = table.event_frame(lake.spark, (item.event for item in sample.items()))
    older = table.turn_labels(lake).where(F.col("time") < F.lit(trained))
    if seen := events.join(older, "event", "left_semi").count():
        return [
            f"The classifier may have been trained on {seen:,} of this sample's turns, which "
            "flatters its accuracy and shrinks the correction. Draw from a later window."
        ]
    return []


def _doubts(labelled: LabelledSample, unchecked: int) -> Iterator[str]:
    if labelled.skipped:
        yield (
            f"Sessions skipped or left unfinished: {labelled.skipped:,}. If they were the hard "
            "ones, every figure here flatters the detectors."
        )
    if labelled.gone:
        yield f"Drawn sessions left out, as they have since changed or gone: {labelled.gone:,}."
    if unchecked:
        yield (
            f"Sessions too long to draw, or with no text: {unchecked:,}. Accuracy does not "
            "speak for them, and the corrected NIR takes the detectors' word for them."
        )


def _why_withheld(labelled: LabelledSample, short: Sequence[str], needed: int) -> str:
    sizes = ", ".join(f"{model} has {labelled.sizes[model][0]}" for model in short)
    return f"The corrected NIR is withheld: a model needs {needed} labelled sessions, and {sizes}."


def _why_nothing(sample: Sample, labelled: LabelledSample) -> str:
    gone = f" ({labelled.gone:,} have changed or gone since the draw)" if labelled.gone else ""
    return f"no random session of sample {sample.name} has all its turns labelled{gone}"


def _retrain(
    corpus: Corpus, sample: Sample, labelled: LabelledSample
) -> tuple[Retraining, Weights | None]:
    lake, settings = corpus.workspace.lake, corpus.settings.calibration
    people_first = (F.col("labelled_by") == "people").desc(), F.col("time").desc(), F.col("event")
    newest = table.standing_labels(lake).orderBy(*people_first).limit(settings.max_examples)
    labels = table.collect_labels(newest)
    turns = corpus.turns_of(corpus.sessions.join(newest, "session", "left_semi"))
    found = collect_turns(turns.join(table.event_frame(lake.spark, labels), "event", "left_semi"))
    held_out = [
        turn
        for turn in labelled.random_turns()
        if lottery(sample.name, turn.cluster) < settings.held_out
    ]
    by_event, spec = {turn.event: turn for turn in found}, corpus.workspace.config.signals
    return retrain(by_event, labels.values(), held_out, spec, corpus.settings)


def _reweigh(corpus: Corpus, sample: Sample, labelled: LabelledSample) -> list[Reweighing]:
    metrics, settings = corpus.workspace.config.metrics, corpus.settings
    needed, seed = settings.calibration.min_ratings, settings.sample.seed
    return [
        reweigh(score, metrics, labelled.rated(score), min_ratings=needed, seed=seed)
        for score in sample.ratings
        if score in metrics.scores
    ]


def rescore(
    corpus: Corpus, sessions: DataFrame, other: Configuration, *, track: str, window: TimeRange
) -> Rescoring:
    """Rank the same sessions under another configuration, and list the ranks that change.

    Both boards use the current statistical settings, so only signals and metrics differ.
    """
    current = corpus.workspace.config
    with corpus.workspace.step("Ranking the same sessions under the other specification"):
        same_signals = other.scoring().digest() == current.scoring().digest()
        rescored = sessions if same_signals else _rescored(corpus, sessions, other)
        before = corpus.board(sessions, metrics_for(current, track), window)
        rows = beside(before, corpus.board(rescored, metrics_for(other, track), window))
        frozen = 0 if same_signals else sessions.where("frozen").count()
    ranked = [row for row in rows if row.before.rank or row.after.rank]
    changes = [row for row in ranked if row.rank_changed]
    return Rescoring(other.signals.digest(), before.sessions, frozen, len(ranked), changes)


def _rescored(corpus: Corpus, sessions: DataFrame, other: Configuration) -> DataFrame:
    events = corpus.events_of(sessions.where(~F.col("frozen")))
    scored = score_sessions(table.with_judged(corpus.workspace, events), other.scoring())
    fresh = scored.where(F.isnotnull("counts")).select("counts.*")
    return with_attendance(fresh.unionByName(sessions.where("frozen"), allowMissingColumns=True))
