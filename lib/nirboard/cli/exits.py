"""Exit codes, which schedulers depend on."""

from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    OUR_FAULT = 1
    BAD_INPUT = 2
    GATE_FAILED = 3
    ALERT = 4  # or a canary that must be rolled back
    INTERRUPTED = 130
