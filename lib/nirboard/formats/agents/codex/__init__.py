"""What Codex writes: its rollout files, and the output of `codex exec --json`."""

from nirboard.formats.agents.codex.exec_json import READER as EXEC_READER
from nirboard.formats.agents.codex.records import READER

__all__ = ["EXEC_READER", "READER"]
