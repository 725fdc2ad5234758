"""The commands that go back to a published run, and those that take things out of a lake."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

from nirboard.audit.evidence import Question, browse, explain, show_sessions
from nirboard.audit.findings import EvidenceReport
from nirboard.audit.page import check_page, write_evidence
from nirboard.audit.reproduce import Reproduction, reproduce
from nirboard.erase.upkeep import is_erasure_due
from nirboard.errors import ConfigError
from nirboard.flags import Names, PathName, several
from nirboard.home import InHome
from nirboard.pipeline.erasure import Forgotten, Redacted, forget, redact
from nirboard.pipeline.signals import run_signals
from nirboard.privacy.texts import Keep
from nirboard.project.base import ProjectBase
from nirboard.project.results import LoggedRun, Tracked
from nirboard.stats.board import ALL
from nirboard.tracking.outbox import Outbox
from nirboard.tracking.store import Store


class AuditCommands(ProjectBase):
    """What an auditor asks of a lake: evidence, reproduction and erasure."""

    def evidence(
        self,
        session: Names = (),
        *,
        signal: str | None = None,
        model: str | None = None,
        slice: str = ALL,  # noqa: A002 - the flag's name
        run: str | None = None,
        limit: int = 10,
        html: PathName | None = None,
    ) -> EvidenceReport:
        """Show the redacted sessions behind a `signal` or a metric, or whole sessions by id.

        With neither, write a page of tasks to browse, by default in the home's `evidence` folder.
        """
        config, named = self.configuration(), several(session)
        if named and (signal or model or slice != ALL):
            raise ConfigError("a session is shown whole; leave out --signal, --model and --slice")
        if not (named or signal or html):
            html = self._home / InHome.EVIDENCE / "tasks.html"
        if html:
            check_page(self._home, Path(html))
        with self._open(config) as workspace:
            if is_erasure_due(workspace):  # what is to go must go before any text is shown
                run_signals(workspace, rescore=False)
            asked = Question(subject=signal, model=model, slice=slice, run=run, limit=limit)
            if named:
                found = show_sessions(workspace, named, run)
            else:
                found = (explain if signal else browse)(workspace, asked)
            page = write_evidence(workspace.home, Path(html), found) if html else None
        return replace(found, page=page)

    def reproduce(self, run: str | None = None) -> Reproduction:
        """Make a run's board again from its events and its configuration, and compare the two."""
        with self._open(self.configuration()) as workspace:
            return reproduce(workspace, run)

    def track(self) -> Tracked:
        """Log to MLflow the runs that could not be logged when they were made."""
        config, home = self.configuration(), self._home.resolve()
        store, waiting = Store.of(config.settings.mlflow, home), Outbox(home).waiting()
        if waiting and self.config is None and store.is_unmade_in(home):
            raise ConfigError(
                f"{self.home} has no MLflow store of its own, so what waits is probably for a "
                "server; give the run's --config, or set MLFLOW_TRACKING_URI"
            )
        if home.is_dir() and not waiting:  # there is no need to start Spark
            return Tracked([])
        from nirboard.tracking.send import log_waiting

        with self._open(config) as workspace, workspace.step(f"Logging to {store.address}"):
            return Tracked([LoggedRun(*ids) for ids in log_waiting(workspace).items()])

    def forget(self, user: str | None = None, *, session: str | None = None) -> Forgotten:
        """Erase a user or a session for good, and keep later reads from bringing them back."""
        if (user is None) == (session is None):
            raise ConfigError("give either a USER_ID or --session ID")
        with self._open(self.configuration()) as workspace:
            return forget(workspace, user=user, session=session)

    def redact(self, *, keep: Keep = "full") -> Redacted:
        """Apply the configured redaction rules to stored events. Only `keep` cuts their text."""
        levels = [level for level in get_args(Keep) if level != "none"]
        if keep not in levels:
            raise ConfigError(f"--keep takes one of {', '.join(levels)}")
        with self._open(self.configuration()) as workspace:
            return redact(workspace, keep)
