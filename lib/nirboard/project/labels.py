"""The commands of the labelling loop. Each checks what it can before Spark starts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, get_args

from nirboard.configuration import Configuration
from nirboard.errors import ConfigError
from nirboard.flags import BoardFlags, PathName, When, given, parse_as_of
from nirboard.pipeline.judging import run_judge
from nirboard.project.base import ProjectBase
from nirboard.review.corpus import Corpus
from nirboard.review.examples import Format
from nirboard.review.export import Exported, export
from nirboard.review.judge.prompts import check_is_on
from nirboard.review.judge.sitting import Judged
from nirboard.review.sampling.answers import read_answers
from nirboard.review.sampling.draw import (
    Drawn,
    Imported,
    draw_sample,
    draw_task_sample,
    import_answers,
)
from nirboard.review.sampling.sample import Sample
from nirboard.review.settings import ReviewSettings, review_settings

if TYPE_CHECKING:
    from nirboard.review.calibration.comparison import Rescoring
    from nirboard.review.calibration.record import Calibration


class LabelCommands(ProjectBase):
    """Labels from people or a judge, what they say of the detectors, and training data."""

    def review(
        self,
        *,
        sessions: int | None = None,
        uncertain: int | None = None,
        tasks: int | None = None,
        as_of: When | None = None,
        **flags: Unpack[BoardFlags],
    ) -> Drawn:
        """Draw a blind sample of turns for people to label, or of `tasks` for each model."""
        if tasks is not None and (tasks < 1 or sessions is not None or uncertain is not None):
            raise ConfigError("--tasks takes a number above 0, and no --sessions or --uncertain")
        end, config = parse_as_of(as_of), self.configuration(**flags)
        sample = given(sessions_per_model=sessions, uncertain_turns=uncertain)
        with self._corpus(config, review_settings(config.files, sample=sample)) as corpus:
            if tasks:
                return draw_task_sample(corpus, tasks, as_of=end)
            return draw_sample(corpus, as_of=end)

    def import_labels(self, path: PathName) -> Imported:
        """Store the labels in a sample's CSV file, as `review --import` does."""
        config, answers = self.configuration(), read_answers(Path(path), Sample.all_in(self._home))
        with self._corpus(config, review_settings(config.files)) as corpus:
            return import_answers(corpus, answers)

    def judge(
        self,
        *,
        turns: str | None = None,
        budget: int | None = None,
        dry_run: bool = False,
        as_of: When | None = None,
        **flags: Unpack[BoardFlags],
    ) -> Judged:
        """Have a language model label turns and tasks. It is off until review.yaml names one."""
        end, config = parse_as_of(as_of), self.configuration(**flags)
        settings = review_settings(config.files, judge=given(turns=turns, max_turns=budget))
        check_is_on(settings.judge)
        with self._scored(config) as workspace:
            return run_judge(workspace, settings, end, dry_run=dry_run)

    def calibrate(
        self,
        sample: str | None = None,
        *,
        against: PathName | None = None,
        as_of: When | None = None,
        **flags: Unpack[BoardFlags],
    ) -> "Calibration | Rescoring":
        """Measure the detectors against people's labels, correct the NIR, and propose changes.

        With `against`, only find the ranks that this other configuration would change.
        """
        from nirboard.review.calibration.calibrate import calibrate, rescore

        if against is None and (as_of or given(**flags)):
            raise ConfigError(
                "a sample fixes its own window and track; those flags go with --against"
            )
        end, config = parse_as_of(as_of), self.configuration(**flags)
        other = None if against is None else Configuration.load(against)
        has_webhook = bool(self._alerts(config).webhook.url)
        with self._corpus(config, review_settings(config.files)) as corpus:
            if other is None:
                return calibrate(corpus, sample, has_webhook=has_webhook)
            chosen = corpus.select(end)
            sessions = chosen.sessions.frame
            ranks = rescore(corpus, sessions, other, track=chosen.track, window=chosen.window)
        return replace(ranks, simulated=chosen.simulated)

    def export(
        self,
        path: PathName,
        *,
        format: Format = "chat",  # noqa: A002 - the flag's name
        whole: bool = False,
        as_of: When | None = None,
        **flags: Unpack[BoardFlags],
    ) -> Exported:
        """Write redacted training data to a new JSON Lines file."""
        file, end, config = Path(path), parse_as_of(as_of), self.configuration(**flags)
        if file.exists() or not file.parent.is_dir():
            raise ConfigError(f"{file}: name a file that does not exist yet, in a folder that does")
        if format not in get_args(Format):
            raise ConfigError(f"there is no format {format}; use {', '.join(get_args(Format))}")
        with self._corpus(config, review_settings(config.files)) as corpus:
            return export(corpus, file, format, as_of=end, whole=whole)

    @contextmanager
    def _corpus(self, config: Configuration, settings: ReviewSettings) -> Iterator[Corpus]:
        with self._scored(config) as workspace:
            yield Corpus(workspace, settings)
