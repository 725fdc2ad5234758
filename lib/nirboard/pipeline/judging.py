"""The judge's stage: turns are labelled and scored again, and then a sample of tasks is judged."""

from contextlib import closing
from datetime import datetime

from nirboard.lake.workspace import Workspace
from nirboard.pipeline.signals import update_signals
from nirboard.review.corpus import Corpus
from nirboard.review.judge.endpoint import Endpoint
from nirboard.review.judge.sitting import Judged, Sitting
from nirboard.review.settings import ReviewSettings


def run_judge(
    workspace: Workspace, settings: ReviewSettings, as_of: datetime | None, *, dry_run: bool = False
) -> Judged:
    """Have the judge label the turns and tasks that are waiting. A dry run only counts them."""
    with closing(Endpoint(settings.judge)) as endpoint:
        sitting = Sitting(settings, endpoint, as_of=as_of, dry_run=dry_run)
        # An objection never opens a task, so the turns' labels decide where tasks are cut.
        if sitting.label_turns(Corpus(workspace, settings)):
            update_signals(workspace)
        sitting.label_tasks(Corpus(workspace, settings))
    return sitting.result()


def judge_in_run(
    workspace: Workspace, settings: ReviewSettings | None, as_of: datetime | None
) -> None:
    """Call the judge if there is one. If it fails, the board goes ahead on the labels so far."""
    if settings is None:
        return
    judged = run_judge(workspace, settings, as_of)
    workspace.progress.note(f"{judged.account.labelled:,} turns and tasks model-labelled")
    if failure := judged.account.failure:
        workspace.progress.warn(f"The judge stopped: {failure}. The next run asks again.")
