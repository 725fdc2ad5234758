"""The commands that try a new model: its trial's size, its canary, and replays."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from nirboard.canary.bounds import Watch
from nirboard.canary.power import Forecast, forecast
from nirboard.canary.result import CanaryResult
from nirboard.errors import ConfigError
from nirboard.experiment import clock
from nirboard.flags import (
    CanaryFlags,
    Names,
    PathName,
    When,
    given,
    parse_as_of,
    parse_since,
    several,
)
from nirboard.project.base import ProjectBase, SourceNames
from nirboard.replay.plan import Request
from nirboard.replay.settings import REPLAY_FILE, ReplaySettings
from nirboard.replay.shadow import LiveSample
from nirboard.replay.tasks import read_suite

if TYPE_CHECKING:
    from nirboard.replay.run import Replayed


class ExperimentCommands(ProjectBase):
    """Trials of one model against another, on live traffic or on the same tasks."""

    def power(
        self,
        *sources: SourceNames,
        incumbent: str | None = None,
        share: float = 0.5,
        where: str | None = None,
        as_of: When | None = None,
        **flags: Unpack[CanaryFlags],
    ) -> Forecast:
        """Say how many sessions and days a canary needs, from the variance of the lake's own."""
        from nirboard.pipeline.leaderboard import read_and_check

        if not 0 < share < 1:
            raise ConfigError(f"share is {share}; give the candidate's part, such as 0.05")
        end, config = parse_as_of(as_of), self.configuration(where=where, **flags)
        Watch.all_of(config.settings.canary, config.metrics)
        with self._reading(config, sources) as (workspace, found):
            read_and_check(workspace, found, rescore=False)
            return forecast(workspace, share=share, incumbent=incumbent, as_of=end)

    def canary(
        self,
        *sources: SourceNames,
        candidate: str,
        incumbent: str,
        apply: bool = False,
        where: str | None = None,
        since: When | None = None,
        as_of: When | None = None,
        **flags: Unpack[CanaryFlags],
    ) -> CanaryResult:
        """Decide to promote, continue or roll back a new model. `apply` changes the allocation."""
        from nirboard.pipeline.canary import plan_canary, run_canary

        start, end = parse_since(since), parse_as_of(as_of)
        config = self.configuration(where=where, **flags)
        plan_canary(config, candidate, incumbent, as_of=end or clock.now(), apply=apply)
        with self._reading(config, sources) as (workspace, found):
            return run_canary(
                workspace,
                found,
                candidate=candidate,
                incumbent=incumbent,
                as_of=end,
                since=start,
                apply=apply,
            )

    def replay(
        self,
        runner: Sequence[str],
        *,
        model: Names,
        suite: PathName | None = None,
        sample: int | None = None,
        repeats: int | None = None,
        parallel: int | None = None,
        timeout: float | None = None,
        seed: int | None = None,
        name: str = "",
        keep_raw: PathName | None = None,
        dry_run: bool = False,
        window: str | None = None,
        as_of: When | None = None,
    ) -> "Replayed":
        """Run a `suite`, or a `sample` of live messages, on each model, and publish a board."""
        from nirboard.replay.run import Replay

        if (suite is None) == (sample is None):
            raise ConfigError("give either --suite FILE or --sample N")
        if suite and (window or as_of):
            raise ConfigError("--window and --as-of say which live sessions --sample draws from")
        config = self.configuration(window=window)
        flags = given(repeats=repeats, parallel=parallel, seed=seed, limits=given(seconds=timeout))
        request = Request(
            track="benchmark" if suite else "shadow",
            models=several(model),
            runner=several(runner),
            settings=config.files.load(ReplaySettings, REPLAY_FILE, flags),
            name=name,
        )
        replayed = Replay(
            home=self._home,
            config=config,
            alerts=self._alerts(config),
            request=request,
            tasks=read_suite(Path(suite)) if suite else LiveSample(sample or 0, parse_as_of(as_of)),
            raw_folder=None if keep_raw is None else Path(keep_raw),
            spark=self.spark,
            progress=self.progress,
        ).run(dry=dry_run)
        if replayed.result:
            replayed.result.checked()
        return replayed
