"""Transcripts that coding agents and benchmark harnesses write."""

from nirboard.formats.agents import atif, claude_code, codex, mini_swe_agent, openhands, swe_agent
from nirboard.formats.reader import Reader

READERS: tuple[Reader, ...] = (
    *claude_code.READERS,
    codex.READER,
    codex.EXEC_READER,
    atif.READER,
    mini_swe_agent.READER,
    swe_agent.READER,
    openhands.READER,
)
