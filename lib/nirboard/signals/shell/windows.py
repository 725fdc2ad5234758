"""PowerShell and cmd: how to tell their commands from a POSIX shell's, and split them up."""

import base64
import re
from collections.abc import Iterator, Sequence

_QUOTED = r"""@'.*?(?:\n'@|\Z)|@".*?(?:\n"@|\Z)|'[^']*+'?|"(?:[^"`]|`.)*+"?"""
_QUOTATION = re.compile(_QUOTED, re.DOTALL)
_SPELLING = re.compile(
    r"""
      (?:^|[;|&({=])[ \t]*+
      (?: (?:Add|Clear|Copy|ForEach|Format|Get|Invoke|Move|New|Out|Remove|Select|Set|Start|Stop
            |Test|Where|Write)-[A-Za-z]+(?![^\s;|)])
        | (?i:remove-item|get-childitem|iex\b)
        | (?i:(?:del|erase|rd|rmdir)\ (?:[^\s;|&]+\ +){0,8}/[sqf]\b) )
    | (?<!\S)(?:[A-Za-z]:\\|\.\.?\\\w|-Recurse\b) | \$env: | %\w+%\\
    """,
    re.VERBOSE | re.MULTILINE,
)
_TOKEN = re.compile(
    rf"""
      (?P<skipped>[`^]\r?\n | \#[^\n]*+ | [\d*]?>>?[ ]*+(?:&\d|[^\s;|&)}}]++) | ,)
    | (?P<joint>&&|\|\||[|;&\n(){{}}])
    | (?P<word>(?:{_QUOTED}|`[^\r\n]|\$\{{[^{{}}]*+\}}|[^\s|;&(){{}},'"`>])++)
    """,
    re.VERBOSE | re.DOTALL,
)
_EVALUATED = re.compile(r"\b(?:iex|invoke-expression) *\(+([^()\n]*+)\)", re.IGNORECASE)
_ASSIGNED = re.compile(r"\$[\w:]+=")
_KEYWORDS = frozenset({"if", "else", "elseif", "foreach", "try", "catch", "finally", "@", "$"})
_POWERSHELLS = ("powershell", "pwsh")


def is_windows_command(command: str) -> bool:
    """Whether a command has a cmdlet, a switch or a path that only Windows shells use."""
    before_heredoc = command.partition("<<")[0]
    return _SPELLING.search(_QUOTATION.sub("''", before_heredoc)) is not None


def statements(command: str) -> Iterator[tuple[list[str], str]]:
    """Yield each statement's words, with its program in lower case, and the joint that follows.

    Blocks and brackets are flattened, so a statement counts wherever it stands.
    """
    words: list[str] = []
    for token in _TOKEN.finditer(_EVALUATED.sub(r"\1 | iex", command) + "\n"):
        if word := token["word"]:
            words.append(_QUOTATION.sub(lambda quoted: quoted[0].strip("@")[1:-1], word))
        elif joint := token["joint"]:
            if words := _invocation(words):
                yield words, joint if joint in ("|", "&&", "||") else ";"
            words = []


def _invocation(words: list[str]) -> list[str]:
    """Drop the variable that a statement assigns to, and a statement that runs no program."""
    if words[1:2] == ["="]:
        words = words[2:]
    program = _ASSIGNED.sub("", words[0], count=1).lower() if words else ""
    if not program or program in _KEYWORDS or program.startswith(("$", "-", "[")):
        return []
    return [program, *words[1:]]


def windows_body(words: Sequence[str]) -> str | None:
    """Return the command that a call of PowerShell or cmd is told to run."""
    program, flags = words[0].lower(), [word.lower() for word in words]
    if program not in (*_POWERSHELLS, "cmd"):
        return None
    for place, flag in enumerate(flags[:-1]):
        rest = words[place + 1 :]
        if flag in ("/c", "//c", "/k", "-c", "-command"):
            return rest[0] if len(rest) == 1 else " ".join(map(_requoted, rest))
        if flag in ("-e", "-ec", "-enc", "-encodedcommand"):
            return _decoded(rest[0])
    return words[1] if len(words) == 2 and " " in words[1] else None


def _requoted(word: str) -> str:
    return f"'{word}'" if " " in word else word


def _decoded(text: str) -> str | None:
    try:
        return base64.b64decode(text).decode("utf-16-le")
    except ValueError:
        return None
