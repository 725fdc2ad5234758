"""`nirboard outcomes`: rows that say what became of the work, from a git repository."""

import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nirboard.cli.console import TerminalProgress, out
from nirboard.errors import ConfigError
from nirboard.home import write_whole


def outcomes(
    repository: Annotated[Path, Argument(help="A git repository on this machine.")],
    output: Annotated[
        Path | None, Option(help="The JSON Lines file to write. Default: standard output.")
    ] = None,
    branch: Annotated[
        str | None,
        Option(help="The branch that work is merged into. Default: origin's, main or master."),
    ] = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="Leave out what happened before this.")
    ] = None,
) -> None:
    """Write which commits and pull requests were merged or reverted, to read beside the logs."""
    from nirboard.local.repository import Repository

    rows = Repository(repository).outcomes(branch, _date(since))
    lines = "".join(f"{json.dumps(row)}\n" for row in rows)
    if output:
        write_whole(output, lines)
    else:
        out.file.write(lines)
    counts = Counter(row["status"] for row in rows)
    TerminalProgress().note(f"{counts['merged']:,} merged, {counts['reverted']:,} reverted")


def _date(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text) if text else None
    except ValueError:
        raise ConfigError("--since takes a date such as 2026-03-02") from None
    return moment and moment.replace(tzinfo=moment.tzinfo or UTC)
