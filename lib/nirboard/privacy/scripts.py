"""The excerpt of a script from which a model calls its tools, as in Codex's code mode."""

import re
from typing import Final

from nirboard.privacy.digests import digest
from nirboard.privacy.keys import Key
from nirboard.privacy.marks import DIGEST

_TOOL: Final = re.compile(r"\btools\.\w{1,128}")
_EXCERPT: Final = re.compile(rf"(?:tools\.\w+ )*+{DIGEST}")
_MOST_TOOLS: Final = 32


def is_script(tool: str | None, arguments: str) -> bool:
    """Whether a call's arguments are a program, and not a structure or a shell command."""
    return tool in ("exec", "js_repl") and (
        not arguments.startswith('{"') or _TOOL.search(arguments) is not None
    )


def excerpt_script(script: str, key: Key) -> str:
    """Keep the names of the tools that it calls, and a digest. Any string in it may be a file."""
    if _EXCERPT.fullmatch(script):
        return script
    tools = list(dict.fromkeys(_TOOL.findall(script)))[:_MOST_TOOLS]
    return " ".join([*tools, digest(script, key)])
