"""The commands that take something out of a lake."""

from typing import Annotated

from typer import Argument, Option

from nirboard.cli import options as opt
from nirboard.cli.console import TerminalProgress, out, plain, print_json
from nirboard.errors import ConfigError, InputError


def forget(
    user: Annotated[
        str | None, Argument(metavar="[USER_ID]", help="As the logs spell it, or its pseudonym.")
    ] = None,
    session: Annotated[str | None, Option(metavar="ID", help="Erase one session instead.")] = None,
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Erase a user or a session for good, and keep later reads from bringing them back."""
    from nirboard.erase.forget import forget
    from nirboard.lake.workspace import open_workspace

    if (user is None) == (session is None):
        raise ConfigError("give either a USER_ID or --session ID")
    settings, progress = opt.configure(config, master=master), TerminalProgress()
    with open_workspace(home, settings, progress, create=False) as workspace:
        gone = forget(workspace, user=user, session=session)
    if not gone.events:
        raise InputError(f"the lake holds nothing of that {'session' if user is None else 'user'}")
    for page in gone.pages_elsewhere:
        progress.warn(f"{page} shows their text and lies outside the home; delete it yourself")
    pages = [str(page) for page in gone.pages_deleted]
    if as_json:
        print_json({"sessions": gone.sessions, "events": gone.events, "pages_deleted": pages})
    else:
        lines = [f"Erased {gone.events:,} events in {gone.sessions:,} sessions."]
        out.print(plain("\n".join(lines + [f"Deleted {page}" for page in pages])), soft_wrap=True)


def redact(
    home: opt.Home = opt.DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Apply the configured redaction rules to the events that are already stored."""
    from nirboard.erase.redact import redact_stored
    from nirboard.lake.workspace import open_workspace

    settings = opt.configure(config, master=master)
    with open_workspace(home, settings, TerminalProgress(), create=False) as workspace:
        events = redact_stored(workspace)
    if as_json:
        print_json({"events": events, "redaction": settings.redaction.digest()})
    else:
        out.print(f"Redacted {events:,} stored events again, and removed their old files.")
