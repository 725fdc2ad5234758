"""Raw logs on their way into the lake: their sources, what is new in them, and the counts."""
