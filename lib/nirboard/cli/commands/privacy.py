"""The commands that take something out of a lake."""

from typing import Annotated

from typer import Argument, Option

from nirboard.cli import options as opt
from nirboard.cli.console import out, plain, print_json
from nirboard.cli.finish import project_at
from nirboard.home import DEFAULT_HOME


def forget(
    user: Annotated[
        str | None, Argument(metavar="[USER_ID]", help="As the logs spell it, or its pseudonym.")
    ] = None,
    session: Annotated[str | None, Option(metavar="ID", help="Erase one session instead.")] = None,
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Erase a user or a session for good, and keep later reads from bringing them back."""
    gone = project_at(home, config, master).forget(user, session=session)
    if as_json:
        print_json(gone.to_dict())
        return
    out.print(f"Erased {gone.events:,} events in {gone.sessions:,} sessions.")
    for page in gone.pages_deleted:
        out.print(plain(f"Deleted {page}"), soft_wrap=True)


def redact(
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Apply the configured redaction rules to the events that are already stored."""
    redacted = project_at(home, config, master).redact()
    if as_json:
        print_json(redacted.to_dict())
    else:
        out.print(f"Redacted {redacted.events:,} stored events again, and removed their old files.")
