"""Writes docs/reference/commands.md from the commands' own help: make docs"""

import html
import re
from pathlib import Path

import typer
from typer.cli import get_docs_for_click

from nirboard.cli.app import app

PAGE = Path(__file__).parent / "reference" / "commands.md"
OPENING = """\
# Commands

`make docs` generates this page from `nirboard COMMAND --help`, so do not edit it.
[The weekly job](../guides/running.md) lists the exit codes.

"""


def render() -> str:
    """Typer's Markdown for every command, without the lines that say nothing."""
    command = typer.main.get_command(app)
    page = get_docs_for_click(obj=command, ctx=typer.Context(command), name="nirboard")
    page = page[page.index("## `nirboard ") :]
    page = re.sub(r"(?m)^\* `--help`.*\n|^\*\*(Usage|Arguments|Options)\*\*:\n\n", "", page)
    return OPENING + html.unescape(page).strip() + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
