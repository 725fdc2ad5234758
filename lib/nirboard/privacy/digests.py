"""Code as keyed digests: equal code stays equal, and none of it can be read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nirboard.privacy.keys import Key
from nirboard.privacy.marks import DIGEST, digest_mark, utf8

_DIGEST = re.compile(DIGEST)
_DIGEST_LINES = re.compile(rf"(?:{DIGEST})?+(?:\n(?:{DIGEST})?+)*+")
_PATCH_START = re.compile(r"\s*+(?:\*\*\* Begin Patch|diff --git |--- .*+\n\+\+\+ )")
_PATCH_HEADER = re.compile(
    r"""
      \*\*\*\ (?:(?:Begin|End)\ Patch|End\ of\ File|(?:(?:Add|Update|Delete)\ File|Move\ to):.*)
    | diff\ --git\ .* | (?:---|\+\+\+)\ (?:[ab]/.*|\S*[./]\S*)
    | (?:<{7}\ SEARCH|={7}|>{7}\ REPLACE)
    """,
    re.VERBOSE,
)
_HUNK_HEADER = re.compile(r"@@(?: -[0-9,]+ \+[0-9,]+ @@)?")
_FENCE_OPENING = re.compile(
    r"""
      ^[ \t>]*+(?P<alone>`{3,}+)[^`\n]*+\n
    | ^[ ]{0,3}(?P<tildes>~{3,4})[\w+#-]*+[ \t\r]*+\n
    | ^(?:[^`\n]++|`{1,2}+(?!`))++(?P<after_prose>`{3,}+)[\w+#-]*+[ \t\r]*+\n
    """,
    re.VERBOSE | re.MULTILINE,
)


class Fence(NamedTuple):
    """Where a fenced block and the code within it begin and end."""

    start: int
    code_start: int
    code_end: int
    end: int


def digest(code: str, key: Key) -> str:
    """Blank text and digests stay as they are, whichever key made them."""
    if not code or code.isspace() or is_digest(code):
        return code
    return digest_mark(key.digest64(utf8(code)))


def is_digest(text: str) -> bool:
    return _DIGEST.fullmatch(text) is not None


def digest_lines(code: str, key: Key) -> str:
    """One digest a line, so that an edit which undoes another can be seen."""
    if _DIGEST_LINES.fullmatch(code):
        return code
    return "\n".join([digest(line.removesuffix("\r"), key).strip() for line in code.split("\n")])


def is_patch(text: str) -> bool:
    return _PATCH_START.match(text) is not None


def digest_patch(patch: str, key: Key) -> str:
    """File names and each line's sign stay. A line has the digest that it has in an edit."""
    return "\n".join(_digest_patch_line(line.rstrip("\r"), key) for line in patch.split("\n"))


def _digest_patch_line(line: str, key: Key) -> str:
    if _PATCH_HEADER.fullmatch(line):
        return line
    if hunk := _HUNK_HEADER.match(line):
        return hunk[0]
    sign = line[0] if line.startswith(("+", "-", " ")) else ""
    return sign + digest(line[len(sign) :], key)


def fences(text: str) -> Iterator[Fence]:
    """Markdown's fenced blocks, also as people type them: opened or closed within a line."""
    position = 0
    while opening := _FENCE_OPENING.search(text, position):
        run = opening["alone"] or opening["tildes"] or opening["after_prose"]
        closing = _fence_closing(run).search(text, opening.end() - 1)
        code_end, position = closing.span() if closing else (len(text), len(text))
        yield Fence(opening.start(), opening.end(), max(code_end, opening.end()), position)


def _fence_closing(opening: str) -> re.Pattern[str]:
    character = opening[0]
    run = f"{character}{{{len(opening)},}}+"
    return re.compile(rf"(?m)\r?\n[ \t>]*+{run}(?!\w)|(?<!{character}){run}(?=[ \t\r]*+$)")


def digest_fences(text: str, key: Key) -> str:
    if "```" not in text and "~~~" not in text:
        return text
    pieces: list[str] = []
    done = 0
    for fence in fences(text):
        code = text[fence.code_start : fence.code_end]
        pieces += text[done : fence.code_start], digest(code, key)
        done = fence.code_end
    return "".join((*pieces, text[done:]))
