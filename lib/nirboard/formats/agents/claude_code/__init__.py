"""What Claude Code writes: its session transcripts, and the output of `claude -p`."""

from nirboard.formats.agents.claude_code import stream, transcript

READERS = (transcript.READER, stream.READER)
