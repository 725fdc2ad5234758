"""Tells the messages that are about a command from those that it merely displays."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from nirboard.signals.patterns import utf8
from nirboard.signals.shell.lookups import asker_of
from nirboard.signals.shell.manual import ErrorMessage, Manual
from nirboard.signals.shell.result import ShellResult
from nirboard.signals.shell.script import SHELLS, Script, Step

_SPOKEN = re.compile(r"(?:\S*/)?-?(?P<speaker>[\w.+()-]+) ?: ?(?:(?:line )?\d+: )?(?P<says>.*)")
_NAME = re.compile(r"[\w*][\w.*+-]*")
_FOLDERS = re.compile(r"(?<![\w.*+-])[\w.*+-]*/(?=[\w.*])")
_SEARCHERS = frozenset({"grep", "rg", "ugrep"})  # hooks and aliases put one in another's place
# Alone, `ls FOLDER` asks for what is in it, as `cat` does of a file, and takes it to exist.
_BARE_LISTING = re.compile(r"ls(?: -[^\sd]+)* (?:\S*/)?[\w-]+/?")
_NOT_FOUND = re.compile(
    r".*command not found: (\S+)"
    r"|(?:^|\s)['‘]?([^\s:'’]+)['’]?[:：] ?(?:command not|not found|未找到)"
    r"|'([^\s']+)' is not recognized as"
    r"|['‘`]?([^\s:'’`]+)['’`]?: No such file|Failed to spawn: `([^\s`]+)`"
)


class FailureEvidence:
    """Everything is worked out on demand, as most results are settled by their first question."""

    def __init__(
        self, result: ShellResult, messages: Sequence[ErrorMessage], manual: Manual
    ) -> None:
        self.result = result
        self.messages = messages
        self._manual = manual

    @cached_property
    def script(self) -> Script:
        return self._manual.parser.parse(self.result.command)

    @cached_property
    def shows_content(self) -> bool:
        """Whether the output may hold a file or a log, and so any words at all."""
        return any("reader" in s.roles and "<<" not in s.words for s in self.script.sources)

    @property
    def unproven(self) -> Sequence[Step]:
        """The steps that the exit code does not show to have gone well."""
        return self.script.masked if self.result.exit_code == 0 else self.script.steps

    @cached_property
    def own(self) -> list[ErrorMessage]:
        """What the shell, or a program in the command, said under its own name."""
        return [message for message in self.messages if self._is_own(message)]

    @property
    def verdicts(self) -> list[ErrorMessage]:
        return [m for m in self.messages if m.rule in self._manual.options.verdicts]

    @property
    def ends_badly(self) -> bool:
        """Whether the output closes on an error, and not on word that all went well after it."""
        options = self._manual.options
        printed = self.result.output.rstrip().split("\n")[-options.closing_lines :]
        lines = [line for line in printed if not self._is_trailer(line.strip())]
        if not lines or self._manual.went_well.found_in(utf8(lines[-1])):
            return False
        return any(
            message.line in lines if message.rule in options.alarms else message.line == lines[-1]
            for message in self.messages
            if message.rule not in options.verdicts
        )

    @property
    def serves(self) -> bool:
        """Whether the output is a server's, and not that of a test which starts one."""
        announced = self._manual.serving.found_in(utf8(self.result.output))
        return announced and not self.script.any_step("check")

    @cached_property
    def utility_spoke(self) -> bool:
        """Whether a standard utility had something to say, known to a rule or not."""
        utilities = {step.program for step in self.script.steps if "utility" in step.roles}
        lines = [self.result.output.rstrip().rpartition("\n")[2], *(m.line for m in self.own)]
        return any(line.startswith(f"{name}: ") for line in lines for name in utilities)

    @cached_property
    def answers(self) -> dict[str, Step]:
        """The lines which only answer that something does not exist, and the step that asked."""
        if _BARE_LISTING.fullmatch(self.result.command):
            return {}
        askers = ((m.line, asker_of(m, self.script.steps)) for m in self.messages)
        return {line: step for line, step in askers if step}

    def without_answers(self) -> "FailureEvidence":
        lines = (line for line in self.result.output.split("\n") if line not in self.answers)
        messages = [message for message in self.messages if message.line not in self.answers]
        rest = FailureEvidence(
            replace(self.result, output="\n".join(lines)), messages, self._manual
        )
        rest.script = self.script
        return rest

    @property
    def was_rewritten(self) -> bool:
        """Whether a wrapper or hook of the team's may have run something else than was written."""
        imposed, steps = self._manual.options.imposed_wrappers, self.script.steps
        if any(not imposed.isdisjoint((step.program, *step.wrappers)) for step in steps):
            return True
        speakers = {line.partition(": ")[0] for line in self.result.output.split("\n")}
        strangers = (speakers & _SEARCHERS) - self._names
        return bool(strangers) and not _SEARCHERS.isdisjoint(self._programs)

    def program_behind(self, message: ErrorMessage | None) -> str | None:
        """The program that a failure is about, if it is a known one and so no text of the log."""
        if message and message.rule == "missing_program":
            suspects = [self.absent_program(message)]
        else:
            speaker = message.line.partition(":")[0] if message else None
            steps = sorted(self.script.sources, key=lambda step: "check" not in step.roles)
            suspects = [speaker] if speaker in self._programs else []
            suspects += [step.program for step in steps if "inert" not in step.roles]
        return suspects[0] if suspects and suspects[0] in self._manual.programs else None

    def concerns_command(self, message: ErrorMessage) -> bool:
        """A missing file is the command's mistake only if the command named it."""
        if message.rule not in self._manual.options.must_name_argument:
            return True
        spoken = _SPOKEN.match(message.line)
        return self._names_argument(spoken["says"] if spoken else message.line)

    def absent_program(self, message: ErrorMessage) -> str | None:
        """The program that was not found, if it was the command that asked for it."""
        if not (match := _NOT_FOUND.search(message.line)):
            return None
        name = next(filter(None, match.groups()))
        runs_output = "`" in self.result.command and not self.script.any_step("check")
        return name if name in self._programs or runs_output else None

    def is_quotation(self, program: str) -> bool:
        """Whether a word stood in backticks inside a string, where the shell ran it by accident."""
        opening = f"`{program}"
        words = (word for step in self.script.steps for word in step.words[1:])
        return not self._manual.knows(program) and any(word.find(opening) > 0 for word in words)

    def tolerates(self, message: ErrorMessage) -> bool:
        """`ls x || echo none` asks a question, and the message is its answer."""
        return any(
            message.line.startswith(f"{step.program}: ")
            and message.rule in ("bad_path", *self._manual.options.alarms)
            and "probe" in step.roles
            and step.then == "||"
            and fallback.program not in ("true", ":")
            for step, fallback in pairwise(self.script.steps)
        )

    def _is_trailer(self, line: str) -> bool:
        """What a later step adds after an error: an echo, a count or a status."""
        return line in self.result.command or line.isdigit()

    def _is_own(self, message: ErrorMessage) -> bool:
        if not (spoken := _SPOKEN.match(message.line)):
            return False
        speaker = spoken["speaker"]
        if speaker in SHELLS or speaker == "(eval)":
            if message.rule == "missing_program":
                return self.absent_program(message) is not None
            return self._names_argument(spoken["says"])
        if speaker in ("fatal", "error"):  # how git signs its messages
            opener = next((s.program for s in self.script.steps if "inert" not in s.roles), None)
            return opener == "git" and self.result.output.startswith(message.line)
        if speaker not in self._programs and speaker.lower() not in self._programs:
            return False
        # A build tool relays the errors of others, and a log may quote any program.
        relayed = self.shows_content or self.script.any_step("check")
        return not relayed or self.concerns_command(message)

    def _names_argument(self, text: str) -> bool:
        names = (name.rstrip(".") for name in _NAME.findall(_FOLDERS.sub("", text)))
        return any(name in self._names and not name.isdigit() for name in names)

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(_NAME.findall(self.result.command))

    @cached_property
    def _programs(self) -> frozenset[str]:
        steps = self.script.steps
        run = [name for step in steps for name in (step.program, *step.wrappers)]
        run += [name for step in steps for flag, name in pairwise(step.words) if flag == "-exec"]
        return frozenset(run)
