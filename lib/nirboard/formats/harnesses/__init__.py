"""The sessions that OpenCode, Gemini CLI, Copilot CLI, Cursor and Pi save."""

from nirboard.formats.harnesses import copilot_cli, cursor, gemini_cli, opencode, pi
from nirboard.formats.reader import Reader

READERS: tuple[Reader, ...] = (
    opencode.READER,
    gemini_cli.READER,
    pi.READER,
    copilot_cli.READER,
    cursor.READER,
)
