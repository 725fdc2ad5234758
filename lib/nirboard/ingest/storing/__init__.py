"""Sets a read beside the events that the lake holds, and stores what differs."""
