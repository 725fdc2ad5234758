"""Whether a shell command really failed, whatever its exit code, and whose doing that was."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from nirboard.signals.detector import Finding, Moment
from nirboard.signals.language.turn import Language
from nirboard.signals.patterns import utf8
from nirboard.signals.shell.evidence import FailureEvidence
from nirboard.signals.shell.manual import ErrorMessage, Manual, Reason
from nirboard.signals.shell.script import Step
from nirboard.signals.shell.shapes import shape_of
from nirboard.signals.specification import SignalSpec

# A shell reports a signal as 128 plus its number, and Python's subprocess as its negative.
_STOPPED: dict[int | None, Reason] = {
    130: "interrupted",
    -2: "interrupted",
    137: "killed",
    -9: "killed",
    143: "killed",
    -15: "killed",
    124: "time_limit",
}
_BROKEN_PIPE = (141, -13)
_XARGS_CHILD_FAILED = 123
_TIME_LIMITERS = frozenset({"timeout", "gtimeout"})

# Programs of these roles put their name before every error.
_SIGNING = frozenset({"inert", "utility"})


class ShellError:
    """The model is blamed only on evidence: a failure that nothing explains has no cause."""

    kinds = ("tool_result",)

    def __init__(self, signal: SignalSpec, _language: Language) -> None:
        self._manual = Manual(signal)
        self._options = self._manual.options

    def detect(self, moment: Moment) -> Finding | None:
        if (result := moment.shell) is None:
            return None
        messages = self._manual.messages(utf8(result.output))
        if not (messages or result.reports_failure):
            return None
        tool = moment.call.tool if moment.call else None
        notices = [message for message in messages if message.rule in self._options.notices]
        printed = [message for message in messages if message.rule not in self._options.notices]
        evidence = FailureEvidence(result, printed, self._manual)
        if notices and _may_be_cut_short(evidence):
            finding, shape = self._manual.finding(notices[0].rule), shape_of(notices[0].line)
            return replace(finding, tool=tool, shape=shape)
        if answers := evidence.answers:
            evidence = evidence.without_answers()
            if _only_asked(evidence, answers.values()):
                return None
        judged = self._judge(evidence)
        return judged and self._described(judged, evidence, tool)

    def _judge(self, evidence: FailureEvidence) -> Finding | None:
        result = evidence.result
        if not result.reports_failure or _is_answer(evidence) or _ended_as_planned(evidence):
            return self._hidden(evidence)
        if result.exit_code in _STOPPED:
            return self._manual.reason(_STOPPED[result.exit_code])
        return self._explain(evidence)

    def _described(self, finding: Finding, evidence: FailureEvidence, tool: str | None) -> Finding:
        """Add what groups a failure with its like: the program, and its message's shape."""
        ruled = (message for message in evidence.messages if message.rule == finding.rule)
        message = next(chain(ruled, evidence.messages), None)
        line = message.line if message else evidence.result.output.rstrip().rpartition("\n")[2]
        arguments = {word for step in evidence.script.steps for word in step.words[1:]}
        program = evidence.program_behind(message)
        return replace(finding, tool=program or tool, shape=shape_of(line, arguments))

    def _hidden(self, evidence: FailureEvidence) -> Finding | None:
        """A failure whose status was swallowed by a pipe, a later command or `|| true`."""
        if evidence.unproven and not all(map(evidence.tolerates, evidence.own)):
            return self._explain(evidence)
        if evidence.verdicts and any("check" in step.roles for step in evidence.unproven):
            return self._manual.finding(evidence.verdicts[0].rule)
        # Only a program that does not sign its errors is left, and only if no file is on show.
        unsigned = any(not step.roles & _SIGNING for step in evidence.script.masked)
        if unsigned and not evidence.shows_content and evidence.ends_badly:
            return self._explain(evidence)
        return None

    def _explain(self, evidence: FailureEvidence) -> Finding:
        relevant = filter(evidence.concerns_command, evidence.messages)
        finding = self._blame([*evidence.own, *relevant], evidence) or self._by_program(evidence)
        if finding.rule in self._options.misuses and evidence.was_rewritten:
            return self._manual.reason("imposed_wrapper")
        return finding

    def _blame(self, messages: Iterable[ErrorMessage], evidence: FailureEvidence) -> Finding | None:
        for message in messages:
            if message.rule == "missing_program":
                program = evidence.absent_program(message)
                if program and (
                    self._manual.is_misspelt(program) or evidence.is_quotation(program)
                ):
                    return self._manual.reason("misspelt_program")
            finding = self._manual.finding(message.rule)
            if finding.cause or message.rule in self._options.verdicts:
                return finding
        return None

    def _by_program(self, evidence: FailureEvidence) -> Finding:
        """No message names a cause, so the kind of program that failed has to."""
        script = evidence.script
        alarmed = any(message.rule in self._options.alarms for message in evidence.messages)
        if alarmed and script.any_step("inline"):
            return self._manual.reason("inline_script")
        if script.any_step("check"):
            return self._manual.reason("check_failed")
        if evidence.utility_spoke or (alarmed and all(s.roles & _SIGNING for s in script.steps)):
            return self._manual.reason("utility_error")
        return self._manual.reason("unexplained")


def _may_be_cut_short(evidence: FailureEvidence) -> bool:
    """Whether a harness's notice can be one, and not the content of a file."""
    result = evidence.result
    if result.is_error or result.reports_failure:
        return True
    return result.exit_code is None and (result.is_error is None or not evidence.shows_content)


def _only_asked(evidence: FailureEvidence, askers: Iterable[Step]) -> bool:
    """Whether nothing failed but a look for something that turned out not to exist."""
    is_plain_no = evidence.result.exit_code not in _STOPPED and not evidence.messages
    return is_plain_no and any(step in evidence.script.deciders for step in askers)


def _is_answer(evidence: FailureEvidence) -> bool:
    """Whether the status is a program's way to say "no", as grep's 1 is."""
    code, deciders = evidence.result.exit_code, evidence.script.deciders
    if not any(_answers_with(step, code) for step in deciders) or evidence.utility_spoke:
        return False
    others = [step for step in deciders if not _answers_with(step, code)]
    if code is not None and all(step.roles & _SIGNING for step in others):
        return True
    # The status may be another program's, or no 1 at all, so the output has to bear it out.
    if not evidence.result.output.strip():
        return _answers_with(deciders[0], code) or all("check" not in s.roles for s in others)
    return _answers_with(deciders[0], code) and not evidence.messages


def _answers_with(step: Step, code: int | None) -> bool:
    if "status" in step.roles:
        return code in (None, 1, 2, 3, 4)
    if step.silenced and "probe" in step.roles:
        return code in (None, 1, 2)
    no = _XARGS_CHILD_FAILED if "xargs" in step.wrappers else 1
    return "answer" in step.roles and code in (None, no)


def _ended_as_planned(evidence: FailureEvidence) -> bool:
    code, steps = evidence.result.exit_code, evidence.script.steps
    if code in _BROKEN_PIPE:
        return any(step.then == "|" for step in steps)
    limited = (step for step in steps if not _TIME_LIMITERS.isdisjoint(step.wrappers))
    stopped = code is None or _STOPPED.get(code) in ("time_limit", "killed")
    return stopped and any("endless" in step.roles or evidence.serves for step in limited)
