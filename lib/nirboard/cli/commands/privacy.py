"""The commands that take something out of a lake."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Option

from nirboard.cli import options as opt
from nirboard.cli.console import out, plain, print_json
from nirboard.cli.finish import project_at
from nirboard.home import DEFAULT_HOME

if TYPE_CHECKING:
    from nirboard.privacy.texts import Keep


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
    erased = f"Erased {gone.events:,} events in {gone.sessions:,} sessions."
    out.print(
        erased if gone.events else "No event of theirs was left, and the erasure is finished."
    )
    _print_deleted(gone.pages_deleted)


def redact(
    keep: Annotated[
        str,
        Option(metavar="LEVEL", help="Also cut the stored text for good: excerpts or essentials."),
    ] = "full",
    home: opt.Home = DEFAULT_HOME,
    config: opt.Config = None,
    master: opt.Master = None,
    as_json: opt.Json = False,
) -> None:
    """Apply the configured redaction rules to the events that are already stored."""
    redacted = project_at(home, config, master).redact(keep=cast("Keep", keep))
    if as_json:
        print_json(redacted.to_dict())
        return
    out.print(f"Redacted {redacted.events:,} stored events again; {redacted.changed:,} changed.")
    _print_deleted(redacted.pages_deleted)


def _print_deleted(pages: list[Path]) -> None:
    for page in pages:
        out.print(plain(f"Deleted {page}"), soft_wrap=True)
