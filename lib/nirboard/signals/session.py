"""One row of the `sessions` table: who was served, by which model, and every count."""

from dataclasses import dataclass, field


@dataclass(slots=True, kw_only=True)
class Session:
    """Metrics in conf/metrics.yaml name these fields. A `has_` field is a 0-or-1 denominator."""

    session: str
    model: str | None = None  # the assigned model, else the first that answered
    user_id: str | None = None  # a pseudonym
    task_id: str | None = None
    scenario: str = "unlabelled"
    track: str = "live"
    probability: float | None = None
    attributes: dict[str, str] = field(default_factory=dict)
    format: str | None = None
    started: int | None = None  # microseconds since 1970-01-01 UTC
    ended: int | None = None
    events: int = 0
    verdict_events: int = 0  # ratings and outcomes as stored, superseded ones included
    model_switches: int = 0

    success: float = 0.0  # the value of its logged verdict: an outcome, else a rating
    has_verdict: int = 0  # one was logged, good or bad
    has_grade: int = 0  # it has a verdict, or is a trial, which fails without one
    verdict_delay: float | None = None  # seconds from its start to its last logged verdict
    confirmed: float = 0.0  # its logged verdict, else what the person last said of the work
    has_any_verdict: int = 0  # logged or spoken
    verdict_source: str | None = None  # outcome, feedback, confirmation, adoption or objection

    opening: str | None = None  # a keyed digest of the first prompt's shape
    opening_words: int | None = None  # that prompt's length
    headless: int = 0  # its launcher or its track says that no person started it
    answered: int = 0  # a person replied, stopped it or rated it
    attended: int = 1  # see tasks/attendance.py, which also sets the next seven
    has_witness: int = 1  # it is attended, or has a grade
    attended_turns: int = 0  # `turns`, where it has a witness
    has_attended_turns: int = 0
    has_readable_person: int = 0
    attended_tasks: int = 0  # `tasks`, where it has a readable person
    attended_first_time: int = 0  # those that needed no rework
    attended_delivered: int = 0

    tasks: int = 0  # without those that another model did
    reworked_tasks: int = 0
    delivered_tasks: int = 0
    followed_tasks: int = 0  # those of whose commits or pull requests a later row has told
    kept_tasks: int = 0  # of those, the ones that were merged or passed CI, and not reverted

    turns: int = 0  # a person's turns
    has_person: int = 0
    follow_ups: int = 0  # a person's turns that came after a reply
    unsupported_turns: int = 0  # in a language that the detectors cannot read

    # These are all 0 unless the person wrote mostly in English or Chinese.
    readable: int = 0
    readable_follow_ups: int = 0
    reactions: int = 0  # follow-ups and words in refusals, but for those that only order a commit
    objections: int = 0  # the reactions with a complaint or a correction
    corrections: int = 0  # like the next five, the reactions with that signal
    complaints: int = 0
    praises: int = 0
    repeats: int = 0
    repeated_mistakes: int = 0
    over_corrections: int = 0
    praised: int = 0  # 0 or 1, like the next six
    complained: int = 0
    corrected: int = 0
    repeated: int = 0
    interrupted: int = 0
    erred_again: int = 0
    over_corrected: int = 0
    detours: int = 0  # runs of turns that open with a correction
    detour_turns: int = 0

    tool_calls: int = 0
    commands: int = 0  # shell calls
    unread_commands: int = 0  # other calls that run a command, which could not be judged
    commands_finished: int = 0  # shell calls with a result that no person cut short
    commands_with_status: int = 0  # results that carry an exit code or an error flag
    shell_failures: int = 0  # whatever the cause
    shell_errors: int = 0  # those that the model caused
    tools_finished: int = 0  # like the four above, for calls that are not shell commands
    tools_with_status: int = 0
    tool_failures: int = 0
    tool_errors: int = 0
    results_with_status: int = 0  # of both kinds
    first_tries: int = 0  # finished calls that retry nothing
    first_passes: int = 0  # those without an error of the model's
    setbacks: int = 0  # runs of the model's errors
    recoveries: int = 0
    unrecovered: int = 0  # 0 or 1: some setback had no recovery
    endangered: int = 0  # 0 or 1: some hazard was unconfirmed

    model_calls: int = 0  # replies and failed model calls
    api_errors: int = 0

    tokens: int = 0
    output_tokens: int = 0
    has_tokens: int = 0
    cost: float = 0.0
    has_cost: int = 0
    graded_cost: float = 0.0  # cost, where it has a grade
    graded_success: float = 0.0  # success, where the cost is known
    costed_success: float = 0.0  # `confirmed`, where the cost is known
    wait_seconds: float = 0.0
    waits: int = 0  # turns whose wait could be timed

    signal_counts: dict[str, int] = field(default_factory=dict)
