"""The essentials of a tool's result: the lines that signals and evidence need, and digests."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Final

from nirboard.config import ConfigFiles
from nirboard.events import Event
from nirboard.privacy.arguments import serialise
from nirboard.privacy.digests import digest
from nirboard.privacy.excerpts import is_file_read
from nirboard.privacy.keys import Key
from nirboard.privacy.marks import DIGEST, utf8
from nirboard.privacy.redactor import without_terminal_codes
from nirboard.privacy.rules import RedactionRules, compile_pattern
from nirboard.signals import Specification
from nirboard.signals.detectors.tool_error import ToolErrorOptions
from nirboard.signals.patterns import Pattern
from nirboard.signals.shell.manual import Manual
from nirboard.signals.shell.result import read_result
from nirboard.signals.specification import SignalSpec

_DIGESTS = re.compile(rf"\s*+(?:{DIGEST}\s*+)*+")
#: A longer line that holds an id or a total is data, such as JSON, so only the match is kept.
_LONGEST_LINE: Final = 300


def is_result(event: Event) -> bool:
    """Whether an event's text is a tool's output. A late exit code brings one on a `meta` event."""
    return event.kind == "tool_result" or (event.kind == "meta" and event.call_id is not None)


class Essentials:
    """Chooses lines by the very patterns that detectors use, so that a team's own rules count too.

    Choosing twice changes nothing, under any key.
    """

    def __init__(
        self, key: Key, rules: RedactionRules, specification: Specification | None = None
    ) -> None:
        specification = specification or _shipped()
        self._key, self._limits = key, rules.excerpts
        self._manual = Manual(_signal("shell_error", specification))
        shell = self._manual.options
        utilities = [f"^(?:{names}): " for names in shell.roles.get("utility", ())]
        self._status = Pattern([*shell.serving, *utilities])
        tool = ToolErrorOptions.model_validate(_signal("tool_error", specification).options)
        self._announced, self._opening = Pattern(tool.announced), tool.characters
        self._refusal = Pattern(specification.language.refusal)
        self._refusal_length = specification.language.turn_characters
        patterns = map(rules.expand, rules.excerpts.result_lines.values())
        wanted = "|".join(f"(?:{pattern})" for pattern in patterns)
        self._wanted = compile_pattern(f"(?m){wanted}") if wanted else None

    def of(self, result: Event) -> str:
        """Return the essentials of a redacted result's text."""
        text = result.text or ""
        if _DIGESTS.fullmatch(text):
            return text
        output, wrap, failed = _unwrapped(result)
        lines = output.split("\n")
        kept = self._kept(result, output, lines, failed=failed)
        return wrap("\n".join(self._with_digests(lines, kept)))

    def digest_if_unneeded(self, result: Event) -> str | None:
        """Return a raw result's essentials if they have none of its output, which is then unread.

        A line that is kept must be redacted among the others, which may show it to be a secret.
        """
        if result.kind == "tool_result" and is_file_read(result, self._limits):
            return digest(result.text or "", self._key)
        output, wrap, failed = _unwrapped(result)
        if failed or self._kept(result, output, output.split("\n"), failed=failed):
            return None
        return wrap(digest(output, self._key))

    def _kept(
        self, result: Event, output: str, lines: list[str], *, failed: bool
    ) -> dict[int, str]:
        """The lines to keep, by their number. A failure keeps both ends, where its cause stands."""
        data = utf8(output)
        messages = {
            line for message in self._manual.messages(data) for line in message.line.split("\n")
        }
        kept = dict(self._ids_and_totals(data, lines))
        numbers = {number for number, _ in _matches(self._status.spans(data), data)}
        if messages:
            numbers.update(number for number, line in enumerate(lines) if line in messages)
        end = output.rstrip().count("\n") + 1
        closing = range(max(0, end - self._manual.options.closing_lines), end)
        # What follows an error says whether it was handled.
        first = next((number for number in closing if failed or lines[number] in messages), end)
        numbers.update(range(first, end))
        if opening := self._opening_of(result, data, failed=failed):
            numbers.update(range(output.count("\n", 0, opening) + 1))
        return kept | {number: lines[number] for number in numbers}

    def _opening_of(self, result: Event, output: bytes, *, failed: bool) -> int:
        """How many characters at the start are read as an error, or as a person's refusal."""
        start = output[: 4 * self._refusal_length]
        if result.is_error is not False and self._refusal.found_in(start):
            return self._refusal_length
        has_no_status = result.is_error is None and result.exit_code is None
        is_announced = has_no_status and self._announced.found_in(start)
        return self._opening if failed or is_announced else 0

    def _ids_and_totals(self, data: bytes, lines: list[str]) -> Iterator[tuple[int, str]]:
        spans = (match.span() for match in self._wanted.finditer(data)) if self._wanted else ()
        for number, found in groupby(_matches(iter(spans), data), key=lambda match: match[0]):
            is_short = len(lines[number]) <= _LONGEST_LINE
            yield number, lines[number] if is_short else " ".join(words for _, words in found)

    def _with_digests(self, lines: list[str], kept: dict[int, str]) -> Iterator[str]:
        end = "\n".join(lines).rstrip().count("\n") + 1
        for is_kept, run in groupby(range(len(lines)), key=kept.__contains__):
            numbers = list(run)
            if is_kept:
                yield from (kept[number] for number in numbers)
            elif _DIGESTS.fullmatch(rest := "\n".join(lines[numbers[0] : numbers[-1] + 1])):
                yield rest
            else:
                # An error counts for more among the closing lines, so it must not move into them.
                closing = self._manual.options.closing_lines
                is_closing = numbers[0] > 0 and numbers[-1] >= end - closing
                if is_closing:
                    yield from [""] * min(min(numbers[-1], end - 1) - numbers[0], closing)
                yield digest(rest, self._key)


def _unwrapped(result: Event) -> tuple[str, Callable[[str], str], bool]:
    """A result's output, how to put it back in its harness's wrapping, and whether it failed."""
    text = without_terminal_codes(result.text or "").replace("\r\n", "\n")
    shell = read_result("", result if text == result.text else replace(result, text=text))
    failed = bool(shell.exit_code or shell.is_error)
    if text.startswith("{") and shell.output != text:
        status = {"metadata": {"exit_code": shell.exit_code}}
        return shell.output, lambda output: serialise({"output": output} | status), failed
    start = (
        len(text) - len(shell.output) if text.endswith(shell.output) else text.find(shell.output)
    )
    before, after = text[:start], text[start + len(shell.output) :]
    return shell.output, lambda output: _joined(before + output, after), failed


def _joined(text: str, footer: str) -> str:
    """A footer is only known as one at the start of a line."""
    return f"{text}\n{footer}" if footer and not text.endswith("\n") else text + footer


def _matches(spans: Iterator[tuple[int, int]], data: bytes) -> Iterator[tuple[int, str]]:
    """Each line of each match, with its number."""
    number = done = 0
    for start, end in spans:
        number, done = number + data.count(b"\n", done, start), start
        yield from enumerate(data[start:end].decode(errors="replace").split("\n"), number)


def _signal(name: str, specification: Specification) -> SignalSpec:
    """A team that has turned a signal off may turn it on again, so its lines are still kept."""
    return specification.signals.get(name) or _shipped().signals[name]


@cache
def _shipped() -> Specification:
    return ConfigFiles().load(Specification, "signals.yaml")
