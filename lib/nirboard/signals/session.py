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

    success: float = 0.0
    has_verdict: int = 0  # someone said how it went, well or badly
    verdict_source: str | None = None  # outcome, feedback, confirmation, adoption or objection

    turns: int = 0  # a person's turns
    has_person: int = 0
    follow_ups: int = 0  # a person's turns that came after a reply
    unsupported_turns: int = 0  # in a language that the detectors cannot read

    # These are all 0 unless the person wrote mostly in English or Chinese.
    has_readable_person: int = 0
    readable_follow_ups: int = 0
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
    costed_success: float = 0.0  # success, where the cost is known
    wait_seconds: float = 0.0
    waits: int = 0  # turns whose wait could be timed

    signal_counts: dict[str, int] = field(default_factory=dict)
