"""The excerpt of a shell command: the files that it writes go, and its syntax stays.

A full parser takes seconds on some malformed commands, so this reads only heredocs and quotes.
"""

import re
from collections.abc import Iterator

from nirboard.privacy.cutting import cut, is_long
from nirboard.privacy.digests import digest, digest_patch, is_patch
from nirboard.privacy.keys import Key
from nirboard.privacy.rules import ExcerptRules

_HEREDOC = re.compile(r"""(?<!<)<<-?[ \t]*+[\\'"]*+(?P<delimiter>[A-Za-z_][\w.-]*+)""")
_SEPARATOR = re.compile(r"&&|\|\||;|\$\(")
_COPIER = re.compile(r"(?<![\w.-])cat(?![\w.-])")
_REDIRECT = re.compile(r"(?<![2>])>[>|]?+[ \t]*+(?![&(]|/dev/(?:std|tty))\S")
_WRITER = re.compile(
    r"""(?:^|['"({]|\b(?:sudo|then|do)\s)\s*+(?:tee|sponge|dd|patch|apply_?patch|git\ apply)\b""",
    re.VERBOSE,
)
_TOKEN = re.compile(
    r"""
      \\. | (?<!\S)\#[^\n]*+ | \$'(?:[^'\\]|\\.)*+'?
    | '[^']*+'? | "(?:[^"\\]|\\.)*+"? | [\w+/=,.:%@-]++
    """,
    re.VERBOSE | re.DOTALL,
)
_HERE_STRING = re.compile(r"""(@['"]\r?\n)(.*?)(\r?\n['"]@|\Z)""", re.DOTALL)
_WINDOWS_WRITER = re.compile(
    r"(?i)\b(?:(?:set|add)-content|out-file|new-item|(?:write|append)all(?:text|lines)|apply_?patch)\b"
    r"""|\n['"]@ *>"""
)
_EXPANSION = re.compile(r"\$[({]|`")
_ESCAPE = re.compile(r"\\.", re.DOTALL)


def excerpt_command(command: str, key: Key, limits: ExcerptRules) -> str:
    if "<<" in command:
        command = "\n".join(_digest_heredocs(command.split("\n"), key))
    if "@" in command and _WINDOWS_WRITER.search(command):
        command = _HERE_STRING.sub(lambda m: m[1] + _digest_file(m[2], key) + m[3], command)
    if "*** Begin Patch" in command:
        command = _digest_quoted_patches(command, key)
    return _cut_literals(command, limits) if is_long(command, limits) else command


def _digest_heredocs(lines: list[str], key: Key) -> Iterator[str]:
    endings = [line.strip().rstrip("'\")") for line in lines]
    last_line_of = {ending: number for number, ending in enumerate(endings)}
    number = 0
    while number < len(lines):
        yield (line := lines[number])
        number += 1
        for delimiter, is_written in _heredocs(line):
            if last_line_of.get(delimiter, -1) >= number:
                end = endings.index(delimiter, number)
            elif is_written:  # the log was cut off within the file
                end = len(lines)
            else:  # most likely a shift, as in 1 << bits
                continue
            body = lines[number:end]
            yield from [_digest_file("\n".join(body), key)] if is_written and body else body
            yield from lines[end : end + 1]
            number = end + 1


def _heredocs(line: str) -> Iterator[tuple[str, bool]]:
    """Each delimiter on the line, and whether its body goes to a file."""
    if "<<" in line:
        for pipeline in _SEPARATOR.split(line):
            is_written = _writes_its_input(pipeline)
            for delimiter in _HEREDOC.findall(pipeline):
                yield delimiter, is_written


def _writes_its_input(pipeline: str) -> bool:
    """Follows the heredoc through any `cat`, to the first stage that does something with it."""
    stages = re.split(r"(?<!>)\|", pipeline)
    first = next((index for index, stage in enumerate(stages) if "<<" in stage), len(stages))
    for stage in stages[first:]:
        if _WRITER.search(stage):
            return True
        if not _COPIER.search(stage):
            return False
        if _REDIRECT.search(stage):
            return True
    return False


def _digest_file(body: str, key: Key) -> str:
    return digest_patch(body, key) if is_patch(body) else digest(body, key)


def _digest_quoted_patches(command: str, key: Key) -> str:
    def rewrite(token: str) -> str:
        is_quoted = token[0] in "'\"" and token.endswith(token[0]) and is_patch(token[1:])
        return token[0] + digest_patch(token[1:-1], key) + token[0] if is_quoted else token

    return _TOKEN.sub(lambda token: rewrite(token[0]), command)


def _cut_literals(command: str, limits: ExcerptRules) -> str:
    """Shortens long strings and words from within, up to the first heredoc."""
    heredoc = _HEREDOC.search(command)
    end = heredoc.start() if heredoc else len(command)
    return _TOKEN.sub(lambda token: _cut_literal(token[0], limits), command[:end]) + command[end:]


def _cut_literal(token: str, limits: ExcerptRules) -> str:
    if not is_long(token, limits) or is_patch(token[1:]):
        return token
    if token.startswith('"') and _EXPANSION.search(token):
        return token
    return cut(token, limits, whole=(escape.span() for escape in _ESCAPE.finditer(token)))
