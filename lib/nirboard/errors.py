"""The errors that a user can mend. Each message says where, what, and how to fix it.

No message may quote a log's content. Only `cli` turns these into exit codes.
"""


class NirboardError(Exception):
    """Base of every error that nirboard raises on purpose."""


class ConfigError(NirboardError):
    """A configuration file, flag or argument is wrong."""


class InputError(NirboardError):
    """A source or a table is missing, empty or cannot be read."""


class UnreadableError(NirboardError):
    """One record is rejected. The reason is stored and shown, so it never quotes the record."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class LakeError(NirboardError):
    """The lake cannot be used: it is locked, newer than this release, or has another key."""


class UnfinishedErasureError(LakeError):
    """The lake's rows are erased, but some copy of them could not be removed."""

    def __init__(self, left: str) -> None:
        super().__init__(f"the erasure is not finished: {left}. Mend that, and run this again")


class SetupError(NirboardError):
    """The machine lacks something that the job needs, such as Java."""


class InternalError(Exception):
    """A fault of ours, described without the message that it came with, which may quote a log."""


class GateError(NirboardError):
    """The inputs failed the quality gate. `reasons` names the checks."""

    def __init__(self, reasons: list[str]) -> None:
        super().__init__(
            "\n  ".join(["the quality gate failed, so nothing was decided.", *reasons])
        )
        self.reasons = reasons
