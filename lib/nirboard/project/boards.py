"""The commands that make boards, and those that look closer at them."""

from collections.abc import Sequence
from typing import Unpack

from nirboard.board.compare import Comparison, compare_runs
from nirboard.board.selftest import run_self_test
from nirboard.board.turns import TurnRates, rates_by_turn
from nirboard.errors import ConfigError
from nirboard.flags import BoardFlags, When, parse_as_of, path_names
from nirboard.lake.tidy import tidy
from nirboard.pipeline.drop import Dropped, drop
from nirboard.pipeline.prepare import prepare
from nirboard.pipeline.signals import run_signals
from nirboard.project.base import ProjectBase, SourceNames
from nirboard.project.results import Prepared, Scored, TidiedLake
from nirboard.report.result import RunResult
from nirboard.review.settings import judge_of_run
from nirboard.stats.checks.selftest import SelfTest


class BoardCommands(ProjectBase):
    """The weekly job, its stages, and the questions that can be asked of its sessions."""

    def run(
        self,
        *sources: SourceNames,
        where: str | None = None,
        reread: bool = False,
        as_of: When | None = None,
        test: tuple[str, str] | None = None,
        **flags: Unpack[BoardFlags],
    ) -> RunResult:
        """Read logs and publish a board. It raises GateError if they fail the quality gate."""
        _expect_some(sources)
        return self._publish(sources, as_of, test, reread=reread, where=where, **flags)

    def leaderboard(
        self,
        *,
        as_of: When | None = None,
        test: tuple[str, str] | None = None,
        **flags: Unpack[BoardFlags],
    ) -> RunResult:
        """Publish a board from what the lake holds. It raises GateError if that fails the gate."""
        return self._publish((), as_of, test, reread=False, **flags)

    def prepare(
        self, *sources: SourceNames, where: str | None = None, reread: bool = False
    ) -> Prepared:
        """Decode and redact logs into the lake's events."""
        _expect_some(sources)
        with self._reading(self.configuration(where=where), sources) as (workspace, found):
            return Prepared(prepare(workspace, found, reread=reread))

    def signals(self) -> Scored:
        """Score the sessions that are new, have changed, or were scored under other rules."""
        with self._open(self.configuration()) as workspace:
            return Scored(run_signals(workspace), workspace.config.signals.digest())

    def drop(self, *sources: SourceNames, batch: int | None = None) -> Dropped:
        """Remove sources, a batch, or that batch of those sources. Shared events stay."""
        names = path_names(sources)
        if not (names or batch):
            raise ConfigError("name a source to drop, or give --batch")
        with self._open(self.configuration()) as workspace:
            return drop(workspace, names, batch)

    def tidy(self) -> TidiedLake:
        """Compact the lake's small files, and remove those that no table uses."""
        with self._open(self.configuration()) as workspace:
            return TidiedLake(tidy(workspace))

    def compare(
        self, before: str | None = None, after: str | None = None, **flags: Unpack[BoardFlags]
    ) -> Comparison:
        """Show what moved between two runs, named by the start of their ids, or the last two."""
        with self._scored(self.configuration(**flags)) as workspace:
            return compare_runs(workspace, before, after)

    def selftest(
        self,
        *,
        metric: str = "success",
        trials: int = 200,
        effect: float = 0.05,
        as_of: When | None = None,
        **flags: Unpack[BoardFlags],
    ) -> SelfTest:
        """Measure the false-alarm rate and the smallest detectable NIR on the lake's sessions."""
        end = parse_as_of(as_of)
        with self._scored(self.configuration(**flags)) as workspace:
            return run_self_test(workspace, metric, trials=trials, planted=effect, as_of=end)

    def turns(self, *, as_of: When | None = None, **flags: Unpack[BoardFlags]) -> TurnRates:
        """Measure errors and corrections by how far into a session they came."""
        end = parse_as_of(as_of)
        with self._scored(self.configuration(**flags)) as workspace:
            return rates_by_turn(workspace, end)

    def _publish(
        self,
        sources: Sequence[SourceNames],
        as_of: When | None,
        test: tuple[str, str] | None,
        *,
        reread: bool,
        **flags: object,
    ) -> RunResult:
        end, config = parse_as_of(as_of), self.configuration(**flags)
        alerts = self._alerts(config)
        judge = judge_of_run(config.files) if sources else None
        self._import_while_java_starts("nirboard.pipeline.weekly")
        with self._reading(config, sources) as (workspace, found):
            from nirboard.pipeline.weekly import run_job

            result = run_job(
                workspace,
                found,
                alerts=alerts,
                as_of=end,
                test=test,
                reread=reread,
                judge=judge,
                show=self.show,
            )
        return result.checked()


def _expect_some(sources: Sequence[SourceNames]) -> None:
    if not path_names(sources):
        raise ConfigError("name at least one log file, folder or table")
